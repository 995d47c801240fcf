"""Where an entry is really used: the words that it is a token of, and their lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from workbench.analysis.inspection.entries import tree_json, tree_text
from workbench.core.arrays import Flags, Ints
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Numbers, Table, word_column
from workbench.corpus.concordance import Concordance, Hit, hit_at
from workbench.corpus.corpus import Corpus
from workbench.corpus.stats import WordList
from workbench.tokenizer.batch.chunker import Chunker
from workbench.tokenizer.batch.encode import BatchEncoder, EncodedTexts
from workbench.tokenizer.models.base import Node
from workbench.tokenizer.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Usage:
    """Corpora encoded once, held-out lines included, to look up any entry in."""

    tokenizer: Tokenizer
    corpora: Sequence[Corpus]
    texts: Texts
    encoded: EncodedTexts

    @classmethod
    def of(cls, tokenizer: Tokenizer, corpora: Sequence[Corpus], progress: Progress) -> "Usage":
        texts = Texts.join(
            [corpus.texts(tokenizer.pipeline, "all", progress) for corpus in corpora]
        )
        return cls(tokenizer, corpora, texts, BatchEncoder(tokenizer).encode(texts, progress))

    def words(self, token_id: int) -> WordList:
        """The words as the pipeline leaves them, before their bytes become symbols."""
        rows = self._words_with(token_id)
        return WordList.ranked(self.encoded.words.take(rows), self.encoded.word_counts[rows])

    def lines(self, token_id: int, limit: int, progress: Progress) -> Concordance:
        hits = list(islice(self._hits(token_id, progress), limit + 1))
        return Concordance(hits[:limit], complete=len(hits) <= limit)

    def _hits(self, token_id: int, progress: Progress) -> Iterator[Hit]:
        words = self.encoded.words_of_text
        wanted = self.texts.take(words.holding(self._words_with(token_id)[words.values]))
        known, chunker = Interner(), Chunker(self.tokenizer.pipeline)
        known.add(wanted.strings, wanted.initial)
        for corpus in self.corpora if len(wanted) else ():
            done = 0
            for lines in corpus.lines():
                progress.check()
                parts, initial, line_of = chunker.cut(lines)
                for part in np.flatnonzero(known.find(parts, initial) >= 0).tolist():
                    text, row, first = parts[part], int(line_of[part]), int(parts.starts[part])
                    for token in self.tokenizer.place(text, initial=bool(initial[part])):
                        if token.id == token_id:
                            start, end = (first + len(text[:at].encode()) for at in token[1:])
                            yield hit_at(corpus.name, done + row + 1, lines, row, start, end)
                done += len(lines)

    def _words_with(self, token_id: int) -> Flags:
        ids = self.encoded.ids_of_word
        flags = np.zeros(len(ids), np.bool_)
        flags[ids.holding(ids.values == token_id)] = True
        return flags


def entry_counts(tokenizer: Tokenizer, corpus: Corpus, progress: Progress) -> Ints:
    """Each entry's uses in one corpus."""
    texts = corpus.texts(tokenizer.pipeline, "all", progress)
    return BatchEncoder(tokenizer).entry_counts(texts, progress)


def usage_table(found: WordList) -> Table:
    columns = [
        word_column("Word", "Words of which it is a token.", found.words),
        Numbers("Count", "The word's occurrences, held-out lines included.", found.counts),
    ]
    return Table(len(found.words), columns, ranked=True)


@dataclass(frozen=True, eq=False)
class EntryStory(Result):
    """How an entry was built, and where it is used."""

    tokenizer: Tokenizer
    tree: Node
    words: WordList
    lines: Concordance

    def sentences(self) -> list[str]:
        return [tree_text(self.tokenizer, self.tree), *self.lines.sentences()]

    def tables(self) -> list[Table]:
        return [usage_table(self.words)]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        uses = {"words": self.words.to_json(limit), "lines": self.lines.to_json()["hits"]}
        return tree_json(self.tokenizer, self.tree) | uses
