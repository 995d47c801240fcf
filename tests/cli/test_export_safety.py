"""An export replaces only the workbench's own files, and a failed check writes nothing."""

import json
from pathlib import Path

import pytest

from tests.support.cli import invoke
from tests.support.texts import sample_lines


@pytest.fixture
def cli(cli):
    cli.add("\n".join(sample_lines("en", "fa")[::6]))
    cli.train("t", "--preset", "gpt2", "--size", 300)
    cli.train("other", "--preset", "gpt2", "--size", 310)
    return cli


@pytest.fixture
def no_libraries(monkeypatch):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)


@pytest.mark.parametrize(
    ("kind", "out", "name"),
    [
        ("tokenizer-json", "t.json", "t.json"),
        ("tiktoken", "t", "t.settings.json"),
        ("vocab-csv", "t.csv", "t.csv"),
        ("transformers", "model", "model/tokenizer_config.json"),
        ("gpt2", "model", "model/merges.txt"),
    ],
)
def test_only_its_own_unchanged_files_are_replaced(cli, no_libraries, kind, out, name):
    given, path = ("--format", kind, "--out", cli.folder / out), cli.write(name, "mine")
    force = cli.refused("export", "t", *given, "--force")
    assert str(path) in force and "move it away" in force
    path.unlink()
    written = cli.json("export", "t", *given)["files"]
    before = [Path(file).read_bytes() for file in written]
    cli.run("export", "other", *given)
    assert before != [Path(file).read_bytes() for file in written]
    path.write_bytes(path.read_bytes()[:-1] + b" ")
    assert str(path) in cli.refused("export", "t", *given)


def test_an_equal_file_stays_its_owners(cli, no_libraries):
    cli.run("export", "t", "--out", cli.folder / "t.json")
    copy = cli.write("copy.json", (cli.folder / "t.json").read_bytes())
    cli.run("export", "t", "--out", copy)
    assert "never replaced" in cli.refused("export", "other", "--out", copy)


def test_no_file_of_an_earlier_export_is_left(cli, no_libraries):
    out = cli.write("model/weights.bin", "kept").parent
    for kind in ("gpt2", "transformers", "gpt2"):
        written = cli.json("export", "t", "--format", kind, "--out", out)["files"]
        assert set(map(str, out.iterdir())) == {*written, str(out / "weights.bin")}
    for kind in ("tiktoken", "tokenizer-json"):
        cli.run("export", "t", "--format", kind, "--out", cli.folder / "single")
    assert [path.name for path in cli.folder.glob("single*")] == ["single"]


@pytest.mark.parametrize("name", ["vocab.txt", "config.json"])
def test_a_file_that_may_change_what_is_loaded_fails_the_check(cli, no_libraries, name):
    given = ("t", "--format", "transformers", "--out", cli.write(f"model/{name}", "{}").parent)
    assert name in cli.refused("export", *given)
    assert cli.json("export", *given, "--force")["mismatches"] == 1
    assert (cli.folder / "model" / name).read_text() == "{}"


def test_a_mismatch_writes_nothing_unless_the_user_insists(cli):
    odd = "e\u0302\u0301\u0323"  # more marks than SentencePiece's table can put in order
    cli.add(odd, "marks")
    cli.train("marked", "--size", 500)
    given = ("marked", "--format", "sentencepiece", "--out", out := cli.folder / "t.model")
    said = cli.refused("export", *given)
    assert odd in said and "--force" in said
    failed = invoke("export", cli.project, *given, "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["mismatches"], out.exists()) == (
        1,
        1,
        False,
    )
    assert cli.json("export", *given, "--force")["mismatches"] == 1 and out.exists()
