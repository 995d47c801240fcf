"""Normalizers: the steps that rewrite text before it is split."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

import regex

from workbench.text.unicode import characters
from workbench.tokenizer.aligned import Aligned, Edit

# A character with all that can compose with it or be reordered after it.
_CLUSTER = regex.compile(r"(?s).[\p{M}\p{NFC_QC=M}\u3131-\u318E\uFF9E-\uFFDC]*")
_WHITE_SPACE = regex.compile(r"\s+")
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
            old, new = cluster[0], unicodedata.normalize(self.form, cluster[0])
            if old != new:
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
class StripMarks(CharacterMap):
    def build_table(self) -> dict[int, str]:
        return dict.fromkeys(map(ord, characters(r"\p{M}")), "")


@dataclass(frozen=True)
class BertClean(CharacterMap):
    """Deletes control and format characters, blanks white space, sets ideographs apart."""

    def build_table(self) -> dict[int, str]:
        table = {ord(c): f" {c} " for c in characters(_BERT_IDEOGRAPHS)}
        table |= dict.fromkeys(map(ord, characters(r"\s")), " ")
        deleted = set(characters(r"\p{Cc}\p{Cf}\p{Co}\uFFFD")) - set("\t\n\r")
        return table | dict.fromkeys(map(ord, deleted), "")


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
class TidySpaces(Normalizer):
    """Any run of white space becomes one space, and none is left at the ends of a line."""

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        def edit(start: int, end: int) -> Edit:
            outer = (start == 0 and initial) or end == len(text.text)
            return start, end, "" if outer else " "

        return text.edited(edit(*run.span()) for run in _WHITE_SPACE.finditer(text.text))


@dataclass(frozen=True)
class Prepend(Normalizer):
    prefix: str

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        return text.edited([(0, 0, self.prefix)]) if initial and text.text else text
