"""A typed list of affixes, and the cuts that it makes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import regex

from workbench.core.errors import WorkbenchError
from workbench.core.unicode.display import plain_text
from workbench.core.wording import printable
from workbench.corpus.decoding import TextStream, open_file
from workbench.corpus.gold.boundaries import caseless, cut_at
from workbench.training.guiding.segmenter import LETTER_RUN, Example

MAX_AFFIXES = 10_000
_HYPHENS = "-=‐‑–—−ـ"
_JOINERS = "\u200c\u200d"
_UNSEEN = regex.compile(rf"(?V1)[\p{{Cf}}--[{_JOINERS}]]")
_ITEM = re.compile(r"[^\s,;،、\"]+")
_LEAST_STEM_BYTES = 3  # three Latin letters, two Persian ones, or a Korean syllable
_SHOWN_ENOUGH = 5  # analysed words


def parse_affixes(lines: Iterable[str]) -> tuple[str, ...]:
    """`-lar, =de; un-` gives `-lar`, `-de` and `un-`.

    After a tab or `#` comes a gloss or a comment, unless it is written as an affix.
    """
    found: dict[str, None] = {}
    for line in lines:
        first, *further = _UNSEEN.sub("", line).split("#")[0].strip().split("\t")
        glosses = _ITEM.findall(" ".join(further))
        for item in [*_ITEM.findall(first), *(g for g in glosses if g.strip(_HYPHENS) != g)]:
            found[_affix(item)] = None
        if len(found) > MAX_AFFIXES:
            raise WorkbenchError(f"A list may have at most {MAX_AFFIXES:,} affixes.")
    return tuple(found)


def read_affixes(path: Path) -> tuple[str, ...]:
    name = printable(str(path))
    with open_file(path) as file:
        affixes = parse_affixes(TextStream(file, name, detect=True).lines())
    if not affixes:
        raise WorkbenchError(f"{name} is empty: it holds no affixes.")
    return affixes


def _affix(item: str) -> str:
    letters = item.strip(_HYPHENS + _JOINERS)
    if not LETTER_RUN.fullmatch(letters.strip("'’")) or item.strip(_HYPHENS) == item:
        raise WorkbenchError(
            f"“{plain_text(item[:40])}” is not written as an affix. Give its letters, with a "
            "hyphen where the stem goes: -lar for a suffix, un- for a prefix."
        )
    return f"-{letters}" if item[0] in _HYPHENS else f"{letters}-"


class AffixRule:
    """Takes the longest affix off each end of a word, again and again, while a stem is left.

    An affix that the examples show often is left to the segmenter, which knows where it is none.
    """

    def __init__(
        self, affixes: Iterable[str], examples: Iterable[Example], normalize: Callable[[str], str]
    ) -> None:
        self._suffixes, self._prefixes = set[str](), set[str]()
        shown = Counter[str]()
        for each in examples:
            parts = [part.strip(_JOINERS) for part in cut_at(each.word, each.cuts).morphemes]
            shown.update([f"{part}-" for part in parts[:-1]] + [f"-{part}" for part in parts[1:]])
        for affix in affixes:
            letters, is_suffix = caseless(normalize(affix.strip("-"))), affix.startswith("-")
            if letters and shown[f"-{letters}" if is_suffix else f"{letters}-"] < _SHOWN_ENOUGH:
                (self._suffixes if is_suffix else self._prefixes).add(letters)
        self._lengths = sorted(set(map(len, self._suffixes | self._prefixes)), reverse=True)

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        return list(map(self._cut, words))

    def _cut(self, word: str) -> list[int]:
        """A ZWNJ stays with the part before it."""
        start, end, cuts = 0, len(word), []
        while (at := self._after_prefix(word, start)) is not None:
            cuts.append(start := at)
        while (at := self._before_suffix(word, start, end)) is not None:
            cuts.append(at)
            end = at - 1 if word[at - 1] in _JOINERS else at
        return sorted(cuts)

    def _after_prefix(self, word: str, start: int) -> int | None:
        for at in (start + length for length in self._lengths):
            if word[start:at] in self._prefixes and _is_stem(word[at : at + 4]):
                return at + 1 if word[at] in _JOINERS else at
        return None

    def _before_suffix(self, word: str, start: int, end: int) -> int | None:
        for at in (end - length for length in self._lengths):
            if (
                at > start
                and word[at:end] in self._suffixes
                and _is_stem(word[max(start, at - 4) : at])
            ):
                return at
        return None


def _is_stem(letters: str) -> bool:
    return len(letters.strip(_JOINERS).encode()) >= _LEAST_STEM_BYTES
