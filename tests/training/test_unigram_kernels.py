"""Unigram's seeds, E step and pruning losses against their definitions."""

import math
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from tests.support.segmentations import segmentations
from workbench.core.progress import Progress
from workbench.training.alphabet import SpelledWords
from workbench.training.unigram.expectation import expected_counts
from workbench.training.unigram.losses import pruning_losses
from workbench.training.unigram.seeds import find_seeds

LETTERS = "abc"


def random_words(random):
    words = ("".join(random.choices("aabc", k=random.randint(1, 8))) for _ in range(15))
    return {word: random.randint(1, 4) for word in ["abc", *words]}


def seeded(words, min_count=2, max_length=5):
    symbols = np.array([LETTERS.index(c) for word in words for c in word], np.int32)
    bounds = np.cumsum([0, *map(len, words)])
    spelled = SpelledWords(symbols, bounds, np.array(list(words.values())))
    return find_seeds(spelled, len(LETTERS), min_count, max_length, Progress())


def pieces_of(lattices):
    spans = list(zip(lattices.where, lattices.pieces["length"], strict=True))[len(LETTERS) :]
    return [*LETTERS, *("".join(LETTERS[s] for s in lattices.text[a : a + n]) for a, n in spans)]


def random_model(random, words):
    """Lattices that have been pruned once, and each piece's probability."""
    lattices = seeded(words)
    keep = [k < len(LETTERS) or random.random() < 0.7 for k in range(len(lattices.pieces))]
    lattices = lattices.keeping(np.array(keep))
    weights = np.array([random.random() + 0.01 for _ in lattices.pieces])
    lattices.pieces["probability"] = weights / weights.sum()
    return lattices, dict(zip(pieces_of(lattices), weights / weights.sum(), strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_seeds_are_the_frequent_substrings_that_branch(seed):
    random = Random(seed)
    words, min_count, longest = random_words(random), random.randint(1, 5), random.randint(1, 9)
    counts, followers = Counter(), defaultdict(set)
    for word, count in words.items():
        for start in range(len(word)):
            for end in range(start + 1, min(len(word), start + longest) + 1):
                counts[word[start:end]] += count
                followers[word[start:end]].add(word[end : end + 1] if end - start < longest else "")
    expected = {
        piece: count
        for piece, count in counts.items()
        if len(piece) == 1
        or (count >= min_count and (len(followers[piece]) > 1 or "" in followers[piece]))
    }
    lattices = seeded(words, min_count, longest)
    found = list(zip(pieces_of(lattices), lattices.pieces["probability"].tolist(), strict=True))
    assert sorted(found) == sorted(expected.items())


@pytest.mark.parametrize("seed", range(15))
def test_expected_counts_sum_over_all_segmentations(seed):
    random = Random(seed)
    words = random_words(random)
    lattices, model = random_model(random, words)
    expected, likelihood = dict.fromkeys(model, 0.0), 0.0
    for word, count in words.items():
        cuts = {cut: math.prod(map(model.get, cut)) for cut in segmentations(word, model)}
        total = sum(cuts.values())
        likelihood += count * math.log(total)
        for cut, weight in cuts.items():
            for piece in cut:
                expected[piece] += count * weight / total
    found, found_likelihood = expected_counts(lattices, Progress())
    assert found.tolist() == pytest.approx(list(expected.values()), abs=1e-5)
    assert found_likelihood == pytest.approx(likelihood)


def in_log_space(word, model):
    """Each piece's expected uses in one word, and the word's log likelihood."""
    spans = ((a, a + n) for a in range(len(word)) for n in range(1, 6) if a + n <= len(word))
    edges = [(a, b, math.log(model[word[a:b]])) for a, b in spans if word[a:b] in model]
    forward, backward = np.full((2, len(word) + 1), -np.inf)
    forward[0] = backward[-1] = 0
    for a, b, log in edges:
        forward[b] = np.logaddexp(forward[b], forward[a] + log)
    for a, b, log in reversed(edges):
        backward[a] = np.logaddexp(backward[a], backward[b] + log)
    expected = dict.fromkeys(model, 0.0)
    for a, b, log in edges:
        expected[word[a:b]] += math.exp(forward[a] + log + backward[b] - forward[-1])
    return np.array(list(expected.values())), forward[-1]


@pytest.mark.parametrize("shrink", [1, 1e-40])
def test_words_of_any_length_lie_side_by_side_and_none_underflows(shrink):
    """Shrunk probabilities make even the short words need rescaling."""
    random = Random(0)
    lengths = random.sample([5000, *range(1, 80)], 80)
    words = {"".join(random.choices(LETTERS, k=k)): random.randint(1, 4) for k in lengths}
    lattices, model = random_model(random, words)
    lattices.pieces["probability"] *= shrink
    model = {piece: probability * shrink for piece, probability in model.items()}
    uses, likelihoods = zip(*(in_log_space(word, model) for word in words), strict=True)
    counts = np.array(list(words.values()))
    found, likelihood = expected_counts(lattices, Progress())
    assert likelihood == pytest.approx(counts @ likelihoods)
    assert found.tolist() == pytest.approx((counts @ uses).tolist(), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("seed", range(15))
def test_a_loss_is_the_fall_in_likelihood_when_a_piece_is_cut_up(seed):
    random = Random(seed)
    lattices, model = random_model(random, random_words(random))
    counts = {piece: 500 * probability for piece, probability in model.items()}

    def likelihood(counts):
        return sum(map(x_log_x, counts.values())) - x_log_x(sum(counts.values()))

    expected = [math.inf] * len(LETTERS)
    for piece in list(model)[len(LETTERS) :]:
        cuts = segmentations(piece, model.keys() - {piece})
        after = counts | {piece: 0}
        for part in max(cuts, key=lambda cut: math.prod(map(model.get, cut))):
            after[part] += counts[piece]
        expected.append(likelihood(counts) - likelihood(after))
    found = pruning_losses(lattices, np.array(list(counts.values())), len(LETTERS), Progress())
    assert found.tolist() == pytest.approx(expected)


def x_log_x(x):
    return x * math.log(x) if x else 0.0
