"""From many texts to their words, and to the counts of the distinct ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from workbench.core.arrays import Flags, Ints, with_room
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.string_kernels import Translation, pack
from workbench.core.packed.strings import Strings
from workbench.core.threads import ordered_map
from workbench.tokenizer.added import Finder
from workbench.tokenizer.batch.normalize import normalize
from workbench.tokenizer.batch.split import split
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import Metaspace
from workbench.tokenizer.spelling import BYTE_SYMBOLS, SPACE_MARK


@dataclass(frozen=True, eq=False)
class SplitWords:
    """Words in reading order, not yet respelled, each with the text that it came from."""

    strings: Strings
    owners: Ints
    added: Flags

    @property
    def ordinary(self) -> Strings:
        return self.strings.take(~self.added) if self.added.any() else self.strings

    @property
    def leading(self) -> Flags:
        """Which are the first of their text."""
        return np.diff(self.owners, prepend=-1) > 0

    def with_ordinary(self, strings: Strings, sources: Ints) -> "SplitWords":
        """Each new string stands in the place of the ordinary one that its source counts to."""
        if not self.added.any():
            return SplitWords(strings, self.owners[sources], np.zeros(len(sources), np.bool_))
        places = np.append(np.flatnonzero(~self.added)[sources], np.flatnonzero(self.added))
        order = np.argsort(places, kind="stable")
        strings = Strings.join([strings, self.strings.take(self.added)]).take(order)
        return SplitWords(strings, self.owners[places[order]], self.added[places[order]])


def split_words(pipeline: Pipeline, texts: Texts) -> SplitWords:
    if _needs_offsets(pipeline):
        return _split_one_by_one(pipeline, texts)
    finders, rows = pipeline.finders[True], np.arange(len(texts))
    whole = SplitWords(pack(texts.strings), rows, np.zeros(len(rows), bool))
    parts = _cut_out(finders.before, whole)
    # What follows an added token is normalized as a text of its own.
    strings, initial = parts.ordinary, (texts.initial[parts.owners] | ~parts.leading)[~parts.added]
    for step in pipeline.normalizers:
        strings = normalize(step, strings, initial)
    filled = np.flatnonzero(strings.lengths)
    parts = _cut_out(finders.after, parts.with_ordinary(strings.take(filled), filled))
    strings, first = parts.ordinary, (texts.initial[parts.owners] & parts.leading)[~parts.added]
    sources = np.arange(len(strings))
    for number, pre_tokenizer in enumerate(pipeline.pre_tokenizers):
        strings, owners = split(pre_tokenizer, strings, first[sources])
        sources = sources[owners] if number else owners
    return parts.with_ordinary(strings, sources)


def _needs_offsets(pipeline: Pipeline) -> bool:
    """Whether only the offsets can tell that a word still begins its line."""
    steps = (*pipeline.normalizers, *pipeline.pre_tokenizers)
    return any(isinstance(step, Metaspace) and step.prepend == "first" for step in steps[1:])


def _split_one_by_one(pipeline: Pipeline, texts: Texts) -> SplitWords:
    plain = replace(pipeline, respell="")
    found = list(map(plain.words, texts.strings, texts.initial.tolist()))
    return SplitWords(
        Strings.of(word.aligned.text for words in found for word in words),
        np.repeat(np.arange(len(found)), list(map(len, found))),
        np.array([word.added for words in found for word in words], np.bool_),
    )


def _cut_out(finder: Finder, parts: SplitWords) -> SplitWords:
    """Python cuts the few parts that may hold an added token."""
    if not finder:
        return parts
    strings = pack(parts.strings)
    cut = finder.suspects(strings) & ~parts.added
    if not cut.any():
        return parts
    rows, whole = np.flatnonzero(cut), np.flatnonzero(~cut)
    pieces = [
        (token.text if token else text[start:end], row, token is not None)
        for row, text in zip(rows.tolist(), strings.take(rows), strict=True)
        for start, end, token in finder.parts(text)
    ]
    sources = np.append(whole, [row for _, row, _ in pieces]).astype(np.int64)
    added = np.append(parts.added[whole], [flag for _, _, flag in pieces]).astype(np.bool_)
    strings = Strings.join([strings.take(whole), Strings.of(text for text, _, _ in pieces)])
    order = np.argsort(sources, kind="stable")
    return SplitWords(strings.take(order), parts.owners[sources[order]], added[order])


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

        def work(rows: slice) -> tuple[slice, SplitWords]:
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
