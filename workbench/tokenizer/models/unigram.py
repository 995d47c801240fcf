"""The Unigram language model (Kudo 2018): of all ways to cut a word, take the likeliest."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Records
from workbench.core.validation import require
from workbench.tokenizer.models.base import (
    Candidate,
    Cutter,
    Dial,
    Model,
    WordEncoder,
    WordExplanation,
    WordSampler,
)
from workbench.tokenizer.models.lattice import UNKNOWN, Edge, Lattice, rounded_to_32_bits
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.spelling import BYTE_SYMBOLS

UNKNOWN_PENALTY = 10.0
MAX_SCORE, MAX_SINGLE_SCORE = 1e300, 1e30  # a line of larger ones would overflow 64 or 32 bits
_KEPT_LATTICES, _RARE_LENGTH = 1 << 13, 16  # a word of that many characters seldom comes again
_ROUNDING = 2.0**-22  # more than two 32-bit sums can be off by, relative to their size


@dataclass(frozen=True, eq=False)
class Unigram(Model):
    algorithm, label, explained_by = "unigram", "Unigram", "lattice"
    dial = Dial(
        "alpha", "Sampling", "α", 1, 2, "At α = 1 the model's own odds; at 0 all cuts are alike."
    )
    can_fall_back = True
    vocabulary: Vocabulary
    scores: Floats = field()
    # SentencePiece sums a whole line in 32 bits, so the words before can decide a near tie.
    sums_lines: bool = False

    @cached_property
    def unknown_score(self) -> float:
        return (
            float(np.delete(self.scores, list(self.vocabulary.inert)).min(initial=0))
            - UNKNOWN_PENALTY
        )

    def tokenize(self, word: str) -> list[Piece]:
        return self.lattice(word).best(1)[0][0]

    def batch_encoder(self) -> WordEncoder:
        from workbench.tokenizer.batch.unigram import UnigramEncoder

        return UnigramEncoder(self)

    @property
    def needs_lines(self) -> bool:
        return self.sums_lines

    def tokenize_line(self, words: Iterable[str]) -> Iterator[list[Piece]]:
        if not self.sums_lines:
            yield from map(self.tokenize, words)
            return
        total = 0.0
        for word in words:
            path, pieces, margin = self._best_and_margin(word)
            if margin <= len(word) * _ROUNDING * (abs(total) - len(word) * self.unknown_score):
                lattice = self.lattice(word)
                path = lattice.best_after(total)
                pieces = lattice.pieces(path)
            for edge in path:
                total = rounded_to_32_bits(total + edge.score)
            yield pieces

    @cached_property
    def _best_and_margin(self) -> Callable[[str], tuple[list[Edge], list[Piece], float]]:
        def find(word: str) -> tuple[list[Edge], list[Piece], float]:
            lattice = self.lattice(word)
            (path, score), *second = lattice.best_paths(2)
            return path, lattice.pieces(path), score - second[0][1] if second else math.inf

        return lru_cache(1 << 16)(find)

    def lattice(self, word: str, alpha: float | None = None) -> Lattice:
        ids, longest = self.vocabulary.findable, self.vocabulary.longest
        ending: list[list[Edge]] = [[]]
        for end in range(1, len(word) + 1):
            edges = [
                Edge(known, start, end, self.scores.item(known))
                for start in range(max(0, end - longest), end)
                if (known := ids.get(word[start:end])) is not None
            ]
            if word[end - 1] not in ids:
                edges.append(Edge(UNKNOWN, end - 1, end, self.unknown_score))
            ending.append(edges)
        return Lattice(self.vocabulary, word, ending, 1.0 if alpha is None else alpha)

    def explain(self, word: str, amount: float | None) -> WordExplanation:
        return WordExplanation(lattice=self.lattice(word, amount))

    def sampler(self, amount: float | None, random: Random) -> Cutter:
        lattice = partial(self.lattice, alpha=amount)
        kept = lru_cache(_KEPT_LATTICES)(lattice)  # building one costs more than drawing
        return lambda word: (kept if len(word) < _RARE_LENGTH else lattice)(word).sample(random)

    def batch_sampler(self, amount: float | None) -> WordSampler:
        from workbench.tokenizer.batch.lattice import UnigramSampler

        return UnigramSampler(self, 1.0 if amount is None else amount)

    def candidates(
        self, word: str, amount: float | None, best: int, budget: int
    ) -> tuple[list[Candidate], float]:
        lattice = self.lattice(word, amount)
        return [Candidate(cut, lattice.probability(s), s) for cut, s in lattice.best(best)], 0.0

    def validate(self, byte_level: bool) -> None:
        most = MAX_SINGLE_SCORE if self.sums_lines else MAX_SCORE
        require((np.abs(self.scores) <= most).all(), "a score is missing or out of range")
        findable = self.vocabulary.findable
        every_byte = byte_level and all(symbol in findable for symbol in BYTE_SYMBOLS.values())
        if not (self.vocabulary.byte_fallback or every_byte):
            super().validate(byte_level)

    @classmethod
    def _arrays(cls, merges: Records | None, scores: Floats | None) -> dict[str, Any]:
        require(scores is not None, "its entries have no scores")
        return {"scores": scores}


MODEL = Unigram
