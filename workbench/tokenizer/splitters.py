"""Pre-tokenizers: the steps that split text into the words no token may cross."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import regex

from workbench.base.errors import WorkbenchError

LETTERS = r"\p{L}\p{M}\u200C\u200D"
DIGITS = r"\p{N}"
BERT_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
REGEX_SECONDS = 2.0  # for each line, and as much again for each million characters

Span = tuple[int, int]


class Splitter(ABC):
    @property
    @abstractmethod
    def pattern(self) -> str:
        """A regular expression for one word, in syntax that Oniguruma reads alike."""

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        return regex.compile(self.pattern)

    def spans(self, text: str) -> Iterator[Span]:
        return (word.span() for word in self._compiled.finditer(text, concurrent=False))


@dataclass(frozen=True)
class RunSplit(Splitter):
    """A word is a run of characters of one class; what no class names is a class too.

    `lead` is a character that joins the word after it. The classes are written without brackets.
    """

    runs: tuple[str, ...] = ()
    alone: str = ""
    dropped: str = ""
    lead: str = ""

    @property
    def pattern(self) -> str:
        words = [f"[{run}]+" for run in self.runs]
        words += [f"[{self.alone}]"] if self.alone else []
        words.append(f"[^{self.lead}{''.join(self.runs)}{self.alone}{self.dropped}]+")
        if not self.lead:
            return "|".join(words)
        return "|".join([*(f"{self.lead}?{word}" for word in words), self.lead])


@dataclass(frozen=True)
class GptSplit(Splitter):
    style: Literal["gpt2", "cl100k"]

    @property
    def pattern(self) -> str:
        if self.style == "gpt2":
            return r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
        return (
            r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
            r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
        )


@dataclass(frozen=True)
class PatternSplit(Splitter):
    """A user's regular expression. Each match is a word, and so is the text between matches."""

    expression: str

    @property
    def pattern(self) -> str:
        return self.expression

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        # `^` and `$` match at every line break in the libraries that read the export.
        return regex.compile(self.expression, regex.MULTILINE)

    def spans(self, text: str) -> Iterator[Span]:
        seconds = REGEX_SECONDS * (1 + len(text) / 1e6)
        try:
            matches = self._compiled.finditer(text, timeout=seconds)
            cuts = [0, *(at for match in matches for at in match.span()), len(text)]
        except TimeoutError:
            raise WorkbenchError(
                f"The regular expression {self.expression} passed its time limit of "
                f"{seconds:.0f} s on the line that begins “{text[:40]}”. Simplify it: "
                "a repeat inside a repeat is the usual cause."
            ) from None
        return ((start, end) for start, end in pairwise(cuts) if start < end)
