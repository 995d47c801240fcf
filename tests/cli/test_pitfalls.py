"""Faults that users of other tokenizer tools have reported."""

import pytest


def test_a_count_of_three_billion(cli):
    cli.add("of\t3000000000\nox\t5\n", "table", "--format", "counts")
    cli.train("t", "--preset", "plain", "--merges", 1)
    (merge,) = cli.json("merges", "t")
    assert (merge["left"], merge["right"], merge["count"]) == ("o", "f", 3_000_000_000)


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_a_size_below_the_alphabet_is_refused_with_the_smallest(cli, algorithm):
    cli.add("abcdefghij")
    options = ("--preset", "plain", "--algorithm", algorithm, "--size")
    assert "smallest possible size is 11" in cli.refused("train", "--name", "t", *options, 4)
    assert cli.train("t", *options, 11)["size"] == 11


@pytest.mark.parametrize("preset", ["default", "plain", "gpt2", "sentencepiece"])
def test_a_size_out_of_reach_finishes_smaller_and_says_why(cli, preset):
    cli.add("red fox\nred hen\n")
    result = cli.train("t", "--preset", preset, "--size", 500)
    assert result["size"] == len(cli.json("vocab", "t")) < 500
    assert "finished smaller" in result["notes"][0]


def test_an_unseen_letter_never_vanishes(cli):
    cli.add("plain text")
    cli.train("bytes", "--preset", "gpt2", "--merges", 0)
    cli.train("chars", "--preset", "plain", "--merges", 0)
    assert cli.tokens("bytes", "plaïn") == [*"plaÃ¯n"]
    assert cli.tokens("chars", "plaïn") == [*"pla", "<unk>", "n"]


def test_one_long_line_is_used(cli):
    cli.add("ab " * 2000)
    cli.train("t", "--preset", "plain", "--merges", 1)
    assert cli.json("merges", "t")[0]["count"] == 2000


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
