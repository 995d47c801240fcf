"""A project of the second format opens whole: gold, verdicts, imports, edits and guides."""

import json

import pytest

from tests.support.projects import VERSION_2, check_ids, rows_of, run_sql, within
from workbench.project.project import Project

EXPECTED = json.loads((VERSION_2 / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(cli):
    run_sql(cli.project, (VERSION_2 / "project.sql").read_text(encoding="utf-8"))
    return cli


def test_its_tokenizers_give_the_same_ids_after_a_backup(old):
    before = rows_of(old.project)
    check_ids(old, EXPECTED)
    assert rows_of(old.folder / "test.backup-v2.workbench") == before
    after = rows_of(old.project)
    assert all(len(after[table]) >= len(before[table]) for table in before.keys() - {"version"})


def test_commands_say_of_it_what_they_said_then(old):
    for each in EXPECTED["commands"]:
        assert within(old.json(*each["command"]), each["json"]) == each["json"], each["command"]


def test_its_runs_keep_their_guides_and_can_be_edited_and_exported(old):
    assert "guided by" in " ".join(
        old.json("sizes", "guided-small", "--gold", "affixes")["warnings"]
    )
    assert old.json("edit", "edited", "--add", "zz", "--name", "again")["guide"] == "affixes"
    assert old.json("export", "bpe", "--out", old.folder / "t.json")["mismatches"] == 0


def test_the_audit_tells_that_its_old_split_tears_words(old):
    assert "torn" in [row["kind"] for row in old.json("findings", "bpe", "--corpus", "uk")]


def test_the_turns_of_merges_move_out_of_their_scores(old):
    run_sql(
        old.project,
        """update runs set model = json_set(model, '$.options.tiered', json('true'))
            where name = 'bpe';
        update merges set score = rank / 2
            where run_id = (select id from runs where name = 'bpe')""",
    )
    run = Project.open(old.project).tokenizers.load("bpe")
    ranks = range(1, len(run.history.steps) + 1)
    assert run.tokenizer.model.tiers.tolist() == [rank // 2 for rank in ranks]
    assert not run.history.steps["score"].any()
