"""N-best lists, cut probabilities, dropout and sampling against brute force."""

import math
from collections import Counter
from itertools import accumulate
from random import Random

import numpy as np
import pytest

from tests.support.segmentations import dropout_distribution, segmentations
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.dropout import outcomes
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary

DRAWS = 3000


def spelled(model, pieces):
    return tuple(model.vocabulary.tokens[piece.id] for piece in pieces)


def bpe(letters, merges):
    tokens = list(dict.fromkeys([*letters, *map("".join, merges)]))
    rows = [[tokens.index(part) for part in (*pair, "".join(pair))] for pair in merges]
    return Bpe(Vocabulary(tokens), np.array(rows, np.int32))


def unigram(scores):
    return Unigram(Vocabulary(["<unk>", *scores], "<unk>"), np.array([0, *scores.values()]))


def check_draws(draw, expected):
    drawn = Counter(draw() for _ in range(DRAWS))
    assert drawn.keys() <= expected.keys()
    for cut, p in expected.items():
        assert abs(drawn[cut] - DRAWS * p) <= 4.5 * math.sqrt(DRAWS * p * abs(1 - p)) + 2, cut


@pytest.mark.parametrize("alpha", [0, 0.3, 1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_unigram(seed, alpha):
    random = Random(seed)
    pieces = ["a", "b", *("".join(random.choices("ab", k=random.randint(2, 4))) for _ in range(12))]
    scores = {piece: -random.uniform(1, 6) for piece in pieces}
    word, model = "".join(random.choices("ab", k=8)), unigram(scores)
    sums = {cut: sum(map(scores.get, cut)) for cut in segmentations(word, scores)}
    total = sum(math.exp(alpha * score) for score in sums.values())
    expected = {cut: math.exp(alpha * score) / total for cut, score in sums.items()}

    lattice = model.lattice(word, alpha)
    found = {spelled(model, cut): lattice.probability(score) for cut, score in lattice.best(1000)}
    assert found == pytest.approx(expected)
    best = sorted(sums.values(), reverse=True)[:4]
    assert [sums[spelled(model, cut)] for cut, _ in lattice.best(4)] == pytest.approx(best)
    assert lattice.cut_probabilities() == pytest.approx(
        [
            sum(p for cut, p in expected.items() if at in accumulate(map(len, cut)))
            for at in range(1, len(word))
        ]
    )
    check_draws(lambda: spelled(model, lattice.sample(random)), expected)


def test_a_unigram_tie_keeps_the_longest_last_piece():
    model = unigram({"a": -1.0, "aa": -1.5})
    assert spelled(model, model.tokenize("aaa")) == ("a", "aa")


def test_adjacent_unknowns_fuse_in_unigram():
    model = unigram({"a": -1.0})
    assert model.tokenize("axya") == [(1, 0, 1), (0, 1, 3), (1, 3, 4)]


@pytest.mark.parametrize("p", [0.1, 0.5, 1])
@pytest.mark.parametrize("seed", range(6))
def test_dropout(seed, p):
    random, tokens, merges = Random(seed), ["a", "b"], []
    while len(merges) < 8:
        pair = (random.choice(tokens), random.choice(tokens))
        if pair not in merges and len("".join(pair)) < 5:
            merges.append(pair)
            tokens.append("".join(pair))
    word, model = "".join(random.choices("ab", k=7)), bpe("ab", merges)
    expected = +dropout_distribution(list(word), merges, p)
    found, unexplored = outcomes(model, word, p, 1000)
    assert {spelled(model, cut): chance for cut, chance in found} == pytest.approx(dict(expected))
    assert [chance for _, chance in found] == pytest.approx(sorted(expected.values())[::-1])
    assert unexplored == 0
    check_draws(lambda: spelled(model, model.sampler(p, random)(word)), expected)


def test_dropout_follows_the_paper_where_the_libraries_do_not():
    model = bpe("abcde", [("b", "c"), ("c", "d"), ("a", "bc"), ("d", "e")])
    found = {spelled(model, cut): p for cut, p in outcomes(model, "abcde", 0.5, 100)[0]}
    assert found["a", "b", "c", "de"] == pytest.approx(0.0625)


def test_bpe_merges_only_listed_pairs():
    model = bpe("abc", [("b", "c"), ("a", "b"), ("ab", "c")])
    assert spelled(model, model.tokenize("abc")) == ("a", "bc")
