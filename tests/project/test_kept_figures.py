"""Figures once measured are kept in the project, and nothing else depends on that."""

import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing

import msgspec
import pytest

from tests.support.projects import run_sql
from tests.support.texts import sample_lines
from workbench.analysis.audit import kept
from workbench.analysis.audit.measure import Auditor
from workbench.project.project import Project


@pytest.fixture
def measured(cli, monkeypatch):
    """It grows by one with each measuring."""
    for language in ("en", "fa"):
        cli.add("\n".join(sample_lines(language)), language)
    cli.train("bpe", "--corpus", "en", "--size", 200, "--preset", "bert")
    calls, measure = [], Auditor.measure
    monkeypatch.setattr(Auditor, "measure", lambda *given: calls.append(1) or measure(*given))
    return calls


def answers(cli):
    asked = [["audit"], ["findings"], ["baselines"], ["audit", "--held-out"]]
    asked += [["why", "--metric", key, "--limit", 300] for key in ("types", "changed_lines")]
    return [cli.json(command, "bpe", *options) for command, *options in asked]


def stored(cli, columns="data"):
    with closing(sqlite3.connect(cli.project)) as db:
        return db.execute(f"select {columns} from figures where kind = 'measurement'").fetchall()


def test_kept_figures_are_those_that_were_measured(cli, measured, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(kept.Keeper, "keep", lambda *_: None)
        fresh = answers(cli)
    measured.clear()
    assert answers(cli) == fresh == answers(cli)
    assert len(measured) == 4  # two corpora, whole and held out


def test_a_kept_audit_loads_no_kernels_and_writes_nothing(cli, measured):
    first, before = cli.run("findings", "bpe"), cli.project.read_bytes()
    command = [sys.executable, "-X", "importtime", "-m", "workbench", "findings", cli.project]
    done = subprocess.run([*command, "bpe"], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.split() == first.split()
    assert "numpy" in done.stderr and "numba" not in done.stderr
    assert cli.project.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        {"words": -1},
        {"uses": b"\0" * 8},
        {"uses": b"odd"},
        {"totals": {"cuts": "many"}},
        {"characters": {"deleted": {"ab": 1}}},
        {"resampled_tokens": [50, b"\1" * 8]},
        "data = substr(data, 1, 100)",
        "data = zeroblob(20)",
        "data = 'text'",
        "basis = '0' || basis",
    ],
)
def test_a_damaged_or_foreign_row_is_measured_again(cli, measured, damage):
    first = cli.json("audit", "bpe", "--corpus", "en")
    ((sound,),) = stored(cli)
    if isinstance(damage, dict):
        fields = msgspec.msgpack.decode(zlib.decompress(sound)) | damage
        damage = f"data = x'{zlib.compress(msgspec.msgpack.encode(fields)).hex()}'"
    run_sql(cli.project, f"update figures set {damage}")
    assert cli.json("audit", "bpe", "--corpus", "en") == first
    assert len(measured) == 2 and stored(cli) == [(sound,)]


def test_a_busy_project_is_audited_without_waiting(cli, measured, monkeypatch):
    monkeypatch.setattr("workbench.project.storage.connection._patiently", pytest.fail)
    with closing(sqlite3.connect(cli.project)) as writer:
        writer.execute("begin immediate")
        first = cli.json("audit", "bpe")
    assert not stored(cli)
    assert cli.json("audit", "bpe") == first and len(stored(cli)) == 2


def test_a_read_only_project_is_audited(cli, measured, monkeypatch):
    monkeypatch.setattr(Project, "read_only", True)
    assert len(cli.json("audit", "bpe")) == 2 and not stored(cli)


def test_figures_go_with_their_corpus_and_overlaps_follow_the_training_text(cli, measured):
    def seen():
        return cli.json("audit", "bpe", "--corpus", "fa")[0]["text"]

    project, first = Project.open(cli.project), cli.json("audit", "bpe")
    assert seen() == "held out"
    removal = project.corpora.remove_for_now(project.corpora["en"].id)
    assert stored(cli, "corpus_id") == [(project.corpora["fa"].id,)]
    assert seen() == "maybe seen"
    removal.reverse()
    assert cli.json("audit", "bpe") == first and len(measured) == 3
    project.tokenizers.remove(project.tokenizers["bpe"].id)
    assert not stored(cli)
