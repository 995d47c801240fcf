"""The entries of a model, and what every model does with them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from workbench.tokenizer.spelling import BYTE_TOKENS, CONTINUATION, END_OF_WORD


class Piece(NamedTuple):
    """An entry, and the characters of the word that it covers."""

    id: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Vocabulary:
    tokens: list[str]
    unknown: str | None = None
    byte_fallback: bool = False
    boundary: str = "none"

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: token_id for token_id, token in enumerate(self.tokens)}

    @cached_property
    def longest(self) -> int:
        return max(map(len, self.tokens), default=0)

    @property
    def continuation(self) -> str:
        return CONTINUATION if self.boundary == "continuation" else ""

    @property
    def suffix(self) -> str:
        return END_OF_WORD if self.boundary.startswith("suffix") else ""

    @property
    def separate_suffix(self) -> bool:
        return self.boundary == "suffix-separate"

    @property
    def unknown_id(self) -> int:
        """-1 where the vocabulary holds every byte and so needs no unknown token."""
        return -1 if self.unknown is None else self.ids[self.unknown]

    def spell(self, word: str, start: int, end: int) -> str:
        """A stretch of a word with the marks that its place calls for: `##ing`, `est</w>`."""
        fused = end == len(word) and not self.separate_suffix
        return (self.continuation if start else "") + word[start:end] + (self.suffix * fused)

    def fallback(self, word: str, at: int) -> list[Piece]:
        """What stands for a character that has no entry: its bytes, or the unknown token."""
        if self.byte_fallback:
            return [Piece(self.ids[BYTE_TOKENS[byte]], at, at + 1) for byte in word[at].encode()]
        return [Piece(self.unknown_id, at, at + 1)]


@dataclass(frozen=True, eq=False)
class Model(ABC):
    algorithm: ClassVar[str]
    vocabulary: Vocabulary

    @abstractmethod
    def cut(self, word: str) -> list[Piece]:
        """The pieces of one word, as the pipeline spells it."""
