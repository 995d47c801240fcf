"""Every way to cut a word, by brute force."""

from collections import Counter
from itertools import pairwise, product


def segmentations(word, pieces):
    if not word:
        return [()]
    heads = [word[:end] for end in range(1, len(word) + 1) if word[:end] in pieces]
    return [(head, *rest) for head in heads for rest in segmentations(word[len(head) :], pieces)]


def dropout_distribution(symbols, merges, p):
    """Provilkov et al. 2019, trying every subset of the candidates as the survivors."""
    pairs = enumerate(pairwise(symbols))
    candidates = [(merges.index(pair), at) for at, pair in pairs if pair in merges]
    winners, distribution = Counter(), Counter()
    for alive in product([False, True], repeat=len(candidates)):
        survivors = [candidate for candidate, kept in zip(candidates, alive, strict=True) if kept]
        chance = (1 - p) ** len(survivors) * p ** (len(candidates) - len(survivors))
        winners[min(survivors)[1] if survivors else None] += chance
    distribution[tuple(symbols)] = winners.pop(None)
    for at, chance in winners.items():
        after = [*symbols[:at], symbols[at] + symbols[at + 1], *symbols[at + 2 :]]
        for outcome, onward in dropout_distribution(after, merges, p).items():
            distribution[outcome] += chance * onward
    return distribution
