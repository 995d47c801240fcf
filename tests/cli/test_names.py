"""Names that look alike are one name."""

import os
from unicodedata import normalize

import pytest

from tests.support.projects import run_sql

NAME = "한글 café"


@pytest.fixture
def named(cli):
    cli.add("red fox red hen", "other")
    cli.add("red owl", "owl", "--name", NAME)
    gold = cli.write("gold.tsv", "reader\tread @@er\n")
    for name in (NAME, "other"):
        cli.train(name, "--merges", 2)
        cli.run("gold", gold, "--name", name)
    return cli


def test_untidy_and_look_alike_names_are_refused(named):
    alike = [normalize("NFD", NAME), NAME + "\u200b", NAME.replace(" ", "\xa0"), "\u202e" + NAME]
    for name in [" uni ", "uni ", "a  b", "a \u200b b", "\u200b", *alike]:
        for kind in ("corpus", "tokenizer", "gold"):
            assert "name" in named.refused("rename", kind, "other", name)
        assert "name" in named.refused("train", "--name", name, "--merges", 2)
        assert "name" in named.refused("add", named.folder / "owl.txt", "--name", name)
    named.run("rename", "corpus", "other", "\u202bکتاب\u200cها\u202c")


def test_a_name_is_found_in_another_unicode_form(named):
    typed = normalize("NFD", NAME)
    assert named.train("new", "--merges", 2, "--corpus", f"{typed}:2")["corpora"][0]["name"] == NAME
    assert named.json("merges", typed) == named.json("merges", NAME)
    for kind in ("corpus", "tokenizer", "gold"):
        named.run("remove", kind, typed)
    assert NAME not in [each["name"] for kind in named.json("list").values() for each in kind]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no tab in a name.")
def test_the_name_of_a_file_is_tidied(cli):
    assert cli.add("red fox", " my \t text ")["name"] == "my text"


def test_such_names_in_an_old_project_still_work(named):
    decomposed = normalize("NFD", NAME)
    run_sql(named.project, f"update runs set name = '{decomposed}' where name = 'other'")
    run_sql(named.project, "update corpora set name = ' uni ' where name = 'other'")
    named.train("new", "--merges", 2, "--corpus", " uni ")
    named.run("rename", "corpus", " uni ", "uni")
    named.run("remove", "tokenizer", decomposed)
    assert [run["name"] for run in named.json("list")["tokenizers"]] == [NAME, "new"]


def test_gold_sets_are_named_and_found_in_the_same_way(named):
    assert named.json("gold", named.write(" my  gold .tsv", "ab\ta @@b\n"))["name"] == "my gold"
    assert named.train("new", "--merges", 2, "--guide", normalize("NFD", NAME))["guide"] == NAME
