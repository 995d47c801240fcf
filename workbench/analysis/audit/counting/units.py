"""A corpus as its distinct units, chunks or whole lines. Its lines are streamed, and not held."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.analysis.audit.counting.sums import bounds_at, weighted_counts
from workbench.core.arrays import Bytes, Flags, Ids, Ints, bounds_of
from workbench.core.kernel import kernel, read_character
from workbench.core.packed.chunk_kernels import ChunkCounter, held_out
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import character_places, code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.core.unicode.properties import CODE_POINTS, members
from workbench.corpus.corpus import Corpus
from workbench.corpus.texts import in_running_text
from workbench.tokenizer.batch.chunker import Chunker

T = TypeVar("T")
SMALL_CORPUS_BYTES = 4 << 20
_BLOCKS_AT_ONCE = 4
# By a code point without its last seven bits.
_UTF8_SIZES: Ints = np.searchsorted(
    [0, 0x80, 0x800, 0x10000], np.arange(0, CODE_POINTS, 0x80), "right"
)


class LineSource(NamedTuple):
    read: Callable[[], Iterable[Strings]]
    total: int
    held: int  # the one line in twenty
    in_memory: bool = False

    @classmethod
    def of(cls, corpus: Corpus) -> "LineSource":
        sizes = corpus.sizes
        if corpus.counts_table:
            return cls(tuple, 0, 0)
        if sizes.bytes >= SMALL_CORPUS_BYTES:
            return cls(
                partial(corpus.lines, blocks=_BLOCKS_AT_ONCE), sizes.lines, sizes.held_out_lines
            )
        return cls.of_batches(list(corpus.lines()), sizes.lines)

    @classmethod
    def of_batches(cls, batches: list[Strings], total: int) -> "LineSource":
        return cls(batches.copy, total, sum(int(held_out(batch).sum()) for batch in batches), True)


class NumberedLines(NamedTuple):
    lines: Strings
    units: Rows  # of each line, by number
    held: Flags
    words: Ints  # how many each has


class UnknownUnit(Exception):
    """The stored chunks were cut under another version of Unicode."""


@dataclass(frozen=True, eq=False)
class Units:
    """A table of counts has units but no lines."""

    texts: Texts  # counted over all lines
    held_counts: Ints  # the part of those counts that is in the one line in twenty
    lines: LineSource
    chunker: Chunker

    @classmethod
    def stored(cls, corpus: Corpus) -> "Units":
        """The chunks that were counted when it was added."""
        counted = corpus.store.chunks()
        texts, held = counted.chunks, counted.held_out
        if corpus.counts_table:
            texts, held = in_running_text(texts), np.zeros_like(held)
        return cls(texts, held, LineSource.of(corpus), Chunker())

    @classmethod
    def counted(cls, lines: LineSource, chunker: Chunker, progress: Progress) -> "Units":
        def cut(batch: Strings) -> tuple[int, Texts, Flags]:
            units = chunker.cut(batch)
            texts = Texts(units.strings, units.initial, np.ones(len(units.strings), np.int64))
            return len(batch), texts, held_out(batch)[units.line_of]

        counter, done = ChunkCounter(), 0
        for size, texts, held in ordered_map(cut, lines.read()):
            progress.update("Reading the corpus", done / max(lines.total, 1))
            counter.add(texts, held)
            done += size
        found = counter.result()
        return cls(found.chunks, found.held_out, lines, chunker)

    def counts(self, held_only: bool) -> Ints:
        return self.held_counts if held_only else self.texts.counts

    @cached_property
    def held_characters(self) -> int:
        rows = np.flatnonzero(self.held_counts)
        sizes = np.diff(code_points(self.texts.strings.take(rows))[1])
        return int(sizes @ self.held_counts[rows])

    @cached_property
    def words(self) -> "WrittenWords":
        strings, known, numbers, lengths = self.texts.strings, Interner(), [], []
        for rows in strings.batches():
            words, counts = _written_words(strings.take(rows))
            numbers.append(known.add(words).astype(np.int32))
            lengths.append(counts)
        return WrittenWords(known.strings, Rows.join(numbers, lengths))

    def numbered_lines(self, work: Callable[[NumberedLines], T]) -> Iterator[T]:
        """The work on each batch of lines. Those of a small corpus are numbered only once."""
        if self.lines.in_memory:
            return map(work, self._numbered)
        known = self._known()
        return ordered_map(lambda lines: work(self._number(known, lines)), self.lines.read())

    @cached_property
    def _numbered(self) -> list[NumberedLines]:
        known = self._known()
        return [self._number(known, lines) for lines in self.lines.read()]

    def _known(self) -> Interner:
        known = Interner()
        known.make_room(self.texts.strings)
        known.add(self.texts.strings, self.texts.initial)
        if len(known) != len(self.texts):
            raise UnknownUnit
        return known

    def _number(self, known: Interner, lines: Strings) -> NumberedLines:
        cut = self.chunker.cut(lines)
        numbers = known.find(cut.strings, cut.initial)
        if numbers.min(initial=0) < 0:
            raise UnknownUnit
        bounds = cut.line_of.searchsorted(np.arange(len(lines) + 1))
        words = np.diff(bounds_at(self.words.of_unit, numbers)[bounds])
        return NumberedLines(lines, Rows(numbers, bounds), held_out(lines), words)


class WrittenWords(NamedTuple):
    """What stands between white space."""

    types: Strings
    of_unit: Rows

    def counts(self, unit_counts: Ints) -> Ints:
        return weighted_counts(self.of_unit, unit_counts, len(self.types))


def _written_words(texts: Strings) -> tuple[Strings, Ints]:
    """With how many each text has."""
    starts, ends = np.empty((2, int(texts.lengths.sum()) // 2 + len(texts)), np.int64)
    counts = np.zeros(len(texts), np.int64)
    size = _find_words(texts.data, texts.starts, texts.ends, members(r"\s"), starts, ends, counts)
    return Strings(texts.data, starts[:size], ends[:size]), counts


@kernel
def _find_words(
    data: Bytes, starts: Ints, ends: Ints, white: Flags, firsts: Ints, stops: Ints, counts: Ints
) -> int:
    size = 0
    for row in range(len(starts)):
        at, in_word = starts[row], False
        while at < ends[row]:
            code, after = read_character(data, at)
            if not white[code]:
                if not in_word:
                    firsts[size] = at
                    size += 1
                    counts[row] += 1
                stops[size - 1] = after
            at, in_word = after, not white[code]
    return size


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
        return members(r"\s").take(self.codes)

    @cached_property
    def begins_row(self) -> Flags:
        flags = np.zeros(len(self.codes) + 1, np.bool_)
        flags[self.bounds] = True
        return flags[:-1]

    @cached_property
    def begins_word(self) -> Flags:
        return ~self.white & (np.roll(self.white, 1) | self.begins_row)

    @cached_property
    def word_numbers(self) -> Ints:
        """Of each character; white space has that of the word before it."""
        return bounds_of(self.begins_word)[1:] - 1

    @cached_property
    def alphabet(self) -> tuple[Ints, Ids]:
        """The distinct code points in order, and each character's place among them."""
        places = np.zeros(self.codes.max(initial=0) + 1, np.int32)
        _mark(self.codes, places)
        codes = np.flatnonzero(places > 0)
        places[codes] = np.arange(len(codes))
        return codes, places.take(self.codes)

    @cached_property
    def places(self) -> Ints:
        """The byte of the strings' data at which each character begins."""
        return character_places(self.strings, len(self.codes))

    def between(self, starts: Ints, ends: Ints) -> Strings:
        """Stretches of one or more characters, each inside one string."""
        last = ends - 1
        return Strings(self.strings.data, self.places[starts], self.places[last] + self.sizes[last])


@kernel
def _mark(codes: Ids, present: Ids) -> None:
    for code in codes:
        present[code] = 1
