"""WordPiece: the longest entry that fits, from the left, without ever going back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.tokenizer.models.vocabulary import Model, Piece

BERT_MAX_WORD = 100
_EVERY_LENGTH = 64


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

    @cached_property
    def _lengths(self) -> list[int]:
        """The lengths to try. Of the very long ones only those that an entry has, to save time."""
        short = range(1, min(self.vocabulary.longest, _EVERY_LENGTH) + 1)
        return sorted({*short, *map(len, self.vocabulary.tokens)}, reverse=True)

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
        last_inner = size - 1 + vocabulary.separate_suffix  # no piece ends inside </w>
        while start < len(text):
            mark = vocabulary.continuation if start else ""
            ends = (start + length - len(mark) for length in self._lengths)
            fitting = [end for end in ends if start < end <= last_inner or end == len(text)]
            for end in fitting or [len(text)]:
                token = mark + text[start:end]
                yield Attempt(token, vocabulary.findable.get(token), start, min(end, size))
                if token in vocabulary.findable:
                    start = end
                    break
            else:
                return
