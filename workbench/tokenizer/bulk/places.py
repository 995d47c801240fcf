"""The tokens of many lines, with their places in them. The twin is `Tokenizer.place`.

Most words are spelled out by their tokens, whose lengths then give their places. The model's own
cut serves for the others, such as those with several unknown tokens.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.base.arrays import Flags, Ints, bounds_of
from workbench.base.progress import Progress, current_progress
from workbench.text.interner import Interner
from workbench.text.strings import Strings
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.bulk.aligned import aligned_words
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.bulk.surfaces import surfaces
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class PlacedLines:
    """A start and an end for each id, in characters of its line."""

    ids: Rows
    starts: NDArray[Any]
    ends: NDArray[Any]

    def take(self, lines: Ints) -> "PlacedLines":
        kept = Rows(np.arange(len(self.starts)), self.ids.bounds).take(lines)
        ids = Rows(self.ids.values[kept.values], kept.bounds)
        return PlacedLines(ids, self.starts[kept.values], self.ends[kept.values])


class Placer:
    """`pipeline` is the tokenizer's own, or that for offsets. Any thread may call it."""

    def __init__(self, tokenizer: Tokenizer, pipeline: Pipeline) -> None:
        self._twin = replace(tokenizer, pipeline=pipeline)
        self._encoder, model = BulkEncoder(tokenizer), tokenizer.model
        # SentencePiece sums its scores over a whole line, so the line is its word.
        self._by_line = isinstance(model, Unigram) and model.sums_lines
        self._pipeline = replace(pipeline, splitters=()) if self._by_line else pipeline
        spelled = replace(tokenizer, decoder=Decoder(byte_level=pipeline.respell == "bytes"))
        self._sizes = surfaces(spelled).data.lengths
        vocabulary = tokenizer.vocabulary
        self._unmarked = (
            vocabulary.boundary == "none"
            and vocabulary.unknown is not None
            and not vocabulary.byte_fallback
        )
        self._sizeless = np.arange(len(vocabulary)) == vocabulary.unknown_id
        self._sizeless[[vocabulary.ids[text] for text in tokenizer.added]] = True

    def __call__(self, lines: Strings) -> PlacedLines:
        followed, placed = self._in_bulk(lines)
        if followed.all():
            return placed
        others = lines.take(~followed)
        cutter = self._encoder.cutter_for(others)
        found = [self._twin.place(line, cutter=cutter) for line in _checked(others)]
        flat = [number for tokens in found for token in tokens for number in token]
        ids, starts, ends = np.array(flat, np.int32).reshape(-1, 3).T
        lengths = [placed.ids.lengths, np.array(list(map(len, found)), np.int64)]
        both = PlacedLines(
            Rows.join([placed.ids.values, ids], lengths),
            np.append(placed.starts, starts),
            np.append(placed.ends, ends),
        )
        return both.take(
            np.where(followed, np.arange(len(lines)), len(lines) + np.cumsum(~followed) - 1)
        )

    def _in_bulk(self, lines: Strings) -> tuple[Flags, PlacedLines]:
        """Which lines it could follow. The rows of the others mean nothing."""
        rows, words = aligned_words(self._pipeline, lines)
        distinct = Interner()
        numbers = distinct.add(words.strings)
        spelled_out, cuts = self._cut(distinct.strings)
        followed = np.zeros(len(lines), np.bool_)
        followed[rows] = True
        if self._by_line:
            followed[words.lines[~spelled_out[numbers]]] = False
        tokens = cuts.take(numbers)
        shifts, limits = (
            np.repeat(at, tokens.ids.lengths) for at in (words.strings.starts, words.strings.ends)
        )
        first, last = tokens.starts + shifts, tokens.ends + shifts - 1
        # A mark alone has an empty place, before the next character or after the word's last.
        starts = words.starts[np.minimum(first, limits - 1)]
        starts[first == limits] = words.ends[limits[first == limits] - 1]
        ends = np.where(first <= last, words.ends[last], starts)
        bounds = tokens.ids.bounds[words.lines.searchsorted(np.arange(len(lines) + 1))]
        return followed, PlacedLines(Rows(tokens.ids.values, bounds), starts, ends)

    def _cut(self, words: Strings) -> tuple[Flags, PlacedLines]:
        """Which words their tokens spell out, and the tokens' places in bytes of the word."""
        ids = self._encoder.encode_words(words, np.zeros(len(words), np.bool_), Progress())
        sizes, sizeless = self._sizes[ids.values], self._sizeless[ids.values]
        unmeasured = np.diff(bounds_of(sizeless)[ids.bounds])
        rest = words.lengths - np.diff(bounds_of(sizes)[ids.bounds])
        # One token of unknown length takes the rest, unless a mark could be mistaken for text.
        filled = (unmeasured == 1) & ((ids.lengths == 1) | self._unmarked)
        sizes[sizeless & np.repeat(filled, ids.lengths)] += rest[filled]
        spelled_out, reach = filled | (unmeasured == 0) & (rest == 0), bounds_of(sizes)
        ends = (reach[1:] - np.repeat(reach[ids.bounds[:-1]], ids.lengths)).astype(np.int32)
        starts = ends - sizes.astype(np.int32)
        for row in _checked(np.flatnonzero(~spelled_out & (ids.lengths > 0)).tolist()):
            own = slice(ids.bounds[row], ids.bounds[row + 1])
            starts[own], ends[own] = (0, 0) if self._by_line else self._traced(words[row])
        return spelled_out, PlacedLines(ids, starts, ends)

    def _traced(self, word: str) -> tuple[list[int], list[int]]:
        spelled = self._pipeline.spell(Aligned.of(word)).text
        by_byte = self._pipeline.respell == "bytes"
        places = [0, *accumulate(1 if by_byte else len(c.encode()) for c in spelled)]
        pieces = self._twin.model.cut(spelled)
        return [places[piece.start] for piece in pieces], [places[piece.end] for piece in pieces]


def _checked(items: Iterable[T]) -> Iterator[T]:
    """Each is slow enough to look for a cancellation first."""
    progress = current_progress()
    for item in items:
        progress.check()
        yield item
