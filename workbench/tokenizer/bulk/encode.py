"""Encoding many texts: each distinct word is cut once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from workbench.base.arrays import Flags, Ids, Ints
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.text.chunks import Texts
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.bpe import BpeEncoder
from workbench.tokenizer.bulk.grams import GramEncoder
from workbench.tokenizer.bulk.rows import Rows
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
