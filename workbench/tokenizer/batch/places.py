"""The one way in which tokens are placed over many texts. The reference is `Tokenizer.place`."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ids, Ints
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.aligned import AlignedStrings, normalize_aligned, split_aligned
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.extents import ExtentFinder
from workbench.tokenizer.batch.words import respell
from workbench.tokenizer.models.base import Cutter
from workbench.tokenizer.tokenizer import Tokenizer


class PlacedLines(NamedTuple):
    """A start and an end for each id, in characters of its text."""

    ids: Rows
    starts: Ids
    ends: Ids


class Recut(NamedTuple):
    """Another cut, for the words that hold any of some entries."""

    entries: Flags
    cutter: Cutter


@dataclass(frozen=True, eq=False)
class Placement:
    """Texts at each stage. Token i covers the bytes `starts[i]` to `ends[i]` of the words."""

    normalized: AlignedStrings
    words: AlignedStrings  # side by side
    ids_of_word: Rows
    starts: Ints
    ends: Ints
    size: int  # the number of texts

    @cached_property
    def ids(self) -> Rows:
        """Of each text."""
        firsts = self.words.owners.searchsorted(np.arange(self.size + 1))
        return Rows(self.ids_of_word.values, self.ids_of_word.bounds[firsts])

    def in_original(self) -> PlacedLines:
        words, limits = self.words, np.repeat(self.words.strings.ends, self.ids_of_word.lengths)
        # A mark alone has an empty place, before the next character or after the word's last.
        starts, closing = words.starts[np.minimum(self.starts, limits - 1)], self.starts == limits
        starts[closing] = words.ends[limits[closing] - 1]
        ends = np.where(self.starts < self.ends, words.ends[self.ends - 1], starts)
        return PlacedLines(self.ids, starts, ends)


class Placer:
    """Any thread may call it."""

    def __init__(self, tokenizer: Tokenizer, recut: Recut | None = None) -> None:
        self.tokenizer, self._recut = tokenizer, recut
        self.encoder = BatchEncoder(tokenizer)
        self._extents = ExtentFinder(tokenizer, recut.cutter if recut else None)

    def __call__(self, texts: Texts) -> Placement:
        pipeline = self.tokenizer.line_pipeline
        normalized = normalize_aligned(pipeline, texts)
        words, distinct = split_aligned(pipeline, normalized, texts.initial), Interner()
        numbers = distinct.add(words.strings, words.added)
        added = np.zeros(len(distinct), np.bool_)
        added[numbers] = words.added
        ids = self._cut(distinct.strings, added)
        starts, ends = self._extents(distinct.strings, added, ids)
        tokens = Rows(np.arange(len(ids.values)), ids.bounds).take(numbers)
        shifts = np.repeat(words.strings.starts, tokens.lengths)
        return Placement(
            normalized,
            words,
            Rows(ids.values[tokens.values], tokens.bounds),
            starts[tokens.values] + shifts,
            ends[tokens.values] + shifts,
            len(texts),
        )

    def lines(self, lines: Strings) -> PlacedLines:
        return self(Texts.of_lines(lines)).in_original()

    def _cut(self, words: Strings, added: Flags) -> Rows:
        ids = self.encoder.encode_words(words, added, Progress())
        if self._recut is None:
            return ids
        rows = ids.holding(self._recut.entries[ids.values])
        rows = rows[~added[rows]]
        cuts = list(map(self._recut.cutter, respell(self.tokenizer.pipeline, words.take(rows))))
        values = np.array([piece.id for pieces in cuts for piece in pieces], np.int32)
        both = Rows.join([ids.values, values], [ids.lengths, np.fromiter(map(len, cuts), np.int64)])
        order = np.arange(len(words))
        order[rows] = len(words) + np.arange(len(rows))
        return both.take(order)
