"""Two tokenizers and two corpora, against encoding every line by itself."""

from collections import Counter, defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest
import regex

from tests.support.runs import texts_of, train_lines
from tests.support.texts import hostile_lines, random_settings, sample_lines
from workbench.analysis.compare.bootstrap import paired_interval, resampled_totals
from workbench.analysis.compare.consistency import Side, consistency
from workbench.analysis.compare.differences import compare_lines
from workbench.analysis.compare.overlap import FIRST, SECOND, SHARED, overlap
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.display import plain_text
from workbench.tokenizer.batch.places import Placer

STYLES = {
    "prefix": {},
    "bytes": {"preset": "gpt2"},
    "bert": {"preset": "bert", "normalize": ()},
    "suffix": {"preset": "subword-nmt"},
    "separate": {"preset": "plain", "boundary": "suffix-separate"},
    "unigram": {"algorithm": "unigram"},
}


@cache
def trained(style, *languages):
    return train_lines(sample_lines(*languages), size=700, **STYLES[style]).tokenizer


def compare(tokenizers, lines):
    def read():
        return (Strings.of(lines[start : start + 50]) for start in range(0, len(lines), 50))

    return compare_lines(list(map(Placer, tokenizers)), read, len(lines), Progress())[1:]


def cuts_in(tokenizer, line, start, end):
    """Where tokens begin inside a stretch of a line."""
    starts = [token.start for token in tokenizer.place(line) if token.start < token.end]
    return tuple(sorted({at - start for at in starts if start < at < end}))


@pytest.mark.parametrize("seed", range(12))
def test_the_words_add_up_to_the_difference_on_hostile_text(seed):
    random = Random(seed)
    tokenizers = [
        train_lines(hostile_lines(random, 60), size=620, **random_settings(random)).tokenizer
        for _ in range(2)
    ]
    lines = hostile_lines(random, 70, extra=["<s>", "<unk>", *"Щ語"])
    found, by_line = compare(tokenizers, lines)
    encoded = [[tokenizer.encode(line).ids for line in lines] for tokenizer in tokenizers]
    assert by_line.tolist() == [list(map(len, each)) for each in encoded]
    for tokenizer, usage, each in zip(tokenizers, found.usage, encoded, strict=True):
        counts = Counter(token for ids in each for token in ids)
        assert {k: n for k, n in enumerate(usage.entry_counts.tolist()) if n} == counts
        assert usage.unknown == counts[tokenizer.vocabulary.unknown_id]
    assert found.effects.sum() == by_line[1].sum() - by_line[0].sum()
    assert (np.diff(np.abs(found.effects)) <= 0).all()
    assert len(compare(tokenizers[:1] * 2, lines)[0].words) == 0


@pytest.mark.parametrize(
    ("language", "styles"),
    [("en", ("prefix", "bert")), ("fa", ("unigram", "suffix")), ("ko", ("bert", "suffix"))],
)
def test_the_words_that_differ_are_those_cut_at_other_places(language, styles):
    tokenizers = [trained(style, language) for style in styles]
    lines = [" ".join(regex.findall(r"\p{L}+", line)) for line in sample_lines(language)]
    expected = {}
    for word, count in Counter(" ".join(lines).split()).items():
        ids = [tokenizer.encode(word).ids for tokenizer in tokenizers]
        cuts = [cuts_in(tokenizer, word, 0, len(word)) for tokenizer in tokenizers]
        if cuts[0] != cuts[1] or len(ids[0]) != len(ids[1]):
            expected[word] = (count, *ids)
    found, _ = compare(tokenizers, lines)
    rows = {
        w: (found.counts[k], found.cuts[0][k], found.cuts[1][k]) for k, w in enumerate(found.words)
    }
    assert len(expected) > 50 and rows == expected
    assert found.all_words == len(" ".join(lines).split())


def test_text_without_spaces_is_compared_between_the_cuts_that_both_make():
    tokenizers = [
        train_lines(words * 2, preset="plain", merges=2, alphabet="今天杭州气好").tokenizer
        for words in (["今天", "天气"], ["今天", "杭州"])
    ]
    found, _ = compare(tokenizers, ["今天杭州天气好", "杭州好"])
    assert dict(zip(found.words, found.effects.tolist(), strict=True)) == {"杭州": -2, "天气": 1}


def test_an_unknown_token_counts_the_characters_that_it_swallows():
    tokenizers = [trained("bert", "en"), trained("bytes", "en")]
    found, _ = compare(tokenizers, ["the 사과를 and 사과를 theЖ"])
    assert [(usage.unknown, usage.swallowed) for usage in found.usage] == [(3, 10), (0, 0)]


def paired_lines(random, count):
    first = random.poisson(random.gamma(3, 8, count)) + 1
    return np.stack([first, first + random.binomial(first, 0.1)])


def test_the_interval_is_that_of_drawing_lines_one_by_one():
    random = np.random.default_rng(1)
    by_line = paired_lines(random, 200)
    first, second = by_line[:, random.integers(200, size=(10_000, 200))].sum(axis=2)
    found = paired_interval(by_line, 10_000, 0, Progress())
    for ends, values in (
        ((found.low, found.high), second - first),
        ((found.relative_low, found.relative_high), second / first - 1),
    ):
        assert ends == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=0.15 * values.std())


def test_the_interval_holds_the_truth_nineteen_times_in_twenty():
    random = np.random.default_rng(2)
    found = [paired_interval(paired_lines(random, 100), 300, k, Progress()) for k in range(300)]
    assert 0.91 < np.mean([each.relative_low <= 0.1 <= each.relative_high for each in found]) < 0.98


def test_both_get_the_same_lines_and_the_seed_decides_which():
    lengths = np.arange(1, 101)
    totals = [
        resampled_totals(np.stack([lengths, lengths + 1]), 50, seed, Progress())
        for seed in (0, 0, 1)
    ]
    assert (totals[0][1] - totals[0][0] == 100).all()
    assert totals[0].tolist() == totals[1].tolist() != totals[2].tolist()


def entries_of(first, second):
    """Of two tokenizers that each learn their words whole."""
    tokenizers = [
        train_lines([words] * 3, **STYLES[style], merges=50).tokenizer
        for style, words in (first, second)
    ]
    found, sides = overlap(tokenizers, Progress()), defaultdict(set)
    for row, side in enumerate(found.sides.tolist()):
        sides[side].add(plain_text(found.surface(row)))
    assert [found.sizes[SHARED] + found.sizes[side] for side in (FIRST, SECOND)] == [
        len(tokenizer.vocabulary) - repeats
        for tokenizer, repeats in zip(tokenizers, found.repeats, strict=True)
    ]
    return found.marking, sides


@pytest.mark.parametrize("styles", [("prefix", "bytes"), ("bytes", "bert"), ("bert", "prefix")])
def test_entries_are_matched_however_they_are_spelled(styles):
    marking, sides = entries_of((styles[0], "x کتاب 사과 cat"), (styles[1], "x کتاب 사과 dog"))
    assert marking == "start" and {"▁کتاب", "▁사과"} <= sides[SHARED]
    assert "▁cat" in sides[FIRST] and "▁dog" in sides[SECOND]


def test_entries_are_matched_by_text_alone_if_they_mark_other_edges():
    marking, sides = entries_of(("prefix", "low cat"), ("suffix", "low dog"))
    assert marking == "none" and "low" in sides[SHARED] and "cat" in sides[FIRST]
    marking, sides = entries_of(("separate", "low cat"), ("suffix", "low dog"))
    assert marking == "end" and "low</w>" in sides[SHARED] and "dog</w>" in sides[SECOND]


def usual_cuts(tokenizer, lines):
    """Each word's count, and its commonest cuts."""
    seen = defaultdict(Counter)
    for line in lines:
        for word in regex.finditer(r"\p{L}{2,}", line):
            seen[word[0]][cuts_in(tokenizer, line, *word.span())] += 1
    return {
        word: (cuts.total(), {cut for cut, n in cuts.items() if n == max(cuts.values())})
        for word, cuts in seen.items()
    }


@pytest.mark.parametrize(
    "styles", [("prefix", "prefix"), ("bytes", "bert"), ("unigram", "separate")], ids="-".join
)
def test_shared_words_are_alike_if_their_commonest_cuts_are(styles):
    english = sample_lines("en")
    corpora = (english[:60], [*english[60:], *(f"({line}" for line in english[:60])])
    tokenizers = [trained(style, "en") for style in styles]
    ours, theirs = map(usual_cuts, tokenizers, corpora)
    expected = {
        word: (ours[word][0], theirs[word][0], bool(ours[word][1] & theirs[word][1]))
        for word in ours.keys() & theirs.keys()
    }
    sides = [Side(texts_of(lines), t) for lines, t in zip(corpora, tokenizers, strict=True)]
    found = consistency(sides, None, False, Progress())
    first, second = found.sides
    rows = zip(first.counts, second.counts, found.alike, strict=True)
    assert dict(zip(first.words, rows, strict=True)) == expected
    weights = [(min(ours, theirs), alike) for ours, theirs, alike in expected.values()]
    assert 0 < found.by_type == sum(alike for _, alike in weights) / len(weights) < 1
    assert found.by_occurrence == sum(w * alike for w, alike in weights) / sum(
        w for w, _ in weights
    )


def test_a_word_keeps_its_zwnj_and_ends_with_its_script():
    tokenizer = trained("bytes", "fa")
    lines = (["می\u200cروم، Jason에게 x"], ["«می\u200cروم» Jason 책에게 می x"])
    found = consistency(
        [Side(texts_of(each), tokenizer) for each in lines], None, False, Progress()
    )
    assert set(found.sides[0].words) == {"می\u200cروم", "Jason"}
