"""Normalizers: the steps that rewrite text before it is split."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import ClassVar, Literal

import regex

from workbench.core.unicode.properties import characters, members, normalized
from workbench.tokenizer.aligned import Aligned, Edit
from workbench.tokenizer.patterns import Syntax, compiled, find_spans

# A character with all that can compose with it or be reordered after it.
_CLUSTER = regex.compile(r"(?s).[\p{M}\p{NFC_QC=M}\u3131-\u318E\uFF9E-\uFFDC]*")
_BERT_IDEOGRAPHS = (
    r"\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\U00020000-\U0002A6DF\U0002A700-\U0002B81F"
    r"\U0002B920-\U0002CEAF\U0002F800-\U0002FA1F"
)


class Normalizer(ABC):
    @abstractmethod
    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        """Rewrite a text. `initial` is false for a chunk that does not begin its line."""


@dataclass(frozen=True)
class UnicodeForm(Normalizer):
    form: Literal["NFC", "NFD", "NFKC", "NFKD"]

    @property
    def touches(self) -> str:
        """A text without any of these characters is already in this form."""
        return rf"\P{{{self.form}_QC=Y}}\P{{ccc=0}}"

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        if unicodedata.is_normalized(self.form, text.text):
            return text
        return text.edited(self._edits(text.text))

    def _edits(self, text: str) -> Iterator[Edit]:
        for cluster in _CLUSTER.finditer(text):
            old, new = cluster[0], normalized(self.form, cluster[0])
            if old == new:
                continue
            singly = [unicodedata.normalize(self.form, character) for character in old]
            if "".join(singly) == new:
                yield from ((at, at + 1, part) for at, part in enumerate(singly, cluster.start()))
            else:
                kept = len(os.path.commonprefix([old[:-1], new[:-1]]))  # noqa: RUF071
                yield cluster.start() + kept, cluster.end(), new[kept:]


class CharacterMap(Normalizer):
    """A normalizer that rewrites each character on its own."""

    @abstractmethod
    def build_table(self) -> dict[int, str]: ...

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        return text.translated(table_of(self))


@cache
def table_of(step: CharacterMap) -> dict[int, str]:
    return step.build_table()


@dataclass(frozen=True)
class Lowercase(CharacterMap):
    """Letter by letter, as Hugging Face does it: a final Σ becomes σ, not ς."""

    def build_table(self) -> dict[int, str]:
        return {ord(c): c.lower() for c in characters(r"\p{Changes_When_Lowercased}")}


@dataclass(frozen=True)
class FinalSigma(Normalizer):
    """Σ becomes ς at a word's end. It looks only ahead, so that SentencePiece can do the same."""

    followers: ClassVar[str] = r"\u0386\u0388-\u03CE\u1F00-\u1FFC'\u2019"
    expression: ClassVar[str] = f"Σ(?![{followers}])"

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        return Aligned(self.rewrite(text.text), text.starts, text.ends)

    def rewrite(self, text: str) -> str:
        return compiled(self.expression).sub("ς", text)


@dataclass(frozen=True)
class StripMarks(CharacterMap):
    category: Literal["M", "Mn"] = "M"  # BERT strips only the marks that take no room

    def build_table(self) -> dict[int, str]:
        return dict.fromkeys(map(ord, characters(rf"\p{{{self.category}}}")), "")


@dataclass(frozen=True)
class NmtClean(CharacterMap):
    """Deletes control characters, and blanks ZWNJ, ZWJ and other invisible ones."""

    def build_table(self) -> dict[int, str]:
        blanked = characters(r"\t\n\f\r\u1680\u200B-\u200F\u2028\u2029\u2581\uFEFF\uFFFD")
        deleted = characters(r"\x01-\x08\x0B\x0E-\x1F\x7F\x8F\x9F")
        return {ord(c): " " if c in blanked else "" for c in blanked + deleted}


@dataclass(frozen=True)
class BertClean(CharacterMap):
    """Deletes control and format characters, blanks white space, sets ideographs apart."""

    cleans: bool = True
    ideographs: bool = True

    def build_table(self) -> dict[int, str]:
        table = {ord(c): f" {c} " for c in characters(_BERT_IDEOGRAPHS * self.ideographs)}
        if not self.cleans:
            return table
        table |= dict.fromkeys(map(ord, characters(r"\s")), " ")
        deleted = members(r"\p{Cc}\p{Cf}\p{Co}\uFFFD") & ~members(r"\t\n\r")
        return table | dict.fromkeys(deleted.nonzero()[0].tolist(), "")


@dataclass(frozen=True)
class Replace(Normalizer):
    old: str
    new: str

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        if len(self.old) == len(self.new) == 1:
            return Aligned(text.text.replace(self.old, self.new), text.starts, text.ends)
        return text.edited(self._edits(text.text))

    def _edits(self, text: str) -> Iterator[Edit]:
        at = text.find(self.old)
        while at >= 0:
            yield at, at + len(self.old), self.new
            at = text.find(self.old, at + len(self.old))


@dataclass(frozen=True)
class ReplacePattern(Normalizer):
    expression: str
    new: str
    syntax: Syntax = "oniguruma"

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        spans = find_spans(self.expression, self.syntax, text.text)
        return text.edited((*span, self.new) for span in spans) if text.text else text

    def rewrite(self, text: str) -> str:
        """Without the offsets."""
        spans = find_spans(self.expression, self.syntax, text) if text else []
        edges = [0, *chain.from_iterable(spans), len(text)]
        return self.new.join(text[edges[k] : edges[k + 1]] for k in range(0, len(edges), 2))


@dataclass(frozen=True)
class Strip(Normalizer):
    left: bool
    right: bool
    stripped: str = r"\s"  # a character class

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        return text.slice(*self.kept(text.text, initial))

    def kept(self, text: str, initial: bool) -> tuple[int, int]:
        head = self.left and initial and regex.match(f"[{self.stripped}]+", text)
        start = head.end() if head else 0
        tail = self.right and regex.match(f"(?r)[{self.stripped}]+", text, pos=start)
        return start, tail.start() if tail else len(text)


@dataclass(frozen=True)
class TidySpaces(Normalizer):
    """Any run of white space becomes one space, and none is left at the ends of a line."""

    white: str = r"\s"  # SentencePiece tidies U+0020 only

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        def edit(start: int, end: int) -> Edit:
            outer = (start == 0 and initial) or end == len(text.text)
            return start, end, "" if outer else " "

        runs = compiled(f"[{self.white}]+").finditer(text.text)
        return text.edited(edit(*run.span()) for run in runs)


@dataclass(frozen=True)
class Prepend(Normalizer):
    prefix: str

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        return text.edited([(0, 0, self.prefix)]) if initial and text.text else text
