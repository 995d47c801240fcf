"""Which characters each token covers, for many texts at once.

Tokens and characters are both measured in *width*: the bytes that reach the model, without spaces
and their marks. Running sums of the two then line up. A text in which they do not, as when a
normalizer composes characters, is placed by the tokenizer itself.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Flags, Ids, Ints, bounds_of, sum_by
from workbench.base.progress import Progress
from workbench.text.chunks import Texts
from workbench.text.string_kernels import code_points, pack
from workbench.text.strings import Strings
from workbench.text.unicode import CODE_POINTS
from workbench.tokenizer.bulk.encode import BulkEncoder, EncodedTexts
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.bulk.words import split_words
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Cutter, Tokenizer

BLANK = -1  # the start of a token that is only a space or a mark
_UNMEASURED = -1


@dataclass(frozen=True, eq=False)
class Passage:
    """Texts with their characters numbered straight through."""

    texts: Texts
    codes: Ids
    bounds: Ints

    @classmethod
    def of(cls, texts: Texts) -> "Passage":
        strings = pack(texts.strings)
        return cls(Texts(strings, texts.initial, texts.counts), *code_points(strings))

    def owners(self, places: Ints) -> Ints:
        return np.searchsorted(self.bounds, places, "right") - 1

    def between(self, starts: Ints, ends: Ints) -> Strings:
        return Strings(self.texts.strings.data, self._offsets[starts], self._offsets[ends])

    @cached_property
    def _offsets(self) -> Ints:
        data = self.texts.strings.data
        return np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))


class Spans(NamedTuple):
    """The ids of each text, and for each token the characters that it covers, less spaces."""

    ids: Rows
    starts: Ints
    ends: Ints


class Recut(NamedTuple):
    """Another cut, for the texts that hold any of some entries."""

    entries: Flags
    cutter: Cutter


class SpanFinder:
    def __init__(self, tokenizer: Tokenizer, recut: Recut | None = None) -> None:
        self._tokenizer, self._recut = tokenizer, recut
        self._encoder = BulkEncoder(tokenizer)
        self._token_widths = np.full(len(tokenizer.vocabulary), _UNMEASURED)
        self._character_widths = np.full(CODE_POINTS, _UNMEASURED, np.int32)

    def __call__(self, passage: Passage, progress: Progress) -> Spans:
        encoded = self._encoder.encode(passage.texts, Progress())
        progress.check()
        ids, by_word = encoded.ids(), Rows(self._measure_words(encoded), encoded.ids_of_word.bounds)
        widths = by_word.take(encoded.words_of_text.values).values
        character_widths = self._measure_characters(passage.codes)
        characters, tokens = bounds_of(character_widths), bounds_of(widths)
        holders = np.append(np.repeat(np.arange(len(passage.codes)), character_widths), 0)
        text_starts, token_starts = characters[passage.bounds], tokens[ids.bounds]
        first = tokens[:-1] + np.repeat((text_starts - token_starts)[:-1], ids.lengths)
        starts = np.where(widths > 0, holders.take(first, mode="clip"), BLANK)
        spans = Spans(ids, starts, holders.take(first + widths - 1, mode="clip") + 1)
        astray = np.diff(text_starts) != np.diff(token_starts)
        if self._recut:
            astray[ids.holding(self._recut.entries[ids.values])] = True
        if not astray.any():
            return spans
        rows = np.flatnonzero(astray)
        placed = self._place(passage, rows, progress)
        # Its own offsets include the space before a word.
        solid = (self._measure_tokens(placed.ids.values) > 0) & (placed.starts < placed.ends)
        later = np.clip(holders[characters[placed.starts]], placed.starts, placed.ends - 1)
        return _with_rows(spans, rows, placed._replace(starts=np.where(solid, later, BLANK)))

    def _place(self, passage: Passage, rows: Ints, progress: Progress) -> Spans:
        tokenizer, texts = self._tokenizer, passage.texts.take(rows)
        cutter = self._recut.cutter if self._recut else self._encoder.cutter_for(texts.strings)
        found, lengths = [], []
        for text, initial in zip(texts.strings, texts.initial.tolist(), strict=True):
            progress.check()
            tokens = tokenizer.place(text, initial=initial, cutter=cutter or tokenizer.model.cut)
            found += tokens
            lengths.append(len(tokens))
        ids, starts, ends = np.array(found, np.int64).reshape(-1, 3).T
        shifts = np.repeat(passage.bounds[rows], lengths)
        return Spans(Rows.join([ids], [np.array(lengths)]), starts + shifts, ends + shifts)

    def _measure_characters(self, codes: Ids) -> Ids:
        table = self._character_widths
        new = np.unique(codes[table[codes] == _UNMEASURED])
        if len(new):
            alone = Strings.of(map(chr, new.tolist()))
            texts = Texts(alone, np.zeros(len(new), np.bool_), np.ones(len(new), np.int64))
            words = split_words(self._tokenizer.pipeline, texts)
            widths = np.fromiter(map(_width, words.strings), np.int64)
            table[new] = sum_by(words.owners, widths, len(new))
        return table[codes]

    def _measure_tokens(self, ids: Ids) -> Ints:
        table, surface = self._token_widths, self._tokenizer.surface
        new = np.unique(ids[table[ids] == _UNMEASURED])
        table[new] = [_width(surface(token_id).text) for token_id in new.tolist()]
        return table[ids]

    def _measure_words(self, encoded: EncodedTexts) -> Ints:
        ids, unknown = encoded.ids_of_word, self._tokenizer.vocabulary.unknown_id
        widths, surface = self._measure_tokens(ids.values), self._tokenizer.surface
        for row in ids.holding(ids.values == unknown).tolist():
            pieces = [None if k == unknown else surface(k).text for k in ids[row]]
            filled = _fill_unknowns(encoded.words[row], pieces)
            widths[ids.bounds[row] : ids.bounds[row + 1]] = list(map(_width, filled))
        return widths


def _width(text: str) -> int:
    return len(text.replace(" ", "").replace(SPACE_MARK, "").encode(errors="surrogateescape"))


def _fill_unknowns(word: str, pieces: list[str | None]) -> list[str]:
    """An unknown token stands for all up to the next piece; before another, for one character."""
    word, filled, at = word.replace(" ", SPACE_MARK), [], 0
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if piece is not None:
            end = at + len(piece)
        elif following is None:
            end = at + 1
        else:
            end = word.find(following.replace(" ", SPACE_MARK), at + 1) if following else len(word)
        filled.append(word[at:end] if piece is None else piece)
        at = end
    return filled


def _with_rows(spans: Spans, rows: Ints, others: Spans) -> Spans:
    order = np.arange(len(spans.ids))
    order[rows] = len(order) + np.arange(len(rows))
    bounds = bounds_of(np.append(spans.ids.lengths, others.ids.lengths))
    tokens = Rows(np.arange(bounds[-1]), bounds).take(order)
    return Spans(
        Rows(np.append(spans.ids.values, others.ids.values)[tokens.values], tokens.bounds),
        np.append(spans.starts, others.starts)[tokens.values],
        np.append(spans.ends, others.ends)[tokens.values],
    )
