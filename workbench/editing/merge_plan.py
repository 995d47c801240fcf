"""Changes to a BPE's merges that can be tried out without building the model again."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from workbench.core.progress import Progress, cancellable
from workbench.editing.draft import Addition, Draft, Pair
from workbench.editing.removing import remove_merges
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import is_reserved, joined, symbols_of

Turn = Fraction | int  # a merge of the model has a whole one, and others can go between those


class MergePlan:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self.vocabulary = tokenizer, tokenizer.vocabulary
        self.placed: dict[Pair, Turn] = {}  # new merges, and old ones that now come earlier
        self.barred: dict[Pair, None] = {}
        tiers = tokenizer.model.tiers
        self._last = len(tokenizer.model.merges) if tiers is None else int(tiers.max(initial=0))

    def old_turn(self, pair: Pair) -> int | None:
        ids = self.vocabulary.findable
        return self.tokenizer.model.merge_priority(ids.get(pair[0], -1), ids.get(pair[1], -1))

    def turn(self, pair: Pair) -> Turn | None:
        if pair in self.barred:
            return None
        return self.placed[pair] if pair in self.placed else self.old_turn(pair)

    def made(self, pair: Pair) -> str:
        return joined(self.vocabulary, *pair)

    def allows(self, pair: Pair) -> bool:
        return pair not in self.barred and not is_reserved(self.tokenizer, self.made(pair))

    def append(self, pair: Pair) -> None:
        self._last += 1
        self.placed[pair] = self._last

    def insert(self, pair: Pair, before: Turn) -> None:
        """Just before that turn, and after all others that come before it."""
        earlier = (turn for turn in self.placed.values() if turn < before)
        self.placed[pair] = Fraction(before + max([math.ceil(before) - 1, *earlier]), 2)

    def merging(self, pieces: list[str]) -> Iterator[int]:
        """Merges the pieces in place, as `Bpe.tokenize` will. First it tells where."""
        turns = list(map(self.turn, pairwise(pieces)))
        while waiting := [(turn, at) for at, turn in enumerate(turns) if turn is not None]:
            yield (at := min(waiting)[1])
            pieces[at : at + 2] = [self.made((pieces[at], pieces[at + 1]))]
            first = max(at - 1, 0)
            turns[first : at + 2] = map(self.turn, pairwise(pieces[first : at + 2]))

    def cut(self, token: str) -> list[str]:
        """Of a stretch of a word."""
        pieces = symbols_of(self.vocabulary, token)
        for _ in self.merging(pieces):
            pass
        return pieces

    def inside_character(self, pair: Pair) -> bool:
        first = self.tokenizer.word_surface(pair[1]).data[:1]
        return self.tokenizer.decoder.byte_level and b"\x80" <= first < b"\xc0"

    def rescues(self, tokens: Iterable[str]) -> Iterator[Pair]:
        """For each entry that the plan leaves in two pieces, the merge that would make it again."""
        unchanged = MergePlan(self.tokenizer)
        for token in cancellable(sorted(tokens, key=len)):
            pieces = self.cut(token)
            if len(pieces) != 2 or unchanged.cut(token) != [token]:
                continue
            if self.allows(pair := (pieces[0], pieces[1])):
                yield pair

    def applied(self, draft: Draft, wanted: Sequence[str], progress: Progress) -> Draft:
        """New entries that are not `wanted` are parts of those."""
        placed = {pair: turn for pair, turn in self.placed.items() if pair not in self.barred}
        order = sorted(placed, key=placed.__getitem__)
        additions = [
            Addition(self.made(pair), "cut" if self.made(pair) in wanted else "part", pair)
            for pair in order
        ]
        # As floats, in the same order among themselves and among the old merges.
        steps = len(order) + 1
        turns = [math.floor(placed[pair]) + (k + 1) / steps for k, pair in enumerate(order)]
        grown = draft.extended(additions).with_last_merges_at(turns)
        ids, merges = grown.vocabulary.findable, grown.tokenizer.model.merges.astype(np.int64)
        gone = [ids[a] << 32 | ids[b] for a, b in self.barred if self.old_turn((a, b)) is not None]
        if not gone:
            return grown
        knocked = np.isin(merges[:, 0] << 32 | merges[:, 1], gone)
        return remove_merges(grown, {}, knocked, True, progress)
