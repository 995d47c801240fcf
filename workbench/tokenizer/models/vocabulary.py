"""The entries of a model, and how they spell the parts of a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.strings import Strings
from workbench.core.validation import require
from workbench.tokenizer.spelling import BYTE_TOKENS, CONTINUATION, END_OF_WORD

BOUNDARIES = ("prefix", "suffix", "suffix-separate", "continuation", "none")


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
    inert: Sequence[int] = ()  # entries that the model never finds in a word

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: token_id for token_id, token in enumerate(self.tokens)}

    @cached_property
    def findable_tokens(self) -> list[str]:
        """By id, with the inert ones empty, as are the ids that a published file leaves out."""
        inert = set(self.inert)
        if not inert:
            return self.tokens
        return ["" if token_id in inert else token for token_id, token in enumerate(self.tokens)]

    @cached_property
    def packed(self) -> Strings:
        """The tokens, for kernels."""
        return Strings.of(self.tokens)

    @cached_property
    def findable_packed(self) -> Strings:
        tokens, inert = self.packed, list(self.inert)
        ends = tokens.ends.copy()
        ends[inert] = tokens.starts[inert]
        return Strings(tokens.data, tokens.starts, ends)

    @cached_property
    def findable(self) -> dict[str, int]:
        if not self.inert:
            return self.ids
        return {token: token_id for token_id, token in enumerate(self.findable_tokens)}

    @cached_property
    def gap_ids(self) -> frozenset[int]:
        """The ids without an entry. An empty token that is not inert is an entry, as Whisper's."""
        return frozenset(token_id for token_id in self.inert if not self.tokens[token_id])

    @property
    def gaps(self) -> int:
        return len(self.gap_ids)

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
        """-1 where there is none: with every byte, a vocabulary does not need one."""
        return -1 if self.unknown is None else self.ids[self.unknown]

    def spell(self, word: str, start: int, end: int) -> str:
        """A stretch of a word with the marks that its place calls for: `##ing`, `est</w>`."""
        fused = end == len(word) and not self.separate_suffix
        return (self.continuation if start else "") + word[start:end] + (self.suffix * fused)

    def fallback(self, word: str, at: int) -> list[Piece]:
        """What stands for a character that has no entry: its bytes, unknown, or nothing."""
        if self.byte_fallback:
            return [Piece(self.ids[BYTE_TOKENS[byte]], at, at + 1) for byte in word[at].encode()]
        return [] if self.unknown is None else [Piece(self.unknown_id, at, at + 1)]

    def validate(self) -> None:
        require(0 < len(self) <= MAX_VOCABULARY, "it has no entries, or too many")
        require(set(map(type, self.tokens)) == {str}, "an entry is not text")
        require(self.boundary in BOUNDARIES, "its boundary is unknown")
        require(all(0 <= k < len(self) for k in self.inert), "an id is out of range")
        needed = [] if self.unknown is None else [self.unknown]
        for byte, token in enumerate(BYTE_TOKENS if self.byte_fallback else ()):
            if byte >= 0x80 or chr(byte) not in self.findable:
                needed.append(token)
        if self.separate_suffix:
            needed.append(self.suffix)
        for token in needed:
            require(token in self.ids, f"the token {token!a} has no entry")
