"""Where an analysis puts the boundaries of its word."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import regex

from workbench.text.gold import Analysis

_UNSEEN = regex.compile(r"[\s\p{Cf}]")


def boundaries(analysis: Analysis) -> list[int] | None:
    """Offsets inside the word, in order; None if the morphemes do not spell it."""
    word, morphemes = analysis
    if "".join(morphemes) != word:
        return None
    return list(accumulate(map(len, filter(None, morphemes))))[:-1]


def cut_at(word: str, cuts: Iterable[int]) -> Analysis:
    """`cut_at("unkind", [2])` has the morphemes `un` and `kind`."""
    edges = [0, *sorted(set(cuts)), len(word)]
    return Analysis(word, tuple(word[start:end] for start, end in pairwise(edges)))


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
