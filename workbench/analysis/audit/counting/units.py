"""A corpus as its distinct units, chunks or whole lines, and each line as a row of those."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ids, Ints, batches, bounds_of, repeated, sum_by, with_room
from workbench.core.packed.chunk_kernels import held_out
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import character_places, code_points, count_members
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.properties import CODE_POINTS, members
from workbench.corpus.corpus import Corpus
from workbench.corpus.texts import in_running_text
from workbench.tokenizer.batch.chunker import Chunker

# By a code point without its last seven bits.
_UTF8_SIZES: Ints = np.searchsorted(
    [0, 0x80, 0x800, 0x10000], np.arange(0, CODE_POINTS, 0x80), "right"
)


@dataclass(frozen=True, eq=False)
class Units:
    """A table of counts has units but no lines."""

    texts: Texts  # counted over all lines
    held_counts: Ints  # the part of those counts that is in the one line in twenty
    of_line: Rows
    held_lines: Flags

    @classmethod
    def of(cls, corpus: Corpus, chunker: Chunker, progress: Progress) -> "Units":
        if not corpus.counts_table:
            return cls.of_lines(corpus.lines(), chunker, corpus.sizes.lines, progress)
        texts = in_running_text(corpus.chunks())
        return cls(texts, np.zeros_like(texts.counts), Rows.join([], []), np.zeros(0, np.bool_))

    @classmethod
    def of_lines(
        cls,
        batches: Iterable[Strings],
        chunker: Chunker,
        lines: int,
        progress: Progress,
    ) -> "Units":
        known, initial = Interner(), np.zeros(0, np.bool_)
        numbers, lengths, held, done = [], [], [np.zeros(0, np.bool_)], 0
        for batch in batches:
            progress.update("Reading the corpus", done / max(lines, 1))
            cut = chunker.cut(batch)
            found = known.add(cut.strings, cut.initial)
            initial = with_room(initial, len(known))
            initial[found] = cut.initial
            numbers.append(found.astype(np.int32))
            lengths.append(np.bincount(cut.line_of, minlength=len(batch)))
            held.append(held_out(batch))
            done += len(batch)
        of_line, held_lines, size = Rows.join(numbers, lengths), np.concatenate(held), len(known)
        counts = np.bincount(of_line.values, minlength=size)
        apart = np.bincount(of_line.values[repeated(held_lines, of_line.lengths)], minlength=size)
        return cls(Texts(known.strings, initial[:size], counts), apart, of_line, held_lines)

    def counts(self, held_only: bool) -> Ints:
        return self.held_counts if held_only else self.texts.counts

    @cached_property
    def held_characters(self) -> int:
        return int(count_members(self.texts.strings, members(r"\s\S")) @ self.held_counts)

    @cached_property
    def words(self) -> "WrittenWords":
        known, numbers, lengths = Interner(), [], []
        for rows in self.texts.strings.batches():
            text = Spelled.of(self.texts.strings.take(rows))
            numbers.append(known.add(text.words()))
            lengths.append(np.bincount(text.rows[text.begins_word], minlength=len(text.strings)))
        return WrittenWords(known.strings, Rows.join(numbers, lengths))

    @cached_property
    def words_by_line(self) -> Ints:
        words, of_line = self.words.of_unit.lengths, self.of_line
        found = np.zeros(len(of_line), np.int64)
        for rows in batches(of_line.bounds, 1 << 18):
            bounds = of_line.bounds[rows.start : rows.stop + 1]
            running = bounds_of(words[of_line.values[bounds[0] : bounds[-1]]])
            found[rows] = np.diff(running[bounds - bounds[0]])
        return found


class WrittenWords(NamedTuple):
    """What stands between white space."""

    types: Strings
    of_unit: Rows

    def counts(self, unit_counts: Ints) -> Ints:
        weights = repeated(unit_counts, self.of_unit.lengths)
        return sum_by(self.of_unit.values, weights, len(self.types))


@dataclass(frozen=True, eq=False)
class Spelled:
    """Some strings as one array of characters."""

    strings: Strings
    codes: Ids
    bounds: Ints

    @classmethod
    def of(cls, strings: Strings) -> "Spelled":
        return cls(strings, *code_points(strings))

    @cached_property
    def rows(self) -> Ints:
        return np.repeat(np.arange(len(self.strings)), np.diff(self.bounds))

    @cached_property
    def sizes(self) -> Ints:
        """In bytes."""
        return _UTF8_SIZES.take(self.codes >> 7)

    @cached_property
    def white(self) -> Flags:
        return members(r"\s")[self.codes]

    @cached_property
    def begins_row(self) -> Flags:
        return np.diff(self.rows, prepend=-1) > 0

    @cached_property
    def begins_word(self) -> Flags:
        return ~self.white & (np.roll(self.white, 1) | self.begins_row)

    @cached_property
    def word_numbers(self) -> Ints:
        """Of each character; white space has that of the word before it."""
        return np.cumsum(self.begins_word) - 1

    @cached_property
    def places(self) -> Ints:
        """The byte of the strings' data at which each character begins."""
        return character_places(self.strings, len(self.codes))

    def between(self, starts: Ints, ends: Ints) -> Strings:
        """Stretches of one or more characters, each inside one string."""
        last = ends - 1
        return Strings(self.strings.data, self.places[starts], self.places[last] + self.sizes[last])

    def words(self) -> Strings:
        last = ~self.white & np.roll(self.white | self.begins_row, -1)
        return self.between(np.flatnonzero(self.begins_word), np.flatnonzero(last) + 1)
