"""From many texts to their words, and to the counts of the distinct ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from workbench.base.arrays import Flags, Ints, with_room
from workbench.base.threads import ordered_map
from workbench.text.chunks import Texts
from workbench.text.interner import Interner
from workbench.text.string_kernels import Translation, pack
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.normalize import normalize
from workbench.tokenizer.bulk.split import split
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import BYTE_SYMBOLS, SPACE_MARK


@dataclass(frozen=True, eq=False)
class Words:
    """Words in reading order, not yet respelled, each with the text that it came from."""

    strings: Strings
    owners: Ints
    added: Flags


def split_words(pipeline: Pipeline, texts: Texts) -> Words:
    segments, initial = _segments(pipeline, pack(texts.strings), texts.initial)
    ordinary = np.flatnonzero(~segments.added)
    strings = segments.strings.take(ordinary)
    for step in pipeline.normalizers:
        strings = normalize(step, strings, initial[ordinary])
    filled = strings.lengths > 0
    strings, sources = strings.take(filled), ordinary[filled]
    for splitter in pipeline.splitters:
        strings, owners = split(splitter, strings)
        sources = sources[owners]
    if segments.added.any():
        sources = np.concatenate([sources, np.flatnonzero(segments.added)])
        order = np.argsort(sources, kind="stable")
        strings = Strings.join([strings, segments.strings.take(segments.added)]).take(order)
        sources = sources[order]
    return Words(strings, segments.owners[sources], segments.added[sources])


def _segments(pipeline: Pipeline, texts: Strings, initial: Flags) -> tuple[Words, Flags]:
    """The texts cut around their added tokens, and which parts count as beginning a line."""
    needles = [token.text.encode() for token in pipeline.added]
    matches = [(start, -len(n)) for n in needles for start in texts.find(n)[1].tolist()]
    starts, ends = [], [0]
    for start, minus_length in sorted(matches):
        if start >= ends[-1]:
            starts.append(start)
            ends.append(start - minus_length)
    if not starts:
        return Words(texts, np.arange(len(texts)), np.zeros(len(texts), np.bool_)), initial
    bounds = np.unique(np.concatenate([texts.starts, texts.ends, starts, ends]))
    segments = Strings.between(texts.data, bounds)
    owners = np.searchsorted(texts.ends, segments.starts, "right")
    begins = initial[owners] | (segments.starts > texts.starts[owners])
    return Words(segments, owners, np.isin(segments.starts, starts)), begins


def respell(pipeline: Pipeline, words: Strings) -> Strings:
    return _respelling(pipeline.respell)(words) if pipeline.respell else words


@cache
def _respelling(kind: str) -> Translation:
    if kind == "bytes":
        return Translation(BYTE_SYMBOLS, by_byte=True)
    return Translation({ord(" "): SPACE_MARK})


class WordCounter:
    """Numbers and counts the distinct words of texts, in order of first appearance."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._interner = Interner()
        self._added = np.zeros(0, np.bool_)
        self._counts = np.zeros(0, np.int64)

    def add(self, texts: Texts) -> Iterator[tuple[slice, Ints, Ints]]:
        """For each batch: its rows, and its words' numbers and rows within the batch."""

        def work(rows: slice) -> tuple[slice, Words]:
            return rows, split_words(self._pipeline, texts.take(rows))

        for rows, words in ordered_map(work, texts.strings.batches()):
            numbers = self._interner.add(words.strings, words.added)
            self._added = with_room(self._added, len(self._interner))
            self._counts = with_room(self._counts, len(self._interner))
            self._added[numbers[words.added]] = True
            np.add.at(self._counts, numbers, texts.counts[rows][words.owners])
            yield rows, numbers, words.owners

    @property
    def words(self) -> Strings:
        """Not yet respelled."""
        return self._interner.strings

    @property
    def added(self) -> Flags:
        return self._added[: len(self._interner)]

    @property
    def counts(self) -> Ints:
        return self._counts[: len(self._interner)]
