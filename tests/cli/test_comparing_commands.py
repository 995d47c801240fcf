"""The commands compare and consistency."""

import json
import shutil
import zlib

import pytest

from tests.support.cli import Cli
from tests.support.data import GPT2, T5, data_path, published
from tests.support.texts import sample_lines

LINES = sample_lines("en", "de", "fa")
HELD_OUT = [line for line in LINES if zlib.crc32(line.encode()) % 20 == 1]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("comparing"))
    cli.add("\n".join(LINES), "mixed")
    cli.train("small", "--size", 600, "--hold-out")
    cli.train("large", "--size", 1200, "--hold-out")
    return cli.project


@pytest.fixture
def ready(cli, prepared):
    shutil.copy(prepared, cli.project)
    return cli


def tokens(cli, name, lines):
    rows = cli.lines("encode", name, "--json", stdin="\n".join(lines) + "\n")
    return sum(len(json.loads(row)["ids"]) for row in rows)


@pytest.mark.parametrize(
    ("flags", "lines", "exposure"), [((), HELD_OUT, "held out"), (("--all-lines",), LINES, "seen")]
)
def test_it_measures_the_held_out_lines_unless_told(ready, flags, lines, exposure):
    found = ready.json("compare", "small", "large", "--limit", 10_000, *flags)
    small, large = (tokens(ready, name, lines) for name in ("small", "large"))
    assert (found["first"]["tokens"], found["second"]["tokens"]) == (small, large)
    assert (found["lines"], found["first"]["exposure"]) == (len(lines), exposure)
    assert sum(word["difference"] for word in found["words"]) == large - small
    assert found["interval"]["low"] < large - small < found["interval"]["high"] < 0
    assert f"“large” needs {1 - large / small:.1%} fewer tokens" in found["sentence"]
    assert found["sentence"].endswith("more than chance.") == (len(lines) >= 30)
    assert any("too narrow to trust" in w for w in found["warnings"]) == (len(lines) < 30)


def test_a_smaller_run_has_no_entries_of_its_own(ready):
    found = ready.json("compare", "small", "large")
    entries, repeats = found["entries"], found["first"]["repeated_entries"]
    assert (entries["only_first"], entries["only_second"]) == (0, 600)
    assert entries["shared"] + repeats == 600
    assert {row["first"] for row in found["listed_entries"]["only_second"]} == {None}
    printed = ready.run("compare", "small", "large", "--limit", 1)
    assert found["sentence"] in printed and found["words"][0]["word"] in printed.splitlines()[-1]
    assert f"“small” has {repeats} more that repeat" in printed


def test_gains_and_losses_that_cancel_may_be_chance(cli):
    for name, word in (("a", "aaaa"), ("b", "bbbb")):
        cli.add(f"{word} {word}", name)
        cli.train(name, "--preset", "plain", "--merges", 2, "--alphabet", "ab", "--corpus", name)
    cli.add("aaaa\n" * 21 + "bbbb\n" * 20, "both")
    found = cli.json("compare", "a", "b", "--corpus", "both")
    assert found["difference"] == 3 and found["sentence"].endswith("may be chance.")
    assert found["warnings"] == []
    found = cli.json("compare", "a", "b", "--corpus", "a")
    assert "4.00 times as many" in found["sentence"] and found["interval"] is None
    assert found["warnings"] == ["“a” was trained on this text, which flatters it."]
    assert cli.json("compare", "a", "a", "--corpus", "both")["sentence"].endswith("line for line.")


def test_a_table_of_counts_has_totals_but_no_interval(ready):
    ready.add("reading\t7\nLeser\t2\n", "table", "--format", "counts")
    found = ready.json("compare", "small", "large", "--corpus", "table")
    assert found["second"]["tokens"] == tokens(ready, "large", ["reading"] * 7 + ["Leser"] * 2)
    assert found["interval"] is None and "no lines to resample" in found["sentence"]
    refusal = ready.refused("compare", "small", "large", "--corpus", "table", "--held-out")
    assert "no held-out lines" in refusal


def test_it_says_who_has_seen_the_text(ready):
    path = ready.folder / "tokenizer.json"
    ready.run("export", "small", "--format", "tokenizer-json", "--out", path)
    ready.run("import", path, "--name", "theirs")
    said = ready.run("compare", "small", "theirs")
    assert "held out from “small”, perhaps seen in training by “theirs”." in said
    assert "line for line" in said and "differ" not in said


def test_mistakes_are_named(ready):
    ready.add("one line", "other")
    assert "--corpus: mixed, other" in ready.refused("compare", "small", "large")
    assert "huge" in ready.refused("compare", "small", "huge", "--corpus", "mixed")
    assert "two corpora" in ready.refused("consistency", "small", "--corpus", "mixed")
    ready.train("unigram", "--algorithm", "unigram", "--size", 500)
    both = ("--corpus", "mixed", "--corpus", "other")
    assert "BPE" in ready.refused("consistency", "unigram", *both, "--threshold", 2)


def vocabulary(repository):
    return json.loads(published(repository).read_bytes())["model"]["vocab"]


def test_published_tokenizers_give_the_reference_totals_and_their_shared_entries(cli):
    cli.run("add", data_path("parallel", "newstest2019-ref.kor.txt"))
    for name, repository in {"gpt2": GPT2, "t5": T5}.items():
        cli.run("import", published(repository), "--name", name)
    found = cli.json("compare", "gpt2", "t5", "--limit", 20_000)
    totals = [(found[side]["tokens"], found[side]["unknown"]) for side in ("first", "second")]
    assert totals == [(271538, 0), (67998, 30828)]
    assert found["warnings"][0].startswith("“t5” looks better than it is")
    assert "pre-tokenizers" in found["warnings"][1]
    ours = {token.replace("Ġ", "▁") for token in vocabulary(GPT2)}
    theirs = {token for token, _ in vocabulary(T5)}
    plain = {token for token in ours & theirs if token.lstrip("▁").isascii()}
    listed = found["listed_entries"]["shared"]
    assert {row["second"] for row in listed if row["second"].lstrip("▁").isascii()} == plain


@pytest.fixture
def two_scripts(cli):
    cli.add("Obama Obama Obama Merkel kartina kart kart kart", "en")
    cli.add("Обама Меркел Меркел Меркел картина тина тина тина", "ru")
    return cli


def test_joint_training_cuts_names_alike_in_two_scripts(two_scripts):
    cli, both = two_scripts, ("--corpus", "en", "--corpus", "ru")
    for name in ("en", "ru"):
        cli.train(name, "--preset", "plain", "--merges", 30, "--min-count", 2, "--corpus", name)
    cli.train("joint", "--preset", "plain", "--merges", 30, "--min-count", 2, "--transliterate")
    apart = cli.json("consistency", "en", "ru", *both)
    assert (apart["shared"], apart["alike"], apart["transliterated"]) == (3, 0, True)
    obama = next(row for row in apart["words"] if row["first"]["word"] == "Obama")
    assert obama["first"] == {"word": "Obama", "count": 3, "tokens": ["Obama"]}
    assert obama["second"] == {"word": "Обама", "count": 1, "tokens": list("Обама")}
    assert cli.json("consistency", "joint", *both)["by_type"] == 1
    assert cli.json("consistency", "joint", *both, "--capitalized")["shared"] == 2
    assert "share no words" in cli.run("consistency", "joint", *both, "--no-transliterate")


def test_a_threshold_undoes_in_each_corpus_the_merges_that_are_rare_there(cli):
    cli.add("lower lower lower low", "a")
    cli.add("lower low low low", "b")
    cli.train("joint", "--preset", "plain", "--merges", 9)
    both = ("--corpus", "a", "--corpus", "b")
    assert cli.json("consistency", "joint", *both)["by_type"] == 1
    found = cli.json("consistency", "joint", *both, "--threshold", 2)
    cuts = {
        r["first"]["word"]: (r["first"]["tokens"], r["second"]["tokens"]) for r in found["words"]
    }
    assert cuts == {"low": (["l", "o", "w"], ["low"]), "lower": (["lower"], ["low", "e", "r"])}
    assert "low e r" in cli.run("consistency", "joint", *both, "--threshold", 2)


def test_words_that_cannot_be_read_are_left_out_and_counted(cli):
    cli.add("cat dog", "a")
    cli.add("cat dog", "b")
    cli.add("cat cat", "c")
    cli.train("cat", "--preset", "plain", "--merges", 2, "--corpus", "c")
    found = cli.json("consistency", "cat", "--corpus", "a", "--corpus", "b")
    assert (found["shared"], found["unreadable"]) == (1, 1)
    assert "Left out for an unknown token: 1 shared word." in found["warnings"]
