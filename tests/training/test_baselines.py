"""The word and n-gram baselines against plain counting."""

from collections import Counter

import pytest

from tests.support.runs import train_lines
from tests.support.texts import sample_lines

LINES = sample_lines("en", "fa")
WORDS = Counter(" ".join(LINES).split())


def commonest(counts, least):
    return [token for token, count in counts.most_common() if count >= least]


def grams(word, n, boundary):
    parts = [word[at : at + n] for at in range(0, len(word), n)]
    if boundary == "continuation":
        return [parts[0], *("##" + part for part in parts[1:])]
    if boundary == "suffix":
        return [*parts[:-1], parts[-1] + "</w>"]
    return ["▁" * (boundary == "prefix") + parts[0], *parts[1:]]


@pytest.mark.parametrize(("size", "least"), [(1, 1), (50, 1), (50_000, 3)])
def test_words(size, least):
    run = train_lines(LINES, preset="plain", algorithm="word", size=size, min_count=least)
    tokens = ["<unk>", *commonest(WORDS, least)][:size]
    assert run.tokenizer.vocabulary.tokens == tokens
    known = [WORDS[token] for token in tokens[1:]]
    assert run.counts.tolist() == [WORDS.total() - sum(known), *known]


@pytest.mark.parametrize("boundary", ["none", "prefix", "suffix", "continuation"])
@pytest.mark.parametrize(("n", "shortlist", "size"), [(1, 0, 60), (2, 30, 400), (3, 5, 50_000)])
def test_ngrams(boundary, n, shortlist, size):
    listed, counts = commonest(WORDS, 1)[:shortlist], Counter()
    cuts = {word: grams(word, len(word) if word in listed else n, boundary) for word in WORDS}
    for word, count in WORDS.items():
        counts.update([] if word in listed else cuts[word] * count)
    tokens = list(dict.fromkeys(["<unk>", *(cuts[w][0] for w in listed), *commonest(counts, 1)]))
    given = {"boundary": boundary, "ngram": n, "shortlist": shortlist, "size": size}
    tokenizer = train_lines(LINES, preset="plain", **given).tokenizer
    assert tokenizer.vocabulary.tokens == tokens[:size]
    known = set(tokens[:size])
    for word, cut in cuts.items():
        assert tokenizer.encode(word).tokens == [t if t in known else "<unk>" for t in cut]
