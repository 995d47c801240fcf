"""WordPiece: the longest entry that fits, from the left, without ever going back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from workbench.tokenizer.models.vocabulary import Model, Piece

BERT_MAX_WORD = 100


class Attempt(NamedTuple):
    """A spelling that was looked up; `id` is None if the vocabulary lacks it."""

    token: str
    id: int | None
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class WordPiece(Model):
    algorithm = "wordpiece"
    max_word: int | None = None  # a longer word is unknown

    def cut(self, word: str) -> list[Piece]:
        """If any part of a word fails, the whole word is unknown."""
        pieces: list[Piece] = []
        last = None
        for last in self.attempts(word):
            if last.id is not None:
                pieces.append(Piece(last.id, last.start, last.end))
        if last is None or last.id is None:
            return [Piece(self.vocabulary.unknown_id, 0, len(word))]
        return pieces

    def attempts(self, word: str) -> Iterator[Attempt]:
        """Every look-up in order, from the length of the longest entry down."""
        vocabulary, size = self.vocabulary, len(word)
        if self.max_word is not None and size > self.max_word:
            return
        text, start = word + vocabulary.suffix, 0
        while start < len(text):
            inner = range(
                min(size - 1 + vocabulary.separate_suffix, start + vocabulary.longest), start, -1
            )
            whole = [len(text)] * (len(text) - start <= vocabulary.longest or not inner)
            for end in (*whole, *inner):
                token = (vocabulary.continuation if start else "") + text[start:end]
                yield Attempt(token, vocabulary.ids.get(token), start, min(end, size))
                if token in vocabulary.ids:
                    start = end
                    break
            else:
                return
