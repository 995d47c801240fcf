"""The exact distribution of BPE-dropout's outcomes for one word.

A state is a set of cuts. Its k-th best candidate merge is taken with probability pᵏ⁻¹(1−p), and
with all of them dropped the state is an outcome. Every merge removes one cut, so the states can be
worked through level by level. They grow exponentially: past a budget only the likeliest of each
level go on, and the probability of the others is reported as unexplored.
"""

import heapq
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from workbench.tokenizer.models.vocabulary import Piece

if TYPE_CHECKING:
    from workbench.tokenizer.models.bpe import Bpe, Ranker

DEFAULT_BUDGET = 3_000_000  # pieces looked at; a few seconds at most
_MOST_SYMBOLS = 5000  # past this, even the first level takes quadratic time and memory


@dataclass(slots=True)
class _State:
    """A state as one merge away from another, so that those never visited cost little."""

    probability: float
    before: tuple[Piece, ...]
    at: int = -1
    result: int = -1

    def pieces(self) -> tuple[Piece, ...]:
        if self.at < 0:
            return self.before
        merged = Piece(self.result, self.before[self.at].start, self.before[self.at + 1].end)
        return (*self.before[: self.at], merged, *self.before[self.at + 2 :])


def outcomes(
    model: "Bpe", word: str, dropout: float, best: int, budget: int = DEFAULT_BUDGET
) -> tuple[list[tuple[list[Piece], float]], float]:
    """The `best` likeliest outcomes with their probabilities, and the probability unexplored."""
    if dropout == 0:
        return [(model.tokenize(word), 1.0)], 0.0
    symbols, ranker = tuple(model.symbols(word)), model.ranker(word)
    if len(symbols) > _MOST_SYMBOLS:
        pairs = sum(ranker(a, b) is not None for a, b in pairwise(symbols))
        unmerged = dropout**pairs
        return [(list(symbols), unmerged)] if unmerged > 0 else [], 1 - unmerged
    level = {(1 << len(symbols)) - 1: _State(1.0, symbols)}
    found: list[tuple[float, _State]] = []
    unexplored = 0.0
    for size in range(len(symbols), 0, -1):
        ranked = sorted(level.items(), key=lambda item: -item[1].probability)
        # What is left is shared among the levels to come, the widest of which are in the middle.
        width = max(budget // (size * max(1, size // 2)), budget >= size)
        unexplored += sum(state.probability for _, state in ranked[width:])
        budget -= size * min(width, len(ranked))
        level = {}
        for starts, state in ranked[:width]:
            if rest := _expand(model, ranker, starts, state, dropout, level):
                found.append((rest, state))
    likeliest = heapq.nlargest(best, found, key=lambda outcome: outcome[0])
    return [(list(state.pieces()), probability) for probability, state in likeliest], unexplored


def _expand(
    model: "Bpe", ranker: "Ranker", starts: int, state: _State, p: float, level: dict[int, _State]
) -> float:
    """Pass a state's probability on to the next level; return the part that stops here.

    `starts` has a bit for each starting symbol at which a piece begins.
    """
    pieces, candidates = state.pieces(), []
    later = starts
    for at, (left, right) in enumerate(pairwise(pieces)):
        later &= later - 1
        if (rank := ranker(left, right)) is not None:
            candidates.append((model.priorities[rank], at, rank, starts ^ (later & -later)))
    rest = state.probability
    for _, at, rank, merged in sorted(candidates):
        taken, rest = rest * (1 - p), rest * p
        if merged in level:
            level[merged].probability += taken
        elif taken:
            level[merged] = _State(taken, pieces, at, model.results[rank])
    return rest
