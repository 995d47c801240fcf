"""Encoding many texts: each distinct word is cut once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.arrays import Flags, Ids, Ints, bounds_of, sum_by
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.text.chunks import Texts
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.bpe import BpeEncoder
from workbench.tokenizer.bulk.grams import GramEncoder
from workbench.tokenizer.bulk.unigram import UnigramEncoder
from workbench.tokenizer.bulk.wordpiece import WordPieceEncoder
from workbench.tokenizer.bulk.words import WordCounter, respell
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.grams import Ngrams, WholeWords
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model, Piece
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Cutter, Tokenizer

WordEncoder = Callable[[Strings], tuple[Ids, Ints]]
_ENCODERS: dict[type[Model], Callable[[Any], WordEncoder]] = {
    Bpe: BpeEncoder,
    Unigram: UnigramEncoder,
    WordPiece: WordPieceEncoder,
    WholeWords: GramEncoder,
    Ngrams: GramEncoder,
}


@dataclass(frozen=True, eq=False)
class Rows:
    """Lists of numbers in one array: list i is `values[bounds[i]:bounds[i + 1]]`."""

    values: NDArray[Any]
    bounds: Ints

    @classmethod
    def join(cls, values: Sequence[NDArray[Any]], lengths: Sequence[Ints]) -> "Rows":
        nothing = np.empty(0, np.int32)
        flat = np.concatenate([nothing, *values], dtype=np.int32)
        return cls(flat, bounds_of(np.concatenate([nothing, *lengths])))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> list[int]:
        return list(self.values[self.bounds[row] : self.bounds[row + 1]].tolist())

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def take(self, rows: NDArray[Any]) -> "Rows":
        lengths = self.lengths[rows]
        bounds = bounds_of(lengths)
        shifts = np.repeat(self.bounds[rows] - bounds[:-1], lengths)
        return Rows(self.values[shifts + np.arange(bounds[-1])], bounds)

    def holding(self, marked: Flags) -> Ints:
        """The rows with at least one marked value, in order."""
        rows = np.searchsorted(self.bounds, np.flatnonzero(marked), "right") - 1
        return rows[np.diff(rows, prepend=-1) > 0]

    def totals(self, weights: Ints, size: int) -> Ints:
        """How often each value occurs, when each row counts as often as its weight."""
        return sum_by(self.values, np.repeat(weights, self.lengths), size)


@dataclass(frozen=True, eq=False)
class EncodedTexts:
    """Each text as numbers of distinct words, and each of those words as ids."""

    words: Strings
    word_counts: Ints
    words_of_text: Rows
    ids_of_word: Rows

    def entry_counts(self, size: int) -> Ints:
        return self.ids_of_word.totals(self.word_counts, size)

    def ids(self) -> Rows:
        """The ids of each text."""
        expanded = self.ids_of_word.take(self.words_of_text.values)
        return Rows(expanded.values, expanded.bounds[self.words_of_text.bounds])


class BulkEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._encode = _ENCODERS[type(tokenizer.model)](tokenizer.model)

    def encode(self, texts: Texts, progress: Progress) -> EncodedTexts:
        return self._encode_texts(self._tokenizer.pipeline, texts, progress)

    def _encode_texts(self, pipeline: Pipeline, texts: Texts, progress: Progress) -> EncodedTexts:
        counter = WordCounter(pipeline)
        numbers, lengths = [], []
        for rows, found, owners in counter.add(texts):
            numbers.append(found.astype(np.int32))
            lengths.append(np.bincount(owners, minlength=rows.stop - rows.start))
            progress.update("Splitting words", rows.stop / len(texts))
        ids = self.encode_words(counter.words, counter.added, progress)
        return EncodedTexts(counter.words, counter.counts, Rows.join(numbers, lengths), ids)

    def line_ids(self, lines: Strings) -> Rows:
        tokenizer, model = self._tokenizer, self._tokenizer.model
        whole = isinstance(model, Unigram) and model.sums_lines
        pipeline = replace(tokenizer.pipeline, splitters=()) if whole else tokenizer.pipeline
        return self._encode_texts(pipeline, Texts.of_lines(lines), Progress()).ids()

    def cutter_for(self, lines: Strings) -> Cutter | None:
        """The model's own cut, with the words of these lines cut beforehand by the kernels."""
        tokenizer, model = self._tokenizer, self._tokenizer.model
        if isinstance(model, Unigram) and model.sums_lines:
            return None
        encoded = self.encode(Texts.of_lines(lines), Progress())
        rows = {word: row for row, word in enumerate(respell(tokenizer.pipeline, encoded.words))}
        tokens, mark = model.vocabulary.findable_tokens, len(model.vocabulary.continuation)

        @cache
        def cut(word: str) -> list[Piece]:
            pieces, start = [], 0
            for token_id in encoded.ids_of_word[rows[word]] if word in rows else ():
                end = min(start + len(tokens[token_id]) - mark * bool(start), len(word))
                if model.vocabulary.spell(word, start, end) != tokens[token_id]:
                    return model.cut(word)  # an unknown token or a byte does not show its place
                pieces.append(Piece(token_id, start, end))
                start = end
            plain = start == len(word) and word not in tokenizer.added
            return pieces if plain else model.cut(word)

        return cut

    def encode_words(self, words: Strings, added: Flags, progress: Progress) -> Rows:
        """The ids of words that are split but not yet respelled."""
        ordinary = words.take(~added)

        def work(rows: slice) -> tuple[int, Ids, Ints]:
            return rows.stop, *self._encode(respell(self._tokenizer.pipeline, ordinary.take(rows)))

        ids, lengths = [], []
        for done, found, bounds in ordered_map(work, ordinary.batches(1 << 18)):
            ids.append(found)
            lengths.append(np.diff(bounds))
            progress.update("Cutting words", done / len(ordinary))
        if not added.any():
            return Rows.join(ids, lengths)
        whole = np.array([self._tokenizer.vocabulary.ids[text] for text in words.take(added)])
        joined = Rows.join([*ids, whole], [*lengths, np.ones(len(whole), np.int64)])
        return joined.take(np.argsort(np.argsort(added, kind="stable"), kind="stable"))
