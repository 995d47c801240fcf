"""A project of the first release opens whole, after a backup."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import invoke
from tests.support.projects import VERSION_1, check_ids, rows_of, run_sql, version_1_project, within
from workbench.project.project import Project
from workbench.project.storage import schema

EXPECTED = json.loads((VERSION_1 / "expected.json").read_text(encoding="utf-8"))


def test_it_opens_whole_and_gives_the_same_ids(cli):
    before = rows_of(version_1_project(cli.project))
    assert before["version"] == 1
    assert within(cli.json("list"), EXPECTED["list"]) == EXPECTED["list"]
    after = rows_of(cli.project)
    assert after["version"] == schema.FORMAT_VERSION
    for table in before.keys() - {"version", "_sqlite_migrations"}:
        pairs = zip(after[table], before[table], strict=True)
        assert [new[: len(old)] for new, old in pairs] == before[table]
    check_ids(cli, EXPECTED)
    project = Project.open(cli.project)
    assert project.preferences() == EXPECTED["preferences"]
    (lines,) = project.corpora["notes"].lines()
    assert list(lines) == ["two\nlines", "the books"]
    cli.train("again", "--like", "bpe")
    assert cli.json("merges", "again") == cli.json("merges", "bpe")


@pytest.mark.parametrize("command", ["list", "add"])
def test_a_backup_is_made_first_and_named(cli, command):
    before, backup = rows_of(version_1_project(cli.project)), "test.backup-v1.workbench"
    arguments = [cli.write("more.txt", "more text")] * (command == "add")
    result = invoke(command, cli.project, *arguments, "--json")
    assert json.loads(result.stdout) and str(cli.folder / backup) in result.stderr
    assert rows_of(cli.folder / backup) == before
    assert invoke("list", cli.project).stderr == ""
    assert {path.name for path in cli.folder.iterdir()} - {"more.txt"} == {backup, "test.workbench"}


def test_the_backup_holds_what_was_only_in_the_log_and_replaces_no_other(cli):
    earlier = cli.write("test.backup-v1.workbench", "an earlier one")
    with closing(sqlite3.connect(version_1_project(cli.project))) as other, other:
        other.execute("update runs set name = 'renamed' where name = 'bpe'")
        other.commit()
        assert "backup-v1-2" in Project.open(cli.project).notes[0]
    assert earlier.read_text() == "an earlier one"
    assert rows_of(cli.folder / "test.backup-v1-2.workbench")["runs"][0][1] == "renamed"


def test_a_migration_that_fails_changes_nothing_and_backs_up_once(cli):
    run_sql(version_1_project(cli.project), "create table verdicts (of_my_own)")
    before = rows_of(cli.project)
    for _ in range(2):
        assert "verdicts already exists" in invoke("list", cli.project).stderr
    assert rows_of(cli.project) == before
    assert len(list(cli.folder.iterdir())) == 2
