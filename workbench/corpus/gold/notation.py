"""How a file writes its analyses: the marks between morphemes, labels, and alternatives."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

SIGMORPHON_SEPARATOR = " @@"
_SEPARATORS = ("@@ ", " ##", " + ", " - ", " | ", "+", "|", "-", "·", "/", "=", "_", ".", " ")
_LEIPZIG = "-=~"  # affix, clitic, reduplicant
_LABEL_MARKS = ":/[<{(_"
_BETWEEN_ALTERNATIVES = (",", ";", " ")
_ZERO_MORPHEMES = ("~", "Ø", "∅")
_MARKS = re.compile(r"[\W_]+")
_JUDGED_ROWS, _ROWS_FOR_LABELS = 20_000, 100

WrittenRow = tuple[str, str]  # a word, and its analysis as the file has it


@dataclass(frozen=True)
class Notation:
    """`Notation(" ", label=":", between=",")` reads `ev:N ler:PL, evler:N`."""

    separator: str
    label: str = ""  # what begins a morpheme's label
    between: str = ""  # what parts alternative analyses
    leipzig: bool = False  # `-`, `=` and `~` all part morphemes

    def read(self, word: str, written: str) -> list[tuple[str, ...]]:
        """Each different analysis, in order."""
        several = self.between and self.between in written and self.between not in word
        texts = [text.strip() for text in written.split(self.between)] if several else []
        found = (self.morphemes(word, text) for text in list(filter(None, texts)) or [written])
        return list(dict.fromkeys(found))

    def morphemes(self, word: str, text: str) -> tuple[str, ...]:
        parts = _leipzig_parts(word, text) if self.leipzig else text.split(self.separator)
        if self.separator == " ":
            parts = text.split()
        if self.label:
            parts = [self._unlabelled(part) for part in parts if part]
        if self.label or self.leipzig:
            parts = [part for part in parts if part not in _ZERO_MORPHEMES or part in word]
        return tuple(parts) or (text,)

    def notes(self, given: str | None) -> list[str]:
        """What was recognised. The `given` separator was not."""
        notes = []
        if self.leipzig:
            notes.append("“-” and “=” part the morphemes.")
        elif self.separator not in (given, SIGMORPHON_SEPARATOR):
            notes.append(f"{_named(self.separator)} parts the morphemes.")
        if self.label:
            notes.append(f"The label after each morpheme's “{self.label}” is passed over.")
        if self.between:
            notes.append(f"{_named(self.between)} parts alternative analyses.")
        return notes

    def _unlabelled(self, part: str) -> str:
        """A mark that comes first, or after a backslash, belongs to the morpheme."""
        start = re.search(rf"(?<=[^\\]){re.escape(self.label)}", part)
        return part[: start.start() if start else None].replace("\\" + self.label, self.label)


def recognise(rows: Sequence[WrittenRow], separator: str | None) -> Notation:
    some = rows[:: len(rows) // _JUDGED_ROWS + 1]
    if not separator and any(SIGMORPHON_SEPARATOR in written for _, written in rows):
        separator = SIGMORPHON_SEPARATOR
    usual = Notation(separator or _commonest_separator(some))
    if not separator and usual.separator in _LEIPZIG:
        usual = replace(usual, leipzig=True)
    few = some[:: len(some) // _ROWS_FOR_LABELS + 1]
    notation = _with_labels(few, usual, [separator] if separator else _SEPARATORS)
    if not separator and notation == Notation(" ") and _parts_alternatives(some, notation, " "):
        # So many words have alternatives that spaces outnumber the true separator.
        spaceless = [(word, written.replace(" ", "")) for word, written in some]
        notation = Notation(_commonest_separator(spaceless))
    marks = (mark for mark in _BETWEEN_ALTERNATIVES if mark not in notation.separator)
    between = next((mark for mark in marks if _parts_alternatives(some, notation, mark)), "")
    return replace(notation, between=between)


@lru_cache(4096)
def letters(text: str) -> str:
    """What is left to compare without marks, capitals and accents."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text[:200].casefold()))


def count_marks(text: str) -> int:
    return len(_MARKS.findall(text[:200]))


def _commonest_separator(rows: Sequence[WrittenRow]) -> str:
    """The mark that analyses have more of than their words."""
    return max(
        (SIGMORPHON_SEPARATOR, *_SEPARATORS),
        key=lambda mark: sum(written.count(mark) > word.count(mark) for word, written in rows),
    )


def _with_labels(
    rows: Sequence[WrittenRow], usual: Notation, separators: Sequence[str]
) -> Notation:
    """What follows a mark is a label if more words are spelled without it than with it."""

    def spelled(notation: Notation) -> int:
        firsts = (
            (word, notation.morphemes(word, written[:400].split(", ")[0])) for word, written in rows
        )
        return sum(letters(word) == letters("".join(parts)) for word, parts in firsts)

    def is_common(mark: str) -> bool:
        return sum(written.count(mark) > word.count(mark) for word, written in rows) > len(rows) / 3

    labelled = [
        Notation(separator, label)
        for label in filter(is_common, _LABEL_MARKS)
        for separator in separators
        if separator != label
    ]
    best = max(labelled, key=spelled, default=usual)
    return best if labelled and spelled(best) > max(spelled(usual), len(rows) / 3) else usual


def _parts_alternatives(rows: Sequence[WrittenRow], notation: Notation, mark: str) -> bool:
    """In most rows that have the mark, what stands before it already spells the word."""
    marked = [(word, written) for word, written in rows if mark in written and mark not in word]
    whole = 0
    for word, written in marked:
        first, rest = written.split(mark, 1)
        spelled = letters("".join(notation.morphemes(word, first))) == letters(word)
        whole += spelled and letters(rest)[:1] == letters(word)[:1]
    return whole > len(marked) / 3


def _leipzig_parts(word: str, text: str) -> list[str]:
    """A mark that the word itself has in that place, as in `e-mail-s`, is one of its letters."""
    parts, spelled = [""], 0
    for character in text:
        if character in _LEIPZIG and word[spelled : spelled + 1] != character:
            parts.append("")
        else:
            parts[-1] += character
            spelled += 1
    return [part.strip(" ") for part in parts]


def _named(mark: str) -> str:
    return "A space" if mark == " " else f"“{mark}”"
