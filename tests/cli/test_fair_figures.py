"""No figure where there is nothing to measure, and no ranking of tokenizers by their premium."""

import pytest

from tests.support.cli import invoke
from tests.support.texts import sample_lines

NOTHING = {"precision": None, "recall": None, "f1": None}


def shares(score):
    return {key: score[key] for key in NOTHING}


@pytest.fixture
def small(cli):
    cli.add("unkind went kind\n" * 9)
    cli.train("t", "--merges", 30)
    return cli


def test_other_words_without_boundaries_have_no_boundary_score(cli):
    cli.add("unkind went kind\n" * 9)
    cli.run("gold", cli.write("g.tsv", "unkind\tun @@kind\nwent\tgo @@ed\n"))
    cli.train("t", "--merges", 3, "--guide", "g")
    others = cli.json("morphology", "t", "--gold", "g")["guided"]["others"]
    assert shares(others["boundaries"]) == NOTHING and others["morphemes"]["f1"] == 0
    (row,) = (
        line for line in cli.lines("morphology", "t", "--gold", "g") if "other words " in line
    )
    assert row.split()[3:9] == ["–", "–", "–", "0.0", "0.0", "0.0"]


def test_a_tokenizer_that_makes_no_cut_has_no_precision(small):
    found = small.json("morphology", "t", "--gold", small.write("g.tsv", "unkind\tun @@kind\n"))
    assert shares(found["boundaries"]) == {"precision": None, "recall": 0, "f1": 0}


def test_a_preview_has_no_f1_without_gold_boundaries(small):
    small.run("gold", small.write("g.tsv", "kind\tkind\nwent\tgo @@ed\n"))
    options = ("t", "--add", "kindly", "--preview")
    (gold,) = small.json("edit", *options)["preview"]["gold"]
    assert gold["boundary_f1"] == {"before": None, "after": None} and not gold["harm"]
    (row,) = (
        line
        for line in small.lines("edit", *options)
        if line.startswith("g ") and "oundary" in line
    )
    assert row.split().count("–") >= 2


def test_no_share_is_rare_of_no_learned_entries(small):
    small.add("жук лес", "other")
    found = small.json("sizes", "t", "--corpus", "other")
    assert set(found["corpora"][0]["rare"]) == {None}
    assert "–" in small.run("sizes", "t", "--corpus", "other")


def test_no_change_is_relative_to_no_tokens(small):
    small.add("q q\nq", "deleted")
    small.train(
        "none", "--merges", 1, "--corpus", "corpus", "--preset", "bert", "--replace", "q", ""
    )
    found = small.json("compare", "none", "t", "--corpus", "deleted")
    assert found["first"]["tokens"] == 0 < found["second"]["tokens"]
    assert found["relative"] is found["interval"]["relative_low"] is None
    assert {row["change"] for row in small.json("variants", "none", "--corpus", "deleted")} == {
        None
    }


@pytest.fixture
def rivals(cli):
    """`poor` has the lower premium only because its English is worse."""
    cli.add("\n".join(sample_lines("en")[:60]), "en")
    cli.add("\n".join(sample_lines("fa")[:60]), "fa")
    cli.train("good", "--size", 1500)
    cli.train("poor", "--size", 480, "--corpus", "fa")
    cli.run("parallel", "en", "fa")
    _, good, _, poor = rows = cli.json("audit", "good", "poor")
    assert poor["premium"] < good["premium"] and poor["tokens"] > good["tokens"]
    return rows


def test_a_premium_stands_beside_its_tokens_and_says_what_it_compares(cli, rivals, qapp):
    _, good, _, poor = rivals
    both = f"{poor['tokens']:,} against {good['tokens']:,}"
    assert both in poor["warnings"]["premium"][0] and len(good["warnings"]["premium"]) <= 2
    for command, key in (("audit", "premium"), ("audit", "gini"), ("why", "premium")):
        result = invoke(command, cli.project, "good", "poor", "--metric", key)
        assert f"{poor['tokens']:,}" in result.stdout
        assert "languages within one tokenizer" in result.stderr
    found = [row for row in cli.json("findings", "good", "poor") if "premium" in row["kind"]]
    assert (found[0]["tokenizer"], found[0]["kind"]) == ("poor", "low-premium")
    assert both in found[0]["sentence"]
    cli.run("report", "good", "poor", "--out", cli.folder / "report.html")
    page = (cli.folder / "report.html").read_text("utf-8")
    assert f"{good['tokens']:,} ({good['premium']:.2f}×)" in page
    assert "languages within one tokenizer" in page


def test_findings_rank_tokenizers_by_their_tokens(cli):
    cli.add("hello\n" * 9, "en")
    cli.add("жили были дед да баба\n" * 9, "ru")
    cli.train("good", "--merges", 5, "--corpus", "en", "--alphabet", "жилбыеда")
    cli.train("poor", "--merges", 1, "--corpus", "en")
    cli.run("parallel", "en", "ru")
    _, good, _, poor = cli.json("audit", "good", "poor")
    assert 2 < poor["premium"] < good["premium"] and poor["tokens"] > good["tokens"]
    found = [row for row in cli.json("findings", "good", "poor") if row["kind"] == "premium"]
    assert [row["tokenizer"] for row in found] == ["poor", "good"]
