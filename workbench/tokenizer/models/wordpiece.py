"""WordPiece: the longest entry that fits, from the left, without ever going back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from workbench.core.validation import require
from workbench.tokenizer.models.base import LookUp, Model, WordEncoder, WordExplanation
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary

BERT_MAX_WORD = 100
_EVERY_LENGTH = 64


@dataclass(frozen=True, eq=False)
class WordPiece(Model):
    algorithm, label, explained_by = "wordpiece", "WordPiece", "look-ups"
    fails_whole_words = True
    vocabulary: Vocabulary
    max_word: int | None = None

    @cached_property
    def _lengths(self) -> list[int]:
        """The lengths to try. Of the very long ones only those that an entry has, to save time."""
        short = range(1, min(self.vocabulary.longest, _EVERY_LENGTH) + 1)
        return sorted({*short, *map(len, self.vocabulary.tokens)}, reverse=True)

    def tokenize(self, word: str) -> list[Piece]:
        """If any part of a word fails, the whole word is unknown."""
        pieces: list[Piece] = []
        last = None
        for last in self.look_ups(word):
            if last.id is not None:
                pieces.append(Piece(last.id, last.start, last.end))
        if last is None or last.id is None:
            return [Piece(self.vocabulary.unknown_id, 0, len(word))]
        return pieces

    def look_ups(self, word: str) -> Iterator[LookUp]:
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
                yield LookUp(token, vocabulary.findable.get(token), start, min(end, size))
                if token in vocabulary.findable:
                    start = end
                    break
            else:
                return

    def batch_encoder(self) -> WordEncoder:
        from workbench.tokenizer.batch.wordpiece import WordPieceEncoder

        return WordPieceEncoder(self)

    def explain(self, word: str, amount: float | None) -> WordExplanation:
        return WordExplanation(look_ups=list(self.look_ups(word)))

    def validate(self, byte_level: bool) -> None:
        require(0 <= (self.max_word or 0) < 1 << 62, "its limit is unsound")
        super().validate(byte_level)


MODEL = WordPiece
