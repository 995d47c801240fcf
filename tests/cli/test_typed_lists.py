"""Vocabularies typed by hand."""

import pytest


def typed(cli, kind, text, *options):
    return cli.json(
        "import", cli.write("list.txt", text), "--name", "t", "--format", kind, *options
    )


@pytest.mark.parametrize(
    ("kind", "text", "sentence", "expected"),
    [
        ("pieces", "a ab abc cd d", "abcd", "abc d"),
        ("pieces", "a ab bc", "abc ab", "<unk> ab"),
        ("pieces", "un\n##able ##a\tplay", "unable play able", "un ##able play <unk>"),
        ("pieces", "low low</w> er</w>", "lower low", "low er</w> low</w>"),
        ("pieces", "low er </w>", "lower", "low er </w>"),
        ("pieces", "▁a b", "ab b", "▁a b ▁ b"),
        ("merges", "b c\na b\n\nab c\n", "abc abx", "a bc ab <unk>"),
        ("merges", "#version: 0.2\nl o\nlo w</w>", "low lowl", "low</w> lo w l</w>"),
        ("merges", "e s\nes </w>", "es se", "es</w> s e </w>"),
        ("merges", "p ##l\n##a ##y\npl ##ay", "play lay", "play l ##ay"),
        ("merges", "▁ a\n▁a b", "ab ba", "▁ab ▁ b a"),
        ("merges", "# #\n# a", "###a", "## #a"),
    ],
)
def test_the_marks_in_a_list_choose_the_boundary(cli, kind, text, sentence, expected):
    typed(cli, kind, text)
    assert cli.tokens("t", sentence) == expected.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_saved_on_windows(cli, encoding):
    typed(cli, "merges", "#version: 0.2\r\né\tb \r\n éb  c\r\n".encode(encoding))
    assert [merge["token"] for merge in cli.json("merges", "t")] == ["éb", "ébc"]


def test_a_part_may_hold_white_space_that_the_split_keeps(cli):
    typed(cli, "merges", "a \u00a0\na\u00a0 b</w>", "--preset", "subword-nmt")
    assert cli.tokens("t", "a\u00a0b") == ["a\u00a0b</w>"]


def test_a_list_of_byte_merges(cli):
    assert typed(cli, "merges", "Ã ©\nĠ Ã©", "--preset", "gpt2")["size"] == 259
    assert cli.tokens("t", "é é!") == ["Ã©", "ĠÃ©", "!"]


def test_repeated_pieces_are_kept_once_with_a_note(cli):
    result = typed(cli, "pieces", "a b a a")
    assert result["size"] == 3
    assert "2 repeats" in result["notes"][0]


@pytest.mark.parametrize(
    ("kind", "text", "options", "cause"),
    [
        ("pieces", " \n", "", "empty"),
        ("merges", "#version: 0.2\n", "", "empty"),
        ("merges", "a b\n\na b c", "", "Line 3 (a b c): a merge is two parts"),
        ("merges", "ab c\na b", "", "Line 1 (ab c): no earlier merge makes “ab”"),
        ("merges", "a b\na b", "", "Line 2 (a b) repeats"),
        ("merges", "a ##b\nab c", "", "begins with ##"),
        ("merges", "a</w> b", "", "nothing can follow </w>"),
        ("merges", "< s\n<s >", "--preset default", "Line 2 (<s >): “<s>” is reserved"),
        ("pieces", "a من", "--base bytes", "“م” stands for no byte"),
        ("merges", "م ن", "--preset gpt2", "“م” stands for no byte"),
        ("pieces", "a", "--byte-fallback", "Only BPE and Unigram"),
        ("pieces", b"\x89PNG", "", "binary file"),
        ("pieces", "é b".encode("cp1252"), "", "Save it as UTF-8"),
    ],
)
def test_a_faulty_list_is_refused_and_makes_no_project(cli, kind, text, options, cause):
    path = cli.write("list.txt", text)
    message = cli.refused("import", path, "--name", "t", "--format", kind, *options.split())
    assert cause in message
    assert "list.txt" in message
