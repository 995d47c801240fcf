"""Encoding many texts: each distinct word is cut once."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Flags, Ids, Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.tokenizer.batch.words import WordCounter, respell
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer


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


class BatchEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._encode = tokenizer, tokenizer.model.batch_encoder()

    def encode(self, texts: Texts, progress: Progress) -> EncodedTexts:
        return self._encode_texts(self._tokenizer.pipeline, texts, progress)

    def entry_counts(self, texts: Texts, progress: Progress) -> Ints:
        return self.encode(texts, progress).entry_counts(len(self._tokenizer.vocabulary))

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
        pipeline = self._tokenizer.line_pipeline
        return self._encode_texts(pipeline, Texts.of_lines(lines), Progress()).ids()

    def encode_words(self, words: Strings, added: Flags, progress: Progress) -> Rows:
        """The ids of words that are split but not yet respelled."""
        ordinary = words.take(~added)

        def work(rows: slice) -> tuple[int, Ids, Ints]:
            return rows.stop, *self._encode(respell(self._tokenizer.pipeline, ordinary.take(rows)))

        ids, lengths, batches = [], [], list(ordinary.batches(1 << 18))
        # Few words are cut here: a new thread has a cold cache, and keeps memory of its own.
        cut = ordered_map(work, batches) if len(batches) > 1 else map(work, batches)
        for done, found, bounds in cut:
            ids.append(found)
            lengths.append(np.diff(bounds))
            progress.update("Cutting words", done / len(ordinary))
        return with_added(self._tokenizer.vocabulary, Rows.join(ids, lengths), words, added)


def with_added(vocabulary: Vocabulary, ordinary: Rows, words: Strings, added: Flags) -> Rows:
    """The ids of all the words, from the ids of those that are no added tokens."""
    rows = np.flatnonzero(added)
    if not len(rows):
        return ordinary
    whole = [vocabulary.ids[text] for text in words.take(rows)]
    places = rows - np.arange(len(rows))  # among the ordinary words
    values = np.insert(ordinary.values, ordinary.bounds[places], whole)
    return Rows(values, bounds_of(np.insert(ordinary.lengths, places, 1)))
