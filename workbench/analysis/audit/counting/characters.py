"""What the audit asks about each character, and the grapheme clusters that follow from it."""

from functools import cache

import numpy as np
import regex

from workbench.analysis.audit.counting.units import Spelled
from workbench.core.arrays import Flags, Ids
from workbench.core.kernel import helper, kernel

_CLASSES = (
    r"\p{L}",
    r"\p{Ideographic}",
    r"\p{Nd}\p{Lu}\p{Ll}\p{Lo}",
    r"\p{GCB=Control}\r\n\u200C",  # ZWNJ stands alone, since a cut beside it harms none
    *(rf"\p{{GCB={kind}}}" for kind in ("Extend", "ZWJ", "SpacingMark", "Prepend", "RI")),
    *(rf"\p{{GCB={kind}}}" for kind in ("L", "V", "T", "LV", "LVT")),
    *(rf"\p{{InCB={kind}}}" for kind in ("Consonant", "Linker", "Extend")),
    r"\p{Extended_Pictographic}",
)
# A bit for each of those classes.
LETTER, IDEOGRAPH, PLAIN, _CONTROL = (1 << bit for bit in range(4))
_EXTEND, _ZWJ, _SPACING_MARK, _PREPEND, _FLAG = (1 << bit for bit in range(4, 9))
_L, _V, _T, _LV, _LVT = (1 << bit for bit in range(9, 14))
_CONSONANT, _LINKER, _IN_CONJUNCT, _PICTURE = (1 << bit for bit in range(14, 18))


@cache
def _runs() -> "list[regex.Pattern[str]]":
    return [regex.compile(f"[{each}]+") for each in _CLASSES]


def character_traits(text: Spelled) -> Ids:
    """Only its own alphabet is looked up: a table of all Unicode for each class is slow to make."""
    codes, letters = text.alphabet
    alphabet, traits = "".join(map(chr, codes.tolist())), np.zeros(len(codes), np.int32)
    for bit, pattern in enumerate(_runs()):
        flags = bytearray(len(codes))
        for run in pattern.finditer(alphabet, concurrent=False):
            flags[run.start() : run.end()] = b"\1" * len(run[0])
        if 1 in flags:
            traits[np.frombuffer(flags, np.bool_)] |= 1 << bit
    return traits.take(letters)


def grapheme_clusters(text: Spelled, traits: Ids) -> Ids:
    r"""Each character's cluster, by UAX 29. The reference is `\X` of the regex library."""
    clusters = np.empty(len(traits), np.int32)
    _number_clusters(traits, text.begins_row, clusters)
    return clusters


@helper
def _make_syllable(left: int, right: int) -> bool:
    if left & _L:
        return right & (_L | _V | _LV | _LVT) != 0
    if left & (_LV | _V):
        return right & (_V | _T) != 0
    return left & (_LVT | _T) != 0 and right & _T != 0


@kernel
def _number_clusters(traits: Ids, begins_row: Flags, clusters: Ids) -> None:
    number, left = 0, 0
    # What the text so far ends in, for the rules that look further back than one character.
    linked = picture = joined_picture = half_flag = False
    for at in range(len(traits)):
        right = traits[at]
        if begins_row[at] or (left | right) & _CONTROL:
            linked = picture = joined_picture = half_flag = False
            number += 1
        elif not (
            right & (_EXTEND | _ZWJ | _SPACING_MARK)
            or left & _PREPEND
            or _make_syllable(left, right)
            or (linked and right & _CONSONANT)
            or (joined_picture and right & _PICTURE)
            or (half_flag and right & _FLAG)
        ):
            number += 1
        linked = right & _LINKER != 0 or (linked and right & _IN_CONJUNCT != 0)
        joined_picture = picture and right & _ZWJ != 0
        picture = right & _PICTURE != 0 or (picture and right & _EXTEND != 0)
        half_flag = right & _FLAG != 0 and not half_flag
        clusters[at], left = number, right
