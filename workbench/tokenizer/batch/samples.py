"""Many lines, cut by chance. The reference is `Tokenizer.place` with `Sampler.line_cutter`."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from workbench.core.arrays import Flags, Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.aligned import normalize_aligned, split_aligned
from workbench.tokenizer.batch.encode import with_added
from workbench.tokenizer.batch.extents import ExtentFinder
from workbench.tokenizer.batch.places import PlacedLines, Placement, Placer
from workbench.tokenizer.batch.words import respell, split_words
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.models.vocabulary import Piece
from workbench.tokenizer.tokenizer import Tokenizer


class LineSampler:
    """`first` is the number of the first line in its text. Any thread may call it."""

    def __init__(self, tokenizer: Tokenizer, sampler: Sampler) -> None:
        self._tokenizer, self._sampler = tokenizer, sampler
        self._sample = tokenizer.model.batch_sampler(sampler.amount)

    def ids(self, lines: Strings, first: int) -> Rows:
        words = split_words(self._tokenizer.pipeline, Texts.of_lines(lines))
        ids = self._cut(words.strings, words.added, self._keys(words.owners, words.added, first))
        return Rows(ids.values, ids.bounds[words.owners.searchsorted(np.arange(len(lines) + 1))])

    def placed(self, lines: Strings, first: int) -> PlacedLines:
        pipeline, texts = self._tokenizer.pipeline, Texts.of_lines(lines)
        normalized = normalize_aligned(pipeline, texts)
        words = split_aligned(pipeline, normalized, texts.initial)
        keys = self._keys(words.owners, words.added, first)
        ids = self._cut(words.strings, words.added, keys)

        def cut_row(row: int, word: str) -> list[Piece]:
            return self._sampler.cut(word, keys.item(row))

        starts, ends = self._extents(words.strings, words.added, ids, cut_row)
        shifts = np.repeat(words.strings.starts, ids.lengths)
        placement = Placement(normalized, words, ids, starts + shifts, ends + shifts, len(lines))
        return placement.in_original()

    @cached_property
    def _extents(self) -> ExtentFinder:
        return ExtentFinder(self._tokenizer)

    def _keys(self, owners: Ints, added: Flags, first: int) -> Ints:
        before = bounds_of(~added)  # the ordinary words before each word
        line_starts = bounds_of(np.bincount(owners))
        return self._sampler.keys(owners + first, before[:-1] - before[line_starts][owners])

    def _cut(self, words: Strings, added: Flags, keys: Ints) -> Rows:
        distinct = Interner()
        numbers = distinct.add(words.take(~added))
        spelled = respell(self._tokenizer.pipeline, distinct.strings)
        ids = Rows(*self._sample(spelled, numbers, keys[~added]))
        return with_added(self._tokenizer.vocabulary, ids, words, added)


def line_placer(
    tokenizer: Tokenizer, sampler: Sampler | None
) -> Callable[[Strings, int], PlacedLines]:
    """For lines and the number of the first, whether or not they are sampled."""
    if sampler:
        return LineSampler(tokenizer, sampler).placed
    placer = Placer(tokenizer)
    return lambda lines, first: placer.lines(lines)
