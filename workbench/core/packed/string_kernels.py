"""Copying, counting and rewriting the characters of many strings at once."""

from collections.abc import Mapping

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ids, Ints, bounds_of, byte_array
from workbench.core.kernel import copy_bytes, kernel, read_character
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import CODE_POINTS


@kernel
def _pack(
    data: Bytes, starts: Ints, ends: Ints, affix: Bytes, affixed: Flags, after: bool, out: Bytes
) -> None:
    at = 0
    for row in range(len(starts)):
        size = len(affix) * affixed[row]
        affix_at, text_at = (at + ends[row] - starts[row], at) if after else (at, at + size)
        copy_bytes(data, starts[row], ends[row], out, text_at)
        for offset in range(size):
            out[affix_at + offset] = affix[offset]
        at += size + ends[row] - starts[row]


def pack(
    strings: Strings, affix: str = "", where: Flags | None = None, after: bool = False
) -> Strings:
    """A copy with the strings in order and side by side, some with a prefix or a suffix."""
    affixed = np.ones(len(strings), np.bool_) if where is None else where
    added = byte_array(affix.encode())
    bounds = bounds_of(strings.lengths + affixed * len(added))
    out = np.empty(bounds[-1], np.uint8)
    _pack(strings.data, strings.starts, strings.ends, added, affixed, after, out)
    return Strings.between(out, bounds)


def terminated(lines: Strings) -> Strings:
    """The lines as one text in which a line feed follows each. They must fill their array."""
    if len(lines.data) == lines.lengths.sum() + len(lines):
        return lines
    shifts = np.arange(len(lines))
    data = np.insert(lines.data, lines.ends, ord("\n"))
    return Strings(data, lines.starts + shifts, lines.ends + shifts)


def replace_rows(strings: Strings, rows: Ints, replacements: Strings) -> Strings:
    """A copy in which the given rows are replaced."""
    joined = Strings.join([pack(strings), replacements])
    order = np.arange(len(strings))
    order[rows] = len(strings) + np.arange(len(rows))
    return pack(joined.take(order))


@kernel
def _count_members(data: Bytes, starts: Ints, ends: Ints, members: Flags, out: Ints) -> None:
    for row in range(len(starts)):
        at, found = starts[row], 0
        while at < ends[row]:
            code, at = read_character(data, at)
            found += members[code]
        out[row] = found


def count_members(strings: Strings, members: Flags) -> Ints:
    """How many characters of each string belong to a set of code points."""
    counts = np.empty(len(strings), np.int64)
    _count_members(strings.data, strings.starts, strings.ends, members, counts)
    return counts


@kernel
def _decode(data: Bytes, starts: Ints, ends: Ints, codes: Ids, bounds: Ints) -> None:
    size = 0
    for row in range(len(starts)):
        at = starts[row]
        while at < ends[row]:
            codes[size], at = read_character(data, at)
            size += 1
        bounds[row + 1] = size


def code_points(strings: Strings) -> tuple[Ids, Ints]:
    """All the code points in one array, and where each string's begin."""
    codes = np.empty(int(strings.lengths.sum()), np.int32)
    bounds = np.zeros(len(strings) + 1, np.int64)
    _decode(strings.data, strings.starts, strings.ends, codes, bounds)
    return codes[: bounds[-1]], bounds


@kernel
def _locate(data: Bytes, starts: Ints, ends: Ints, places: Ints) -> None:
    size = 0
    for row in range(len(starts)):
        for at in range(starts[row], ends[row]):
            places[size] = at
            size += data[at] & 0xC0 != 0x80


def character_places(strings: Strings, characters: int) -> Ints:
    """The byte of their data at which each of their characters begins."""
    places = np.empty(characters + 1, np.int64)
    _locate(strings.data, strings.starts, strings.ends, places)
    return places[:-1]


@kernel
def _tally(data: Bytes, starts: Ints, ends: Ints, weights: Ints, tally: Ints) -> None:
    for row in range(len(starts)):
        at = starts[row]
        while at < ends[row]:
            code, at = read_character(data, at)
            tally[code] += weights[row]


def character_counts(strings: Strings, weights: Ints) -> Ints:
    """The weighted count of every code point."""
    tally = np.zeros(CODE_POINTS, np.int64)
    _tally(strings.data, strings.starts, strings.ends, weights, tally)
    return tally


@kernel
def _translate(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    by_byte: bool,
    rules: Ids,
    texts: Bytes,
    text_bounds: Ints,
    out: Bytes,
    bounds: Ints,
) -> None:
    size = 0
    for row in range(len(starts)):
        at = starts[row]
        while at < ends[row]:
            code, after = (int(data[at]), at + 1) if by_byte else read_character(data, at)
            rule = rules[code]
            if rule:
                size = copy_bytes(texts, text_bounds[rule - 1], text_bounds[rule], out, size)
            else:
                size = copy_bytes(data, at, after, out, size)
            at = after
        bounds[row + 1] = size


class Translation:
    """`str.translate` for many strings; with `by_byte`, the table's keys are bytes."""

    def __init__(self, table: Mapping[int, str], by_byte: bool = False) -> None:
        texts = Strings.of(table.values())
        self._rules = np.zeros(CODE_POINTS, np.int32)
        self._rules[list(table)] = np.arange(1, len(table) + 1)
        self._texts = np.pad(texts.data, (0, 16))  # so that all are copied the quick way
        self._bounds = bounds_of(texts.lengths)
        self._growth = int(texts.lengths.max(initial=1)) or 1
        self._by_byte = by_byte

    def __call__(self, strings: Strings) -> Strings:
        out = np.empty(int(strings.lengths.sum()) * self._growth, np.uint8)
        bounds = np.zeros(len(strings) + 1, np.int64)
        text = (strings.data, strings.starts, strings.ends)
        _translate(*text, self._by_byte, self._rules, self._texts, self._bounds, out, bounds)
        return Strings.between(out[: bounds[-1]], bounds)
