"""Unicode facts as tables, taken from the `regex` library's character classes."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import groupby, permutations
from typing import Literal

import numpy as np
import regex

from workbench.core.arrays import Bytes, Flags

CODE_POINTS = 0x110000
ZWNJ, ZWJ = "\u200c", "\u200d"
# Normal forms come from Python, character classes from `regex`.
VERSION = f"{unicodedata.unidata_version} (regex {regex.__version__})"
_LONG_MARKS = regex.compile(r"[\p{M}\uFF9E\uFF9F]{64,}")
_LETTER_WITH_MARKS = regex.compile(r"(?s).\P{ccc=0}*")
_MOST_PERMUTED = 6  # code points of one letter


def normalized(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """`unicodedata.normalize`, whose own sorting of a run of marks takes quadratic time."""
    if len(text) >= 64:
        apart = partial(unicodedata.normalize, "NFKD" if "K" in form else "NFD")
        text = _LONG_MARKS.sub(lambda run: _in_order("".join(map(apart, run[0]))), text)
    return unicodedata.normalize(form, text)


def _in_order(marks: str) -> str:
    runs = groupby(marks, lambda mark: unicodedata.combining(mark) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)


def equivalents(text: str) -> list[list[str]]:
    """For each letter with its marks, all its spellings: composed, decomposed or in between."""
    return list(map(_spellings, _LETTER_WITH_MARKS.findall(normalized("NFC", text))))


@lru_cache(4096)
def _spellings(letter: str) -> list[str]:
    apart = normalized("NFD", letter)
    if len(apart) > _MOST_PERMUTED:
        return sorted({letter, apart})
    orders = {"".join(order) for order in permutations(apart)}
    same = (order for order in orders if normalized("NFD", order) == apart)
    return sorted({spelled for order in same for spelled in _compositions(order)})


def _compositions(apart: str) -> list[str]:
    found = [] if apart else [""]
    for end in range(1, len(apart) + 1):
        heads = _composed().get(apart[:end], [])
        heads = [apart[0], *heads] if end == 1 else heads
        found += [head + rest for head in heads for rest in _compositions(apart[end:])]
    return found


@cache
def _composed() -> dict[str, list[str]]:
    """The characters that have each decomposition."""
    found: dict[str, list[str]] = {}
    for character in characters(r"\P{NFD_QC=Y}"):
        if (apart := unicodedata.normalize("NFD", character)) != character:
            found.setdefault(apart, []).append(character)
    return found


@cache
def _every_character() -> str:
    """The codec would take long over the surrogates."""
    ranges = ((0, 0xD800), (0xE000, CODE_POINTS))
    low, high = (np.arange(*codes, dtype="<u4").tobytes().decode("utf-32-le") for codes in ranges)
    return "".join([low, *map(chr, range(0xD800, 0xE000)), high])


@cache
def members(character_class: str) -> Flags:
    r"""Which code points a class such as `\p{L}\p{M}` (written without brackets) holds."""
    flags = np.zeros(CODE_POINTS, np.bool_)
    if character_class:
        for match in regex.finditer(f"[{character_class}]+", _every_character(), concurrent=True):
            flags[match.start() : match.end()] = True
    return flags


def characters(character_class: str) -> list[str]:
    return list(map(chr, np.flatnonzero(members(character_class)).tolist()))


def class_table(classes: Sequence[tuple[str, int]], default: int) -> Bytes:
    """A label for every code point: that of the first class that holds it."""
    table = np.full(CODE_POINTS, default, np.uint8)
    for character_class, label in reversed(classes):
        table[members(character_class)] = label
    return table


def unescape(text: str) -> str:
    r"""`\u200c` and `\U0001F98A` as the characters, for typing what cannot be seen."""
    pattern = r"\\u([0-9A-Fa-f]{4})|\\U(00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4})"
    return regex.sub(pattern, lambda match: chr(int(match[1] or match[2], 16)), text)


def escape(text: str) -> str:
    def spelled(match: "regex.Match[str]") -> str:
        code = ord(match[0])
        return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"

    return regex.sub(r"[\s\p{C}]", spelled, text)


def graphemes(text: str) -> list[str]:
    return regex.findall(r"\X", text)
