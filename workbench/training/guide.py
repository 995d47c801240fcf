"""Guided training: where gold boundaries fall in the training words, as the model sees those.

A gold word goes through the run's pipeline, and is then sought in each training word: whole, but
whatever its capitals and the punctuation around it. The model sees words without their context, so
if the split breaks up a gold word, each part guides wherever it stands. All other words are cut by
a segmenter that is learned from the gold words, and by the guide's affixes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain

import numpy as np
import regex

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import Guide, KnownCuts, caseless, known_cuts
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.batch.words import split_words
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import DIGITS, LETTERS
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.training.guiding.affixes import AffixRule
from workbench.training.guiding.segmenter import (
    LETTER_RUN,
    Example,
    Segmenter,
    examples_in,
    weight_of,
)

# In these no space shows where a word ends, so a gold word is found inside any run of letters.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# A gold word begins and ends only where one of these does.
_UNIT = regex.compile(rf"(?sV1)[[{LETTERS}]--[{_UNSPACED}]]+|[{DIGITS}]+|.")
_LEADS = ("", " ", SPACE_MARK)
_BATCH_BYTES = 1 << 15


class GoldCuts:
    """Where a guide cuts the words that a pipeline makes."""

    def __init__(self, guide: Guide, pipeline: Pipeline, progress: Progress) -> None:
        self._guide, self._bytes = guide, pipeline.respell == "bytes"
        self._known: dict[str, KnownCuts] = {}
        self._lengths: dict[str, set[int]] = {}  # of the gold words, by their first unit
        self._listed = 0  # how many of the words last given to `find` hold a gold word
        placed = [(row, known_cuts(row)) for row in guide.analyses]
        rows = [(row, known) for row, known in placed if known]
        self._left_out = len(placed) - len(rows)
        if not guide.affixes and not any(known.cuts for _, known in rows):
            raise WorkbenchError(
                f"“{guide.name}” cannot guide training: none of its words is cut into morphemes "
                "that spell it. Use a gold set with surface forms, as in un|kind."
            )
        pipeline, examples = replace(pipeline, respell=""), list[Example]()
        for row, text, known in _as_seen(pipeline, rows, progress):
            if known.cuts or guide.generalises:
                self._note(caseless(text), known)
            if guide.generalises:
                examples += examples_in(text, known, weight_of(row.word, guide))
        self._segmenter = Segmenter(examples, progress) if examples else None
        normalize = partial(_normalized, pipeline)
        self._affixes = AffixRule(guide.affixes, examples, normalize) if guide.affixes else None

    def find(self, words: Strings, progress: Progress) -> Rows:
        """For each word, not yet respelled: its boundaries, counted in starting symbols."""
        values, lengths, self._listed = [], [], 0
        for rows in words.batches(_BATCH_BYTES):
            progress.update("Cutting words as the guide does", rows.start / len(words))
            found = self._in_words(words.take(rows).tolist())
            values.append(np.fromiter(chain.from_iterable(found), np.int64))
            lengths.append(np.fromiter(map(len, found), np.int64, len(found)))
        return Rows.join(values, lengths)

    def notes(self, found: Rows) -> list[str]:
        guide, reached = self._guide, int(np.count_nonzero(found.lengths))
        note = (
            f"It was guided by “{guide.name}”, which has boundaries for {reached:,} of the "
            f"{counted(len(found), 'distinct training word')}."
        )
        if not reached:
            note = f"The guide “{guide.name}” changed nothing: no word that it cuts is in the text."
        elif self._segmenter:
            note += f" Its rows cover {self._listed:,} of them, and the other cuts were learned."
        notes = [note]
        if self._left_out:
            notes.append(
                f"The guide has {counted(self._left_out, 'row')} whose morphemes do not spell the "
                "word or either of its ends, which took no part."
            )
        return notes

    def _note(self, word: str, known: KnownCuts) -> None:
        """A word that is listed twice is cut wherever either row cuts it."""
        if before := self._known.get(word):
            unsure = set(before.unsure).intersection(known.unsure)
            known = KnownCuts(sorted({*before.cuts, *known.cuts}), sorted(unsure))
        self._known[word] = known
        self._lengths.setdefault(_UNIT.findall(word)[0], set()).add(len(word))

    def _in_words(self, words: list[str]) -> list[list[int]]:
        texts, found = list(map(caseless, words)), []
        for word, text, guessed in zip(words, texts, self._guesses(texts), strict=True):
            cuts, settled = self._gold_in(text)
            self._listed += bool(settled)
            cuts.update(at for at in guessed if at not in settled)
            if self._bytes and cuts and not word.isascii():
                sizes = _edges([character.encode() for character in word])
                cuts = {sizes[at - 1] for at in cuts}
            found.append(sorted(cuts))
        return found

    def _guesses(self, texts: list[str]) -> list[list[int]]:
        """The cuts of the segmenter and of the affixes, in each run of letters."""
        guesses: list[list[int]] = [[] for _ in texts]
        cutters: list[Segmenter | AffixRule | None] = [self._segmenter, self._affixes]
        if not any(cutters):
            return guesses
        runs = [
            (guess, run)
            for guess, text in zip(guesses, texts, strict=True)
            for run in LETTER_RUN.finditer(text, concurrent=False)
        ]
        letters = [run[0] for _, run in runs]
        for cutter in filter(None, cutters):
            for (guess, run), cuts in zip(runs, cutter.cut(letters), strict=True):
                guess += [run.start() + at for at in cuts]
        return guesses

    def _gold_in(self, text: str) -> tuple[set[int], set[int]]:
        """The boundaries of the gold words in it, and all the places that they speak for."""
        cuts, settled, start = set[int](), set[int](), 0
        units = _UNIT.findall(text, concurrent=False)
        edges = set(_edges(units))
        for unit in units:
            for length in self._lengths.get(unit, ()):
                end = start + length
                if end in edges and (known := self._known.get(text[start:end])):
                    cuts.update(start + at for at in known.cuts)
                    settled.update(start + at for at in range(1, length) if at not in known.unsure)
            start += len(unit)
        return cuts, settled


def positions(cuts: Rows, bounds: Ints) -> Ints:
    """The boundaries' places among the symbols of all words, which begin at `bounds`."""
    places: Ints = np.repeat(bounds[:-1], cuts.lengths) + cuts.values
    return places


def _edges(parts: Sequence[str] | Sequence[bytes]) -> list[int]:
    return list(accumulate(map(len, parts)))


def _as_seen(
    pipeline: Pipeline, rows: Sequence[tuple[Analysis, KnownCuts]], progress: Progress
) -> Iterator[tuple[Analysis, str, KnownCuts]]:
    """Most words come through unchanged, which the kernels can tell. The others are traced."""
    strings = Strings.of(" " + row.word for row, _ in rows)
    texts = Texts(strings, np.zeros(len(rows), np.bool_), np.ones(len(rows), np.int64))
    for batch in strings.batches(_BATCH_BYTES):
        progress.update("Reading the guide", batch.start / len(rows))
        words = split_words(pipeline, texts.take(batch))
        last = dict(zip(words.owners.tolist(), words.strings, strict=True))
        for at, (row, known) in enumerate(rows[batch]):
            if last.get(at) in [lead + row.word for lead in _LEADS]:
                yield row, row.word, known
            else:
                yield from ((row, *part) for part in _traced(pipeline, row.word, known))


def _traced(pipeline: Pipeline, word: str, known: KnownCuts) -> Iterator[tuple[str, KnownCuts]]:
    for part, added in pipeline.words(" " + word, initial=False):
        # What came from the space before it, or from nothing, is no part of the word.
        first = next((at for at, end in enumerate(part.ends) if end > 1), len(part.text))
        inside = (
            [
                at - first
                for at in range(first + 1, len(part.text))
                if any(part.ends[at - 1] <= place + 1 <= part.starts[at] for place in places)
            ]
            for places in known
        )
        if part.text[first:] and not added:
            yield part.text[first:], KnownCuts(*inside)


def _normalized(pipeline: Pipeline, letters: str) -> str:
    return "".join(text for text, _ in _traced(pipeline, letters, KnownCuts([])))
