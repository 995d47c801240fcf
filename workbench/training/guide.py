"""Guided training: where gold boundaries fall in the training words, as the model sees those.

A gold word goes through the run's pipeline, and is then sought in each training word: whole, but
whatever its capitals and the punctuation around it. The model sees words without their context, so
if the split breaks up a gold word, each part guides wherever it stands.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np
import regex

from workbench.core.arrays import Ints, bounds_of
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import Guide, boundaries, caseless
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.batch.words import split_words
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import DIGITS, LETTERS
from workbench.tokenizer.spelling import SPACE_MARK

# In these no space shows where a word ends, so a gold word is found inside any run of letters.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A gold word begins and ends only where one of these does.
_UNIT = regex.compile(rf"(?sV1)[[{LETTERS}]--[{_UNSPACED}]]+|[{DIGITS}]+|.")
_LEADS = ("", " ", SPACE_MARK)
_BATCH_BYTES = 1 << 15


class GoldCuts:
    """A guide's words as a pipeline leaves them, each with its boundaries."""

    def __init__(self, guide: Guide, pipeline: Pipeline, progress: Progress) -> None:
        self._name, self._bytes = guide.name, pipeline.respell == "bytes"
        self._cuts: dict[str, set[int]] = {}
        self._lengths: dict[str, set[int]] = {}  # of the gold words, by their first unit
        placed = [(row, boundaries(row)) for row in guide.analyses]
        self._left_out = sum(cuts is None for _, cuts in placed)
        rows = [(row, cuts) for row, cuts in placed if cuts]
        if not rows:
            raise WorkbenchError(
                f"“{guide.name}” cannot guide training: none of its words is cut into morphemes "
                "that spell it. Use a gold set with surface forms, as in un|kind."
            )
        for text, cuts in _as_seen(replace(pipeline, respell=""), rows, progress):
            key = caseless(text)
            self._cuts.setdefault(key, set()).update(cuts)
            self._lengths.setdefault(_UNIT.findall(key)[0], set()).add(len(key))

    def find(self, words: Strings, progress: Progress) -> Rows:
        """For each word, not yet respelled: its boundaries, counted in starting symbols."""
        found: list[list[int]] = []
        for rows in words.batches(_BATCH_BYTES):
            progress.update("Finding the guide's words", rows.start / len(words))
            found += map(self._in_word, words.take(rows))
        lengths = np.fromiter(map(len, found), np.int64, len(found))
        return Rows(np.fromiter(chain.from_iterable(found), np.int64), bounds_of(lengths))

    def notes(self, found: Rows) -> list[str]:
        reached = int(np.count_nonzero(found.lengths))
        notes = [
            f"It was guided by “{self._name}”, which has boundaries for {reached:,} of the "
            f"{counted(len(found), 'distinct training word')}."
            if reached
            else f"The guide “{self._name}” changed nothing: no word that it cuts is in the text."
        ]
        if self._left_out:
            notes.append(
                f"The guide has {counted(self._left_out, 'row')} whose morphemes do not spell the "
                "word, which took no part."
            )
        return notes

    def _in_word(self, word: str) -> list[int]:
        text, cuts, start = caseless(word), set[int](), 0
        units = _UNIT.findall(text, concurrent=False)
        edges = set(_edges(units))
        for unit in units:
            for length in self._lengths.get(unit, ()):
                if start + length in edges:
                    cuts.update(
                        start + at for at in self._cuts.get(text[start : start + length], ())
                    )
            start += len(unit)
        if not (self._bytes and cuts) or word.isascii():
            return sorted(cuts)
        sizes = _edges([character.encode() for character in word])
        return [sizes[at - 1] for at in sorted(cuts)]


def positions(cuts: Rows, bounds: Ints) -> Ints:
    """The boundaries' places among the symbols of all words, which begin at `bounds`."""
    places: Ints = np.repeat(bounds[:-1], cuts.lengths) + cuts.values
    return places


def _edges(parts: Sequence[str] | Sequence[bytes]) -> list[int]:
    return list(accumulate(map(len, parts)))


def _as_seen(
    pipeline: Pipeline, rows: Sequence[tuple[Analysis, list[int]]], progress: Progress
) -> Iterator[tuple[str, list[int]]]:
    """Most words come through unchanged, which the kernels can tell. The others are traced."""
    strings = Strings.of(" " + row.word for row, _ in rows)
    texts = Texts(strings, np.zeros(len(rows), np.bool_), np.ones(len(rows), np.int64))
    for batch in strings.batches(_BATCH_BYTES):
        progress.update("Reading the guide", batch.start / len(rows))
        words = split_words(pipeline, texts.take(batch))
        last = dict(zip(words.owners.tolist(), words.strings, strict=True))
        for at, (row, cuts) in enumerate(rows[batch]):
            if last.get(at) in [lead + row.word for lead in _LEADS]:
                yield row.word, cuts
            else:
                yield from _traced(pipeline, row.word, cuts)


def _traced(pipeline: Pipeline, word: str, cuts: list[int]) -> Iterator[tuple[str, list[int]]]:
    for part, added in pipeline.words(" " + word, initial=False):
        # What came from the space before it, or from nothing, is no part of the word.
        first = next((at for at, end in enumerate(part.ends) if end > 1), len(part.text))
        inside = [
            at - first
            for at in range(first + 1, len(part.text))
            if any(part.ends[at - 1] <= cut + 1 <= part.starts[at] for cut in cuts)
        ]
        if inside and not added:
            yield part.text[first:], inside
