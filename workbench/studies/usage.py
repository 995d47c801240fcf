"""Where an entry is really used: the words that it is a token of, and their lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Flags
from workbench.base.progress import Progress
from workbench.studies.census import WordList
from workbench.studies.concordance import Hit, hit_at
from workbench.text.chunk_kernels import cut_lines
from workbench.text.chunks import Texts
from workbench.text.interner import Interner
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import BulkEncoder, EncodedTexts
from workbench.tokenizer.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Usage:
    """Texts encoded once, to look up any entry in."""

    tokenizer: Tokenizer
    texts: Texts
    encoded: EncodedTexts

    @classmethod
    def of(cls, tokenizer: Tokenizer, texts: Texts, progress: Progress) -> "Usage":
        return cls(tokenizer, texts, BulkEncoder(tokenizer).encode(texts, progress))

    def words(self, token_id: int) -> WordList:
        """The words as the pipeline leaves them, before their bytes become symbols."""
        rows = self._words_with(token_id)
        return WordList.ranked(self.encoded.words.take(rows), self.encoded.word_counts[rows])

    def hits(
        self, token_id: int, corpus: str, batches: Iterable[Strings], progress: Progress
    ) -> Iterator[Hit]:
        """Each use of the entry in these lines, in order."""
        words = self.encoded.words_of_text
        wanted = self.texts.take(words.holding(self._words_with(token_id)[words.values]))
        known, done = Interner(), 0
        known.add(wanted.strings, wanted.initial)
        for lines in batches if len(wanted) else ():
            progress.check()
            if self.tokenizer.pipeline.works_on_chunks:
                cut = cut_lines(lines)
                parts, initial, line_of = cut.chunks, cut.initial, cut.line_of
            else:
                parts, initial, line_of = (
                    lines,
                    np.ones(len(lines), np.bool_),
                    np.arange(len(lines)),
                )
            for part in np.flatnonzero(known.find(parts, initial) >= 0).tolist():
                text, row, first = parts[part], int(line_of[part]), int(parts.starts[part])
                for token in self.tokenizer.place(text, initial=bool(initial[part])):
                    if token.id == token_id:
                        start, end = (first + len(text[:at].encode()) for at in token[1:])
                        yield hit_at(corpus, done + row + 1, lines, row, start, end)
            done += len(lines)

    def _words_with(self, token_id: int) -> Flags:
        ids = self.encoded.ids_of_word
        flags = np.zeros(len(ids), np.bool_)
        flags[ids.holding(ids.values == token_id)] = True
        return flags
