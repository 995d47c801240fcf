"""Where an analysis puts the boundaries of its word."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import regex

from workbench.core.unicode.display import plain_text
from workbench.corpus.gold.reading import Analysis

_UNSEEN = regex.compile(r"[\s\p{Cf}]")
_BETWEEN_SPACES = regex.compile(r"\S+")
_COMPOUND = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:[-'’\u200c\u200d]+[\p{L}\p{M}\p{N}]+)*")
_IRREGULAR = str.maketrans("İıΣς", "iiσσ")


@dataclass(frozen=True)
class Guide:
    """The gold set that a run is to respect."""

    name: str
    analyses: Sequence[Analysis]


def boundaries(analysis: Analysis) -> list[int] | None:
    """Offsets inside the word, in order; None if the morphemes do not spell it."""
    word, morphemes = analysis
    if "".join(morphemes) != word:
        return None
    return list(accumulate(map(len, filter(None, morphemes))))[:-1]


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


def united(analyses: Iterable[Analysis]) -> list[Analysis]:
    """Each word once, cut wherever any row cuts it. Rows that do not spell their word are gone."""
    cuts: dict[str, list[int]] = {}
    for row in analyses:
        if (found := boundaries(row)) is not None:
            cuts.setdefault(row.word, []).extend(found)
    return [cut_at(word, found) for word, found in cuts.items()]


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


def analysis_json(row: Analysis) -> dict[str, Any]:
    return {"word": row.word, "morphemes": row.morphemes, "boundaries": boundaries(row)}


def with_bars(parts: Iterable[str]) -> str:
    return "|".join(map(plain_text, parts))
