"""Every way to cut a word into scored pieces, with the probability of each."""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from workbench.tokenizer.models.vocabulary import Piece, Vocabulary

UNKNOWN = -1


class Edge(NamedTuple):
    """A piece that fits in the word, or a character without an entry (`UNKNOWN`)."""

    id: int
    start: int
    end: int
    score: float


@dataclass(frozen=True, eq=False)
class Lattice:
    """Every segmentation of a word, as paths. A path's weight is exp(alpha × its score)."""

    vocabulary: Vocabulary
    word: str
    ending: list[list[Edge]]  # the edges that end at each position, longest first
    alpha: float

    @property
    def edges(self) -> list[Edge]:
        return [edge for edges in self.ending for edge in edges]

    def best(self, count: int) -> list[tuple[list[Piece], float]]:
        """The highest-scoring segmentations with their scores."""
        return [(self.pieces(path), score) for path, score in self.best_paths(count)]

    def best_paths(self, count: int) -> list[tuple[list[Edge], float]]:
        # For each position: (cost, which edge, which path before it). Among equals the longest
        # last piece wins, as in SentencePiece and Hugging Face.
        paths: list[list[tuple[float, int, int]]] = [[(0.0, -1, -1)]]
        for edges in self.ending[1:]:
            extended = [
                (before[0] - edge.score, which, rank)
                for which, edge in enumerate(edges)
                for rank, before in enumerate(paths[edge.start])
            ]
            paths.append(heapq.nsmallest(count, extended))
        found = []
        for last, (cost, _, _) in enumerate(paths[-1]):
            path, at, rank = [], len(self.word), last
            while at:
                _, which, rank = paths[at][rank]
                path.append(self.ending[at][which])
                at = path[-1].start
            found.append((path[::-1], -cost))
        return found

    def best_after(self, total: float) -> list[Edge]:
        """The best path when scores are added to `total` and rounded to 32 bits."""
        totals, lasts = [total], []
        for edges in self.ending[1:]:
            sums = [rounded_to_32_bits(totals[edge.start] + edge.score) for edge in edges]
            totals.append(max(sums))
            lasts.append(edges[sums.index(totals[-1])])
        path = [lasts[-1]]
        while path[-1].start:
            path.append(lasts[path[-1].start - 1])
        return path[::-1]

    def probability(self, score: float) -> float:
        """The probability of a segmentation with this score, among all segmentations."""
        return math.exp(self.alpha * score - self._forward[-1])

    def edge_probability(self, edge: Edge) -> float:
        around = self._forward[edge.start] + self._backward[edge.end]
        return math.exp(around + self.alpha * edge.score - self._forward[-1])

    def cut_probabilities(self) -> list[float]:
        """The probability of a cut before each character but the first."""
        forward, backward = self._forward, self._backward
        return [math.exp(forward[k] + backward[k] - forward[-1]) for k in range(1, len(self.word))]

    def sample(self, random: Random) -> list[Piece]:
        """Forward filtering, backward sampling."""
        path, at, forward = [], len(self.word), self._forward
        while at:
            edges = self.ending[at]
            logs = [forward[edge.start] + self.alpha * edge.score - forward[at] for edge in edges]
            path += random.choices(edges, [math.exp(log) for log in logs])
            at = path[-1].start
        return self.pieces(path[::-1])

    @cached_property
    def _forward(self) -> list[float]:
        """The log of the summed weight of all paths up to each position."""
        sums = [0.0]
        for edges in self.ending[1:]:
            sums.append(_log_sum([sums[edge.start] + self.alpha * edge.score for edge in edges]))
        return sums

    @cached_property
    def _backward(self) -> list[float]:
        sums = [-math.inf] * len(self.word) + [0.0]
        for edge in reversed(self.edges):
            onward = self.alpha * edge.score + sums[edge.end]
            sums[edge.start] = _log_sum([sums[edge.start], onward])
        return sums

    def pieces(self, path: Iterable[Edge]) -> list[Piece]:
        """Unknown characters become bytes, or one unknown token for each run of them."""
        vocabulary = self.vocabulary
        pieces: list[Piece] = []
        after_unknown = False
        for edge in path:
            if edge.id != UNKNOWN:
                pieces.append(Piece(edge.id, edge.start, edge.end))
            elif after_unknown and not vocabulary.byte_fallback:
                pieces[-1] = pieces[-1]._replace(end=edge.end)
            else:
                pieces += vocabulary.fallback(self.word, edge.start)
            after_unknown = edge.id == UNKNOWN
        return pieces


def _log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(log - top) for log in logs))


def rounded_to_32_bits(score: float) -> float:
    return float(np.float32(score))
