"""Normalizing, splitting, offsets and the way back."""

import unicodedata
from random import Random

import pytest

from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings
from workbench.core.errors import WorkbenchError
from workbench.training.assemble import assemble
from workbench.training.resolution import resolve


def words(text, **given):
    return [word.aligned.text for word in assemble(resolve(given))[0].words(text)]


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("a\u200cb", {}, ["▁a\u200cb"]),
        ("it's 42!", {}, ["▁it's", "▁42", "!"]),
        ("a 42", {"split_digits": True}, ["▁a", "▁", "4", "2"]),
        ("मेरे ЙОД", {"normalize": ("lowercase",)}, ["▁मेरे", "▁йод"]),
        ("café 한", {"normalize": ("strip-accents",)}, ["▁cafe", "▁한"]),
        ("كي", {"normalize": ("persian",)}, ["▁کی"]),
        (" a \t b ", {"normalize": ("whitespace",)}, ["▁a", "▁b"]),
        ("a\u00a0b c", {"preset": "plain"}, ["a", "b", "c"]),
        ("a\u00a0b c", {"preset": "subword-nmt"}, ["a\u00a0b", "c"]),
        ("a\u200cb 中文!", {"preset": "bert"}, ["ab", "中", "文", "!"]),
        ("aab", {"replacements": (("ab", "c"), ("ac", "x y"))}, ["▁x", "▁y"]),
        ("in C++17", {"protected": ("C++",)}, ["▁in", "▁", "C++", "▁17"]),
        ("it's  ok", {"preset": "gpt2"}, ["it", "'s", "Ġ", "Ġok"]),
    ],
)
def test_words(text, given, expected):
    assert words(text, **given) == expected


@pytest.mark.parametrize("form", ["nfc", "nfd", "nfkc", "nfkd"])
def test_unicode_forms_equal_the_standard_library(form):
    pipeline, _ = assemble(resolve({"preset": "plain", "split": "none", "normalize": (form,)}))
    for line in hostile_lines(Random(form), 1500, extra="ㅏᅡ\u0b47\u0b3e\u0f73\u0344"):
        found = "".join(word.aligned.text for word in pipeline.words(line))
        assert found == unicodedata.normalize(form.upper(), line)


@pytest.mark.parametrize("given", [{}, {"algorithm": "unigram"}, {"preset": "gpt2"}])
def test_decoding_returns_the_normalized_text(given):
    random = Random(0)
    tokenizer = train_lines(hostile_lines(random, 200), size=500, **given).tokenizer
    for line in hostile_lines(random, 1000, extra="Щ語\n\0"):
        expected = line if "preset" in given else unicodedata.normalize("NFC", line)
        assert tokenizer.decode(tokenizer.encode(line).ids) == expected


@pytest.mark.parametrize("seed", range(30))
def test_offsets_are_in_order_and_cover_every_letter(seed):
    random = Random(seed)
    given = random_settings(random)
    tokenizer = train_lines(hostile_lines(random, 100), size=650, **given).tokenizer
    for line in hostile_lines(random, 60):
        offsets = tokenizer.encode(line).offsets
        assert [start for start, _ in offsets] == sorted(start for start, _ in offsets)
        assert all(0 <= start <= end <= len(line) for start, end in offsets)
        covered = {at for start, end in offsets for at in range(start, end)}
        letters = {at for at, c in enumerate(line) if c.isascii() and c.isalnum()}
        assert letters <= covered, (given, line)


def test_offsets_point_into_the_text_before_normalizing():
    tokenizer = train_lines(["é x"] * 2, size=300).tokenizer
    encoding = tokenizer.encode("e\u0301 x")
    assert (encoding.tokens, encoding.offsets) == (["▁é", "▁x"], [(0, 2), (2, 4)])


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(WorkbenchError, match="character 2"):
        train_lines(["a"], merges=0).tokenizer.encode("a\ud800")


@pytest.mark.parametrize("given", [{}, {"algorithm": "unigram"}, {"preset": "gpt2"}])
def test_protected_strings_are_never_cut_and_decode_exactly(given):
    random, protected = Random(0), ("the", "a b", "中")
    lines = hostile_lines(random, 200)
    tokenizer = train_lines(lines, size=500, protected=protected, **given).tokenizer
    for line in hostile_lines(random, 300, extra="Щ語"):
        line = unicodedata.normalize("NFC", line)
        encoding = tokenizer.encode(line, specials=False)
        assert [*map(encoding.tokens.count, protected)] == [*map(line.count, protected)]
        assert tokenizer.decode(encoding.ids) == line


@pytest.mark.parametrize("given", [{}, {"preset": "gpt2"}])
def test_streaming_holds_back_half_a_character(given):
    tokenizer = train_lines(["ab"], merges=0, **given).tokenizer
    ids = tokenizer.encode("aЩ🦊b").ids
    assert list(tokenizer.decode_stream(ids))[-8:] == ["a", "", "Щ", "", "", "", "🦊", "b"]
    assert list(tokenizer.decode_stream(ids[:-3]))[-4:] == ["Щ", "", "", "\ufffd"]
