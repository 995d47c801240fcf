"""Where an analysis puts the boundaries of its word."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

import regex

from workbench.core.unicode.display import plain_text
from workbench.corpus.gold.reading import Analysis

_UNSEEN = regex.compile(r"[\s\p{Cf}]")
_BETWEEN_SPACES = regex.compile(r"\S+")
_COMPOUND = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:[-'’\u200c\u200d]+[\p{L}\p{M}\p{N}]+)*")
_IRREGULAR = str.maketrans("İıΣς", "iiσσ")


@dataclass(frozen=True)
class Guide:
    """The analyses that a run is to respect. A gold set that is loaded is the simplest one."""

    name: str
    analyses: Sequence[Analysis]
    corrected: frozenset[str] = frozenset()  # the words among them that the user cut
    affixes: tuple[str, ...] = ()  # as in `-lar` and `un-`
    held_out: Sequence[Analysis] = ()  # kept for scoring: they guide nothing
    generalises: bool = True  # whether words that it lacks are cut too
    sources: tuple[str, ...] = ()  # the files and gold sets that it was made of

    def kept(self) -> "Guide":
        """A run's own copy, without the rows that take no part."""
        return replace(self, analyses=[row for row in self.analyses if known_cuts(row)])


class KnownCuts(NamedTuple):
    """What an analysis tells of the places between a word's letters. Other places are not cut."""

    cuts: Sequence[int]
    unsure: Sequence[int] = ()


def boundaries(analysis: Analysis) -> list[int] | None:
    """Offsets inside the word, in order; None if the morphemes do not spell it."""
    word, morphemes = analysis.word, analysis.morphemes
    if "".join(morphemes) != word:
        return None
    return list(accumulate(map(len, filter(None, morphemes))))[:-1]


def known_cuts(row: Analysis) -> KnownCuts | None:
    """Those of its first analysis that tells any. Where an alternative differs, it is unsure."""
    if not row.alternatives:
        return _aligned(row)
    found = sorted(filter(None, map(_aligned, row.readings)), key=lambda each: bool(each.unsure))
    if not found:
        return None
    first = found[0]
    others = {at for each in found for at in each.cuts}.difference(first.cuts)
    return KnownCuts(first.cuts, sorted(others.union(first.unsure)))


def _aligned(row: Analysis) -> KnownCuts | None:
    """Morphemes are matched from both ends of the word, for as long as they spell it.

    `happy` and `ness` give `happi|ness`. Where two or more are left over, the middle is unsure.
    """
    if (cuts := boundaries(row)) is not None:
        return KnownCuts(cuts)
    form: Literal["NFC", "NFD"] = "NFC" if unicodedata.is_normalized("NFC", row.word) else "NFD"
    word = caseless(row.word)
    left = [caseless(unicodedata.normalize(form, part)) for part in row.morphemes if part]
    if left == [word]:
        return KnownCuts([])
    start, end, cuts = 0, len(word), []
    while len(left) > 1 and word.endswith(left[-1], 1, end):
        end -= len(left.pop())
        cuts.append(end)
    while len(left) > 1 and word.startswith(left[0], start, end - 1):
        start += len(left.pop(0))
        cuts.append(start)
    unsure = range(start + 1, end) if len(left) > 1 else ()
    return KnownCuts(sorted(cuts), tuple(unsure)) if cuts else None


def boundaries_as_spelled(analysis: Analysis, word: str) -> list[int] | None:
    """The same in `word`, which may have other capitals or be composed otherwise."""
    cuts = boundaries(analysis)
    if cuts is None or caseless(analysis.word) == caseless(word):
        return cuts

    def plain(text: str) -> str:
        return unicodedata.normalize("NFD", caseless(unicodedata.normalize("NFC", text)))

    places = {plain(word[:at]): at for at in range(1, len(word))}
    heads = [plain(analysis.word[:at]) for at in cuts]
    fits = plain(word) == plain(analysis.word) and all(head in places for head in heads)
    return [places[head] for head in heads] if fits else None


def word_spans(text: str) -> list[tuple[int, int]]:
    """What a gold set might list: the text, what stands between spaces, and the words in that.

    Each stretch comes before those inside it.
    """
    spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []
    for stretch in _BETWEEN_SPACES.finditer(text):
        spans += [stretch.span(), *(w.span() for w in _COMPOUND.finditer(text, *stretch.span()))]
    return list(dict.fromkeys(spans))


def cut_at(word: str, cuts: Iterable[int]) -> Analysis:
    """`cut_at("unkind", [2])` has the morphemes `un` and `kind`."""
    edges = [0, *sorted(set(cuts)), len(word)]
    return Analysis(word, tuple(word[start:end] for start, end in pairwise(edges)))


def caseless(word: str) -> str:
    """In small letters, each in the place of its capital. Turkish and Greek pairs fall together."""
    return word.translate(_IRREGULAR).lower()


def between_spaces(morphemes: Sequence[str]) -> list[str]:
    """SIGMORPHON's measure takes a space for one more separator."""
    return " ".join(morphemes).split(" ")


def why_unplaced(analysis: Analysis) -> str:
    """How morphemes differ from the word that they do not spell."""
    word, joined = (
        unicodedata.normalize("NFC", text) for text in (analysis.word, "".join(analysis.morphemes))
    )
    if word == joined:
        return "letters composed differently"
    word, joined = _UNSEEN.sub("", word), _UNSEEN.sub("", joined)
    if word == joined:
        return "spaces or invisible characters differ"
    return "capitals differ" if word.casefold() == joined.casefold() else "underlying forms"


def why_left_out(row: Analysis) -> str | None:
    """Of the boundary scores. None if one of its analyses spells the word."""
    readings = row.readings if row.alternatives else [row]
    return None if any(boundaries(each) is not None for each in readings) else why_unplaced(row)


def analysis_json(row: Analysis) -> dict[str, Any]:
    told = {"word": row.word, "morphemes": row.morphemes, "boundaries": boundaries(row)}
    return told | {"alternatives": row.alternatives} if row.alternatives else told


def with_bars(parts: Iterable[str]) -> str:
    return "|".join(map(plain_text, parts))
