"""Added tokens: strings that are taken whole, before the text around them is split."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from workbench.core.arrays import Flags
from workbench.core.packed.strings import Strings

_WORD_CHARACTER = regex.compile(r"\w")
_SPACE_BEFORE, _SPACE_AFTER = regex.compile(r"(?r)\s*"), regex.compile(r"\s*")


@dataclass(frozen=True)
class AddedToken:
    """A special token or a protected string. The flags are those of a tokenizer.json."""

    text: str
    special: bool = True
    lstrip: bool = False  # it swallows the white space before it
    rstrip: bool = False
    single_word: bool = False  # it is not found inside a word
    normalized: bool = False  # it is looked for after normalizing
    in_text: bool = True  # false for SentencePiece's control symbols, which no text produces
    verbatim: bool = False  # looked for after normalizing, but not normalized itself


@dataclass(frozen=True, eq=False)
class Finder:
    """Finds the leftmost token, and of those the longest."""

    tokens: Mapping[str, AddedToken]  # by the text to look for

    def __bool__(self) -> bool:
        return bool(self.tokens)

    @cached_property
    def _pattern(self) -> str:
        return "|".join(map(re.escape, sorted(self.tokens, key=len, reverse=True))) or "(?!)"

    @cached_property
    def _in_text(self) -> re.Pattern[str]:
        return re.compile(self._pattern)

    @cached_property
    def _in_bytes(self) -> re.Pattern[bytes]:
        return re.compile(self._pattern.encode())

    def parts(self, text: str) -> Iterator[tuple[int, int, AddedToken | None]]:
        """The spans of the tokens, and of the stretches between them."""
        done = 0
        for match in self._in_text.finditer(text) if self else ():
            token, (start, end) = self.tokens[match[0]], match.span()
            neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
            if token.single_word and _WORD_CHARACTER.search(neighbours):
                continue
            if token.lstrip and (space := _SPACE_BEFORE.match(text, min(done, start), start)):
                start = space.start()
            if token.rstrip and (space := _SPACE_AFTER.match(text, end)):
                end = space.end()
            if done < start:
                yield done, start, None
            yield start, end, token
            done = end
        if done < len(text):
            yield done, len(text), None

    def suspects(self, texts: Strings) -> Flags:
        """All the texts that hold a token, and perhaps a few more. They must be in order."""
        flags = np.zeros(len(texts), np.bool_)
        if self and len(texts):
            found = self._in_bytes.finditer(texts.data.data, texts.starts[0], texts.ends[-1])
            for match in found:
                first = texts.ends.searchsorted(match.start(), "right")
                flags[first : texts.starts.searchsorted(match.end())] = True
        return flags
