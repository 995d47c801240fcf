"""Byte-pair encoding: apply the earliest merge that fits, leftmost first, until none does."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from workbench.base.arrays import Ids
from workbench.tokenizer.models.vocabulary import Model, Piece
from workbench.tokenizer.splitters import PatternSplit

Ranker = Callable[[Piece, Piece], int | None]


class Node(NamedTuple):
    """A piece, and the merge that made it from two others (none for a starting symbol)."""

    piece: Piece
    rank: int = -1
    parts: "tuple[Node, ...]" = ()


@dataclass(frozen=True, eq=False)
class Bpe(Model):
    algorithm = "bpe"
    merges: Ids  # a row for each merge: the ids of left, right and result
    ignore_merges: bool = False  # a word that is an entry is taken whole
    fuse_unknown: bool = False  # a run of unknown characters is one token
    # By merge, where SentencePiece scores several alike; of those, the leftmost goes first.
    tiers: Ids | None = None
    # As in subword-nmt, a pair is merged everywhere in the word before any other. This shows only
    # where a merge comes before one that makes its part.
    at_once: bool = False
    # Splits of a word's byte symbols, as Falcon's. They may cut inside a character, so the parts
    # are no words. No merge joins two parts.
    inner_splits: tuple[PatternSplit, ...] = ()

    @property
    def options(self) -> dict[str, Any]:
        splits = [asdict(split) for split in self.inner_splits]
        return super().options | {"tiered": self.tiers is not None, "inner_splits": splits}

    @cached_property
    def priorities(self) -> Sequence[int]:
        return range(len(self.merges)) if self.tiers is None else self.tiers.tolist()

    @cached_property
    def _ranks(self) -> dict[int, int]:
        pairs = (self.merges[:, 0].astype(np.int64) << 32 | self.merges[:, 1]).tolist()
        # Unlike `dict(zip(…))`, a comprehension lets other threads have the GIL meanwhile.
        return {pair: rank for rank, pair in enumerate(pairs)}

    def rank_of(self, left: int, right: int) -> int | None:
        return self._ranks.get(left << 32 | right)

    def parts(self, word: str) -> list[str]:
        """What the inner splits cut a word into."""
        parts = [word]
        for split in self.inner_splits:
            parts = [part[start:end] for part in parts for start, end in split.spans(part)]
        return parts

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

    def cut(self, word: str) -> list[Piece]:
        return [node.piece for node in self.trace(word)]

    def sample(self, word: str, dropout: float, random: Random) -> list[Piece]:
        return [node.piece for node in self.trace(word, dropout, random)]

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
