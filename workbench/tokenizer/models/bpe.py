"""Byte-pair encoding: apply the earliest merge that fits, leftmost first, until none does."""

import heapq
import math
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ids, Records
from workbench.core.validation import require
from workbench.tokenizer.models.base import (
    MERGE,
    NO_TIER,
    Candidate,
    Cutter,
    Dial,
    Model,
    Node,
    WordEncoder,
    WordExplanation,
    WordSampler,
)
from workbench.tokenizer.models.dropout import outcomes
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.patterns import compiled
from workbench.tokenizer.pre_tokenizers import PatternSplit

Ranker = Callable[[Piece, Piece], int | None]


@dataclass(frozen=True, eq=False)
class Bpe(Model):
    algorithm, label, explained_by = "bpe", "BPE", "trees"
    dial = Dial(
        "dropout", "Dropout", "p", 0.1, 1, "BPE-dropout passes over each merge with probability p."
    )
    by_merges = can_fall_back = True
    vocabulary: Vocabulary
    merges: Ids = field()
    ignore_merges: bool = False  # a word that is an entry is taken whole
    fuse_unknown: bool = False  # a run of unknown characters is one token
    tiers: Ids | None = None
    # As in subword-nmt, a pair is merged everywhere in the word before any other. This shows only
    # where a merge comes before one that makes its part.
    at_once: bool = False
    # Splits of a word's byte symbols, as Falcon's. They may cut inside a character, so the parts
    # are no words. No merge joins two parts.
    inner_splits: tuple[PatternSplit, ...] = ()

    @cached_property
    def priorities(self) -> Sequence[int]:
        return range(len(self.merges)) if self.tiers is None else self.tiers.tolist()

    @cached_property
    def _ranks(self) -> tuple[Sequence[int], Sequence[int]]:
        """The pairs in order, and their ranks. Filling a dict would stall the window."""
        pairs = self.merges[:, 0].astype(np.int64) << 32 | self.merges[:, 1]
        order = np.argsort(pairs, kind="stable")
        return array("q", pairs[order].tobytes()), array("q", order.tobytes())

    def rank_of(self, left: int, right: int) -> int | None:
        """Of a pair that is listed twice, the later."""
        (pairs, ranks), pair = self._ranks, left << 32 | right
        after = bisect_right(pairs, pair)
        return ranks[after - 1] if after and pairs[after - 1] == pair else None

    def ranker(self, word: str) -> Ranker:
        """Gives the rank of the merge, if any, that joins two neighbours in this word."""
        if not self.inner_splits:
            return lambda left, right: self.rank_of(left.id, right.id)
        owners = [number for number, part in enumerate(self.parts(word)) for _ in part]
        return lambda left, right: (
            self.rank_of(left.id, right.id) if owners[left.start] == owners[right.start] else None
        )

    @cached_property
    def results(self) -> list[int]:
        return list(self.merges[:, 2].tolist())

    def symbols(self, word: str) -> list[Piece]:
        """The pieces before any merge."""
        vocabulary, pieces, fusing = self.vocabulary, list[Piece](), False
        fuses = self.fuse_unknown and vocabulary.unknown and not vocabulary.byte_fallback
        for at in range(len(word)):
            known = vocabulary.findable.get(vocabulary.spell(word, at, at + 1))
            if known is not None:
                pieces.append(Piece(known, at, at + 1))
            elif fusing:
                pieces[-1] = pieces[-1]._replace(end=at + 1)
            else:
                pieces += vocabulary.fallback(word, at)
            fusing = bool(fuses) and known is None
        if vocabulary.separate_suffix:
            pieces.append(Piece(vocabulary.ids[vocabulary.suffix], len(word), len(word)))
        return pieces

    def tokenize(self, word: str) -> list[Piece]:
        return [node.piece for node in self.trace(word)]

    def batch_encoder(self) -> WordEncoder:
        from workbench.tokenizer.batch.bpe import BpeEncoder

        return BpeEncoder(self)

    @property
    def finds_any_entry(self) -> bool:
        return self.ignore_merges

    def merge_priority(self, left: int, right: int) -> int | None:
        rank = self.rank_of(left, right)
        return None if rank is None else self.priorities[rank]

    def explain(self, word: str, amount: float | None) -> WordExplanation:
        return WordExplanation(trees=self.trace(word))

    def sampler(self, amount: float | None, random: Random) -> Cutter:
        if not amount:
            return self.tokenize
        return lambda word: [node.piece for node in self.trace(word, amount, random)]

    def batch_sampler(self, amount: float | None) -> WordSampler:
        from workbench.tokenizer.batch.bpe import BpeSampler

        return BpeSampler(self, amount) if amount else super().batch_sampler(amount)

    def candidates(
        self, word: str, amount: float | None, best: int, budget: int
    ) -> tuple[list[Candidate], float]:
        found, unexplored = outcomes(self, word, amount or 0, best, budget)
        return [Candidate(pieces, p, math.log(p)) for pieces, p in found], unexplored

    def validate(self, byte_level: bool) -> None:
        """It needs no unknown token, since it can pass over what has no entry."""
        for split in self.inner_splits:
            compiled(split.expression, split.syntax)
            require(split.behavior != "Removed", "a split of its bytes drops some")
        require(self.tiers is None or (self.tiers >= 0).all(), "a merge has no turn")

    @classmethod
    def _arrays(cls, merges: Records | None, scores: Floats | None) -> dict[str, Any]:
        rows = np.zeros(0, MERGE) if merges is None else merges
        ids = np.stack([rows[side] for side in ("left", "right", "result")], axis=1)
        tiered = (rows["tier"] != NO_TIER).any()
        return {"merges": ids, "tiers": rows["tier"].copy() if tiered else None}

    def trace(self, word: str, dropout: float = 0, random: Random | None = None) -> list[Node]:
        """The tree of merges behind each piece.

        With dropout (Provilkov et al. 2019), each step passes over every candidate with that
        probability, applies the best that is left, and stops when none is.
        """
        whole = self.vocabulary.findable.get(word) if self.ignore_merges and not dropout else None
        built = self._merge(word, dropout, random)
        if whole is None or [node.piece.id for node in built] == [whole]:
            return built
        return [Node(Piece(whole, 0, len(word)))]

    def _merge(self, word: str, dropout: float, random: Random | None) -> list[Node]:
        priorities, ranker = self.priorities, self.ranker(word)
        nodes = dict(enumerate(map(Node, self.symbols(word))))
        following = list(range(1, len(nodes) + 1))
        preceding = list(range(-1, len(nodes)))

        def rank_at(at: int) -> int | None:
            if at not in nodes or following[at] not in nodes:
                return None
            return ranker(nodes[at].piece, nodes[following[at]].piece)

        def candidates(places: Iterable[int]) -> list[tuple[int, int, int]]:
            return [(priorities[r], at, r) for at in places if (r := rank_at(at)) is not None]

        queue, dropped = sorted(candidates(nodes)), []
        waiting, turn = list[tuple[int, int, int]](), -1
        while queue or waiting:
            if not (self.at_once and not dropout and queue and queue[0][0] == turn):
                while waiting:
                    heapq.heappush(queue, waiting.pop())
            turn, at, rank = candidate = heapq.heappop(queue)
            if rank_at(at) != rank:
                continue
            if random and random.random() < dropout:
                dropped.append(candidate)
                continue
            left, right = nodes[at], nodes.pop(following[at])
            merged = Piece(self.results[rank], left.piece.start, right.piece.end)
            nodes[at] = Node(merged, rank, (left, right))
            following[at] = following[following[at]]
            preceding[following[at]] = at
            waiting += dropped + candidates((preceding[at], at))
            dropped.clear()
        return list(nodes.values())


MODEL = Bpe
