"""Faults that users of other tokenizer tools have reported."""

import pytest

from tests.support.texts import CHOICES
from workbench.training.choices import PRESET_NAMES


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
def test_a_count_of_three_billion(cli, algorithm):
    cli.add("of\t3000000000\nox\t5\n", "table", "--format", "counts")
    cli.train("t", "--preset", "plain", "--algorithm", algorithm, "--merges", 1)
    (merge,) = cli.json("merges", "t")
    assert (merge["left"], merge["right"], merge["count"]) == ("o", "f", 3_000_000_000)


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_a_size_below_the_alphabet_is_refused_with_the_smallest(cli, algorithm):
    cli.add("abcdefghij")
    options = ("--preset", "plain", "--algorithm", algorithm, "--size")
    assert "smallest possible size is 11" in cli.refused("train", "--name", "t", *options, 4)
    assert cli.train("t", *options, 11)["size"] == 11


def test_a_baseline_that_is_too_small_is_told_only_what_it_can_do(cli):
    cli.add("abcdefghij")
    message = cli.refused("train", "--name", "t", "--algorithm", "word", "--size", 2)
    assert message.endswith("size is 3: 3 special tokens. Raise the size.\n")


@pytest.mark.parametrize(
    "option", [*(f"--preset={p}" for p in PRESET_NAMES), "--algorithm=word", "--ngram=2"]
)
def test_a_size_out_of_reach_finishes_smaller_and_says_why(cli, option):
    cli.add("red fox\nred hen\n")
    result = cli.train("t", option, "--size", 500)
    assert result["size"] == len(cli.json("vocab", "t")) < 500
    assert "finished smaller" in result["notes"][-1]


def test_an_unseen_letter_never_vanishes(cli):
    cli.add("plain text")
    cli.train("bytes", "--preset", "gpt2", "--merges", 0)
    cli.train("chars", "--preset", "plain", "--merges", 0)
    assert cli.tokens("bytes", "plaïn") == [*"plaÃ¯n"]
    assert cli.tokens("chars", "plaïn") == [*"pla", "<unk>", "n"]


@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
def test_an_unknown_is_emitted_and_counted_by_every_algorithm(cli, algorithm):
    cli.add("a a a a a a a a a ï")
    fewer = ["--size", 2] + ["--coverage", 0.8] * (algorithm not in ("word", "ngram"))
    cli.train("t", "--preset", "plain", "--algorithm", algorithm, *fewer)
    assert cli.tokens("t", "a ï") == ["a", "<unk>"]
    assert {entry["token"]: entry["count"] for entry in cli.json("vocab", "t")} == {
        "<unk>": 1,
        "a": 9,
    }


@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
def test_a_joiner_stays_in_its_word(cli, algorithm):
    cli.add("a\u200cb " * 9)
    cli.train("t", "--algorithm", algorithm, "--size", 300)
    found = cli.json("pipeline", "t", "a\u200cb")
    assert (len(found["words"]), found["decoded"]) == (1, "a\u200cb")


def test_a_normalizer_that_deletes_joiners_shows_it(cli):
    cli.add("a\u200cb")
    changed = {e["name"]: e["changes"] for e in cli.json("normalizers", "corpus") if e["changed"]}
    change = {"old": "\u200c", "new": "", "count": 1, "before": "a\u200cb", "after": "ab"}
    assert changed == {"bert": [change]}
    assert "200C → nothing" in cli.run("normalizers", "corpus")


def test_lowercasing_keeps_marks_and_stripping_them_warns_by_script(cli):
    cli.add("मेरे ЙОД")
    assert cli.train("lower", "--merges", 0, "--normalize", "lowercase")["notes"] == []
    assert cli.json("pipeline", "lower", "मेरे ЙОД")["decoded"] == "मेरे йод"
    (warning,) = cli.train("bare", "--merges", 0, "--normalize", "strip-accents")["notes"]
    assert cli.json("pipeline", "bare", "मेरे ЙОД")["decoded"] == "मर ИОД"
    assert "Devanagari 2, Cyrillic 1" in warning
    assert [e["warning"] for e in cli.json("normalizers", "corpus") if e["warning"]] == [warning]


@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
def test_one_long_line_is_used(cli, algorithm):
    cli.add("ab " * 2000)
    cli.train("t", "--preset", "plain", "--algorithm", algorithm, "--size", 4)
    assert {entry["token"]: entry["count"] for entry in cli.json("vocab", "t")}["ab"] == 2000


def test_partial_characters_are_shown_in_hex_under_their_character(cli):
    cli.add("plain text")
    cli.train("t", "--preset", "gpt2", "--merges", 0)
    assert "‹D0› ‹A9› ‹F0› ‹9F› ‹A6› ‹8A›" in cli.run("inspect", "t", "Щ🦊")
    assert cli.json("inspect", "t", "Щ🦊")["offsets"] == [[0, 1]] * 2 + [[1, 2]] * 4


def test_a_switch_says_whether_special_token_text_is_recognised(cli):
    cli.add("plain text")
    cli.train("t", "--preset", "gpt2", "--merges", 0)
    assert cli.tokens("t", "a<|endoftext|>") == ["a", "<|endoftext|>"]
    assert cli.tokens("t", "a<|endoftext|>", "--no-specials") == [*"a<|endoftext|>"]
