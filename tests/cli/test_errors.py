"""A mistake gets a message that names it, and changes nothing."""

import shlex
import sqlite3
from contextlib import closing

import pytest

from tests.support.cli import Cli


@pytest.mark.parametrize("project_exists", [False, True])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        ("", "is empty"),
        (" \n\n\t\n", "is empty"),
        (b"\x89PNG\r\n", "binary"),
        (bytes(range(256)), "binary"),
        (b"caf\xe9", "--encoding"),
    ],
)
def test_a_file_that_is_no_corpus(cli, project_exists, content, cause):
    if project_exists:
        cli.add("red fox")
    path = cli.folder / "bad.txt" if content is None else cli.write("bad.txt", content)
    message = cli.refused("add", path)
    assert cause in message
    assert "bad.txt" in message


def test_one_bad_file_among_good_ones_adds_nothing(cli):
    cli.add("red fox")
    assert "b.txt" in cli.refused("add", cli.write("a.txt", "fine"), cli.write("b.txt", b"\0"))


@pytest.mark.parametrize("kind", ["text", "empty", "database", "folder"])
def test_a_file_that_is_no_project(cli, kind):
    if kind == "database":
        with closing(sqlite3.connect(cli.project)) as db:
            db.execute("create table other (x)")
    elif kind == "folder":
        cli.project.mkdir()
    else:
        cli.project.write_text("some text\n" * 99 * (kind == "text"))
    for command in (["list"], ["add", cli.write("a.txt", "text")], ["vocab", "t"]):
        assert "not a Subword Workbench project" in cli.refused(*command)


def test_a_missing_project_is_not_created_by_looking(cli):
    assert "does not exist" in cli.refused("list")
    assert "does not exist" in cli.refused("train", "--name", "t", "--size", 300)


def test_a_project_from_a_newer_version(cli):
    cli.add("red fox")
    with closing(sqlite3.connect(cli.project)) as db:
        db.execute("pragma user_version = 999")
    assert "newer version" in cli.refused("add", cli.write("a.txt", "text"))


def test_a_project_that_was_cut_short(cli):
    cli.add("red fox")
    cli.project.write_bytes(cli.project.read_bytes()[:40_000])
    assert "damaged" in cli.refused("list")


def test_evaluation_corpora_alone_train_nothing(cli):
    cli.add("red fox", "test", "--evaluation")
    assert "no training corpus" in cli.refused("train", "--name", "t", "--merges", 1)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("errors"))
    cli.add("red fox\nred hen\n")
    cli.train("bpe", "--merges", 2)
    cli.train("uni", "--algorithm", "unigram", "--size", 300)
    cli.train("apart", "--boundary", "suffix-separate", "--merges", 2)
    return cli


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("add corpus.txt", "exists already"),
        ("add corpus.txt --name ''", "needs a name"),
        ("add corpus.txt --name x --encoding klingon", "not a known text encoding"),
        ("add corpus.txt --name x --field text", "--format jsonl or csv"),
        ("add test.workbench", "the project itself"),
        ("train --name bpe --merges 1", "exists already"),
        ("train --name t", "--size"),
        ("train --name t --size 300 --merges 1", "either"),
        ("train --name t --size 0", "at least 1"),
        ("train --name t --size 1000001", "1,000,000"),
        ("train --name t --merges -1", "at least 0"),
        ("train --name t --merges 1 --algorithm unigram", "not for unigram"),
        ("train --name t --merges 1 --corpus corpos", "Did you mean “corpus”"),
        ("train --name t --merges 1 --corpus corpus:x", "not a number"),
        ("train --name t --merges 1 --corpus corpus:0", "weight"),
        ("train --name t --merges 1 --corpus corpus:nan", "weight"),
        ("shrink bpe --size 5 --name t", "any size from"),
        ("shrink uni --size 268 --name t", "Only a run of merges"),
        ("merges uni", "no merges"),
        ("vocab bpa", "Did you mean “bpe”"),
        ("vocab bpe --search ( --regex", "not a valid regular expression"),
        ("entry bpe zebra", "no entry"),
        ("encode bpe missing.txt", "does not exist"),
        ("encode bpe corpus.txt --alpha 1", "--dropout"),
        ("inspect uni red --dropout 0.1", "--alpha"),
        ("inspect bpe red --dropout 2", "from 0 to 1"),
        ("decode bpe corpus.txt", "line 1: “red” is not an id"),
        ("export bpe --out missing/t.json", "does not exist"),
        ("export bpe --out test.workbench", "names a project"),
        ("export apart --out t.json", "“suffix”"),
        ("rename tokenizer bpe uni", "exists already"),
        ("remove corpus other", "no corpus named"),
        ("sample", "exists already"),
    ],
)
def test_a_mistaken_command(trained, monkeypatch, command, cause):
    monkeypatch.chdir(trained.folder)
    assert cause in trained.refused(*shlex.split(command))


@pytest.mark.parametrize("number", [-1, 9999])
def test_an_id_outside_the_vocabulary(trained, number):
    assert f"no id {number}" in trained.refused("decode", "bpe", stdin=f"1 {number}\n")
