"""A full disk, a read-only place, another program and a damaged file: a message, and no harm."""

import sqlite3
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from tests.support.child import cap_files, give_up_root, in_child
from tests.support.cli import invoke
from tests.support.mutation import cases
from tests.support.operations import OPERATIONS, PROJECT, contents, lay_out, renew, run
from tests.support.projects import current_project, rows_of, run_sql
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project

BACKUP = "old.backup-v1.workbench"
READING = ["list", "show unigram", "merges bpe", "vocab plain", "corpus stories", "health bpe"]
READING += ["inspect wordpiece books", "pipeline imported the", "concordance stories e"]
READING += ["train --name again --like bpe", "step bpe", "inspect unigram books"]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return lay_out(tmp_path_factory.mktemp("template"))


def outcome(folder, command, hinder):
    hinder()
    result = run(folder, command)
    return result.exit_code, result.stderr


@pytest.mark.parametrize("operation", ["create", "add", "train", "migrate", "export folder"])
def test_a_disk_that_fills_at_any_point(operation, template, tmp_path):
    command, folder, refusals = OPERATIONS[operation], tmp_path / "work", 0
    before = contents(renew(folder, template))
    run(folder, command)
    after = contents(folder)
    for room in (100, 40_000, 120_000, 400_000):
        full = partial(outcome, renew(folder, template), command, partial(cap_files, room))
        failed, message = in_child(full).value
        found = contents(folder)
        if failed:
            assert "disk is full" in message
            found.pop(BACKUP, None)
            refusals += 1
        assert found == (before if failed else after)
        assert not list(folder.rglob(".*"))
    assert refusals


def test_adding_stops_before_the_disk_is_full(cli, monkeypatch):
    cli.add("some text")
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    assert "nearly full" in cli.refused("add", cli.write("more.txt", "more text"))


@pytest.mark.parametrize("locked", ["folder", "files"])
def test_what_is_read_only_can_be_read_and_is_left_alone(locked, template, tmp_path):
    writing = [OPERATIONS[name] for name in ("add", "train", "correct", "export")]
    reading = [OPERATIONS["migrate"], "merges old.workbench bpe", f"merges {PROJECT} bpe"]
    for command in writing + reading:  # another user may not be able to import the modules
        run(renew(tmp_path / "work", template), command)

    def try_all():
        give_up_root()
        return [outcome(folder, command, int) for command in writing + reading]

    with TemporaryDirectory() as name:
        folder = renew(Path(name), template)
        before = {path: path.read_bytes() for path in folder.iterdir()}
        for path in before:
            path.chmod(0o444 if locked == "files" else 0o666)
        folder.chmod(0o555 if locked == "folder" else 0o777)
        outcomes = in_child(try_all).value
        assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert all(failed and "read-only" in said for failed, said in outcomes[:4]), outcomes
    assert outcomes[4:] == [(0, "")] * 3


def test_another_writer_is_waited_for_and_then_named(cli, monkeypatch):
    monkeypatch.setattr("workbench.project.storage.connection._BUSY_SECONDS", 0.1)
    with closing(sqlite3.connect(current_project(cli.project))) as other:
        other.execute("update runs set name = 'theirs' where name = 'plain'")
        assert "plain" in cli.run("list")
        assert "another program" in invoke("remove", cli.project, "tokenizer", "bpe").stderr
        other.commit()
    assert [run["name"] for run in cli.json("list")["tokenizers"]][:4:3] == ["bpe", "theirs"]


def test_a_newer_version_that_takes_over_an_open_project_is_noticed(cli):
    project = Project.open(current_project(cli.project))
    run_sql(cli.project, "pragma user_version = 99")
    before = rows_of(cli.project)
    with pytest.raises(WorkbenchError, match="newer version"):
        project.set_preference("size", 1)
    assert rows_of(cli.project) == before


def test_a_name_that_the_system_refuses(cli):
    current_project(cli.project)
    assert "too long" in cli.refused("export", "bpe", "--out", cli.folder / ("a" * 300))


@pytest.mark.parametrize(
    "damage",
    [
        "drop table merges",
        "alter table runs rename to old; create view runs as select * from old",
        "create trigger theirs after insert on runs begin delete from corpora; end",
        "update merges set left_id = 1000000000",
        "update merges set twin = 1",
        "pragma writable_schema=1; update sqlite_master set sql = replace(sql, 'es runs', 'es x')",
        "update merges set token_id = -5",
        "delete from entries where id = 7",
        "update runs set size = 'many'",
        "update runs set pipeline = replace(pipeline, 'unicode-form', 'os.system')",
        "update runs set settings = '[]'",
        "update chunk_cache set lengths = x'ffffff7f'",
        "update chunk_cache set text = x'ff' || text",
    ],
)
def test_changed_rows_are_called_damage_and_never_reach_a_kernel(cli, damage):
    run_sql(current_project(cli.project), damage)
    assert "damaged" in cli.refused("health", "bpe")


def _flip_bytes(path, rng):
    data = bytearray(path.read_bytes())
    filled = [at for at in rng.sample(range(len(data)), 2000) if data[at]]
    for at in filled[: rng.choice((1, 5, 30))]:
        data[at] ^= 1 << rng.randrange(8)
    path.write_bytes(data)


def _change_a_value(path, rng):
    with suppress(sqlite3.IntegrityError), closing(sqlite3.connect(path)) as db, db:
        tables = "corpora blocks chunks chunk_cache runs runs run_corpora entries merges rounds"
        table = rng.choice(tables.split())
        column = rng.choice(db.execute(f"pragma table_info({table})").fetchall())[1]
        values = ["0", "-1", "1e999", "4611686018427387904", "''", "'{}'", "'[1]'", "x'ff'", "null"]
        values += [f"{column} + 1", f"substr({column}, 2)", f"replace({column}, '1', '-9')"]
        db.execute(f"update or ignore {table} set {column} = {rng.choice(values)}")


def test_random_damage_gives_a_result_or_a_message(cli):
    """`WORKBENCH_FUZZ_SECONDS` sets how long it goes on."""
    refused = 0
    for case in cases({"project": b""}, seed=0, quick=30):
        rng = Random(case.number)
        for path in cli.folder.iterdir():  # with any log that the last case has left
            path.unlink()
        rng.choice((_flip_bytes, _change_a_value))(current_project(cli.project), rng)
        for command, *arguments in map(str.split, rng.sample(READING, 3)):
            try:
                refused += bool(invoke(command, cli.project, *arguments).exit_code)
            except Exception as error:
                error.add_note(f"Case {case.number}: {command} {arguments}")
                raise
    print(f"{case.number + 1} cases, {refused} refusals")
    assert refused > 5


def test_a_corpus_without_held_out_words_has_no_findings(cli):
    current_project(cli.project)
    found = cli.json("findings", "bpe", "--held-out")
    assert {finding["corpus"] for finding in found} <= {"notes"}
