"""Pre-tokenizers: the steps that split text into the words no token may cross."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import regex

from workbench.core.unicode.words import ACRONYMS, BETWEEN_WORDS, WORD_PARTS
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.normalizers import Prepend, Replace
from workbench.tokenizer.patterns import Span, Syntax, find_spans
from workbench.tokenizer.spelling import SPACE_MARK

LETTERS = r"\p{L}\p{M}\u200C\u200D"
DIGITS = r"\p{N}"
BERT_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"

Prepending = Literal["always", "first", "never"]
Behavior = Literal["Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
# Which two stretches make one word, by whether each is a match.
_JOINING = {
    "MergedWithPrevious": [(False, True)],
    "MergedWithNext": [(True, False)],
    "Contiguous": [(False, False), (True, True)],
}


class PreTokenizer(ABC):
    @abstractmethod
    def split(self, word: Aligned, initial: bool = True) -> Iterable[Aligned]:
        """`initial` is false for a chunk that does not begin its line."""


class RegexPreTokenizer(PreTokenizer):
    """One that only cuts, and changes no text."""

    @property
    @abstractmethod
    def pattern(self) -> str:
        """A regular expression for one word, in syntax that Oniguruma reads alike."""

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        return regex.compile(self.pattern)

    def spans(self, text: str) -> Iterable[Span]:
        return (word.span() for word in self._compiled.finditer(text, concurrent=False))

    def split(self, word: Aligned, initial: bool = True) -> Iterable[Aligned]:
        return (word.slice(*span) for span in self.spans(word.text))


@dataclass(frozen=True)
class RunSplit(RegexPreTokenizer):
    """A word is a run of characters of one class; what no class names is a class too.

    `lead` is a character that joins the word after it. No cut falls between a character of the one
    class of `bridge` and one of the other. The classes are written without brackets.

    Every cut thus depends on its two neighbours alone, which lets SentencePiece reproduce it.
    """

    runs: tuple[str, ...] = ()
    alone: str = ""
    dropped: str = ""
    lead: str = ""
    bridge: tuple[str, str] | None = None

    @property
    def pattern(self) -> str:
        words = [f"[{run}]+" for run in self.runs]
        words += [f"[{self.alone}]"] if self.alone else []
        words.append(f"[^{self.lead}{''.join(self.runs)}{self.alone}{self.dropped}]+")
        if self.bridge:
            (one, other), run = self.bridge, f"(?:{'|'.join(words)})"
            words = [f"{run}(?:(?:(?<=[{one}])(?=[{other}])|(?<=[{other}])(?=[{one}])){run})*"]
        if not self.lead:
            return "|".join(words)
        return "|".join([*(f"{self.lead}?{word}" for word in words), self.lead])


def word_split(lead: str = "") -> RunSplit:
    """Written words, and the runs of all else. Without a `lead`, white space is dropped."""
    return RunSplit((WORD_PARTS,), "", "" if lead else BETWEEN_WORDS, lead, ACRONYMS)


SINGLE_DIGITS, DIGIT_RUNS = RunSplit(alone=DIGITS), RunSplit((DIGITS,))
WHITE_SPACE = RunSplit(dropped=r"\s")
BERT_WORDS = RunSplit(alone=BERT_PUNCTUATION, dropped=r"\s")
AT_MARKS = RunSplit(lead=SPACE_MARK)


@dataclass(frozen=True)
class GptSplit(RegexPreTokenizer):
    style: Literal["gpt2", "cl100k", "qwen"]

    @property
    def pattern(self) -> str:
        if self.style == "gpt2":
            return r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
        return (
            r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
            + ("{1,3}" if self.style == "cl100k" else "")
            + r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
        )


@dataclass(frozen=True)
class PatternSplit(RegexPreTokenizer):
    """Any regular expression. By default each match is a word, and so is the text between them.

    `behavior` says what becomes of the matches, or with `invert` of the text between them.
    """

    expression: str
    behavior: Behavior = "Isolated"
    invert: bool = False
    syntax: Syntax = "python"

    @property
    def pattern(self) -> str:
        return self.expression

    def spans(self, text: str) -> Iterable[Span]:
        words: list[Span] = []
        before = None  # whether the last stretch was a match
        joining = _JOINING.get(self.behavior, ())
        for start, end, match in self._stretches(text):
            if (before, match) in joining:
                words[-1] = (words[-1][0], end)
            elif not (match and self.behavior == "Removed"):
                words.append((start, end))
            before = match
        return [(start, end) for start, end in words if start < end]

    def _stretches(self, text: str) -> Iterator[tuple[int, int, bool]]:
        done = 0
        for start, end in find_spans(self.expression, self.syntax, text):
            if done < start:
                yield done, start, self.invert
            yield start, end, not self.invert
            done = end
        if done < len(text):
            yield done, len(text), self.invert


@dataclass(frozen=True)
class Metaspace(PreTokenizer):
    """Spaces become ▁, and a word that does not begin with one gets one."""

    prepend: Prepending = "always"  # `first`: only at a text's beginning
    splits: bool = True  # before each ▁

    def split(self, word: Aligned, initial: bool = True) -> Iterable[Aligned]:
        word = Replace(" ", SPACE_MARK).apply(word)
        first = self.prepend == "first" and initial and word.starts[0] == 0
        if (first or self.prepend == "always") and not word.text.startswith(SPACE_MARK):
            word = Prepend(SPACE_MARK).apply(word)
        return AT_MARKS.split(word) if self.splits else [word]


@dataclass(frozen=True)
class PrefixSpace(PreTokenizer):
    """A word that does not begin with a space gets one."""

    def split(self, word: Aligned, initial: bool = True) -> Iterable[Aligned]:
        return [word if word.text.startswith(" ") else Prepend(" ").apply(word)]


REGEX_PREFIX = "regex:"  # before a pattern, where a split is named


def named_pre_tokenizers(split: str, lead: str) -> list[PreTokenizer]:
    """`lead` is what a space has become, or nothing where spaces are dropped."""
    dropped = "" if lead else " " if split == "spaces" else r"\s"
    match split:
        case "words":
            return [word_split(lead)]
        case "spaces" | "whitespace":
            return [RunSplit(dropped=dropped, lead=lead)]
        case "bert":
            return [RunSplit(alone=BERT_PUNCTUATION, dropped=dropped, lead=lead)]
        case "gpt2" | "cl100k":
            return [GptSplit(split)]
        case "none":
            return []
    return [PatternSplit(split.removeprefix(REGEX_PREFIX))]
