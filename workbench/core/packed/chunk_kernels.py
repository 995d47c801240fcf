"""Cutting lines into chunks and counting them; `chunks.py` defines both."""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ints, with_room
from workbench.core.kernel import helper, kernel, load64, mix, prefetch, read_character
from workbench.core.packed import chunks
from workbench.core.packed.chunks import HELD_OUT_MODULUS, HELD_OUT_REMAINDER, ChunkCounts, Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import class_table

_SOLID, _MARK, _FRAGILE, _WHITE = range(4)
_LOOK_AHEAD = 32


@cache
def _kinds() -> Bytes:
    return class_table([(r"\s", _WHITE), (chunks.FRAGILE, _FRAGILE), (chunks.MARKS, _MARK)], _SOLID)


@cache
def _crc_tables() -> Ints:
    """Row k holds what a byte adds to a CRC-32 when k more bytes follow it."""
    inputs = [[bytes([byte]) + bytes(k) for byte in range(256)] for k in range(8)]
    return np.array([[zlib.crc32(b, 0xFFFFFFFF) ^ 0xFFFFFFFF for b in row] for row in inputs])


@helper
def _crc32(data: Bytes, at: int, end: int, tables: Ints) -> int:
    crc = 0xFFFFFFFF
    while at + 8 <= end:
        block, crc = load64(data, at) ^ crc, 0
        for k in range(8):
            crc ^= tables[7 - k, (block >> (8 * k)) & 0xFF]
        at += 8
    for position in range(at, end):
        crc = tables[0, (crc ^ data[position]) & 0xFF] ^ (crc >> 8)
    return crc ^ 0xFFFFFFFF


@kernel
def _hold_out(data: Bytes, starts: Ints, ends: Ints, tables: Ints, flags: Flags) -> None:
    for line in range(len(starts)):
        crc = _crc32(data, starts[line], ends[line], tables)
        flags[line] = crc % HELD_OUT_MODULUS == HELD_OUT_REMAINDER


def held_out(lines: Strings) -> Flags:
    flags = np.empty(len(lines), np.bool_)
    _hold_out(lines.data, lines.starts, lines.ends, _crc_tables(), flags)
    return flags


@kernel
def _fingerprint(data: Bytes, starts: Ints, ends: Ints, kinds: Bytes, prints: Ints) -> None:
    for line in range(len(starts)):
        at, value = starts[line], 0
        while at < ends[line]:
            code, at = read_character(data, at)
            if kinds[code] != _WHITE:
                value = mix(value + code + 1)
        prints[line] = value


def fingerprints(lines: Strings) -> Ints:
    """A 64-bit hash of each line without its white space. That of a blank line is 0."""
    prints = np.empty(len(lines), np.int64)
    _fingerprint(lines.data, lines.starts, lines.ends, _kinds(), prints)
    return prints


@kernel
def _cut(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    kinds: Bytes,
    spans: Ints,
    words: Ints,
    characters: Ints,
) -> int:
    """Fill the rows of `spans` with each chunk's start, end and line."""
    size = 0
    for line in range(len(starts)):
        start, end = starts[line], ends[line]
        at, after_solid, after_white, word_count, character_count = start, False, True, 0, 0
        while at < end:
            code, after = read_character(data, at)
            kind = kinds[code]
            may_cut = code == 0x20 and after_solid and after < end
            if may_cut and kinds[read_character(data, after)[0]] == _SOLID:
                spans[0, size], spans[1, size], spans[2, size] = start, at, line
                size, start = size + 1, at
            if kind != _MARK:
                after_solid = kind == _SOLID
            word_count += after_white and kind != _WHITE
            character_count += 1
            at, after_white = after, kind == _WHITE
        if end > start:
            spans[0, size], spans[1, size], spans[2, size] = start, end, line
            size += 1
        words[line], characters[line] = word_count, character_count
    return size


@dataclass(frozen=True, eq=False)
class CutLines:
    """Some lines, their sizes, and their chunks with the line of each."""

    lines: Strings
    words: Ints
    characters: Ints
    chunks: Strings
    line_of: Ints
    initial: Flags


def cut_lines(lines: Strings) -> CutLines:
    spans = np.empty((3, int(lines.lengths.sum()) // 2 + len(lines)), np.int64)
    words, characters = np.empty((2, len(lines)), np.int64)
    size = _cut(lines.data, lines.starts, lines.ends, _kinds(), spans, words, characters)
    starts, ends, line_of = spans[:, :size]
    pieces = Strings(lines.data, starts, ends)
    return CutLines(lines, words, characters, pieces, line_of, starts == lines.starts[line_of])


@kernel
def _count(
    numbers: Ints, initial: Flags, counts: Ints, held: Flags, all_initial: Flags, totals: Ints
) -> None:
    for row in range(len(numbers)):
        ahead = numbers[min(row + _LOOK_AHEAD, len(numbers) - 1)]
        prefetch(totals, 2 * ahead)
        prefetch(all_initial, ahead)
        all_initial[numbers[row]] = initial[row]
        totals[numbers[row], int(held[row])] += counts[row]


class ChunkCounter:
    def __init__(self) -> None:
        self._interner = Interner()
        self._initial = np.zeros(0, np.bool_)
        self._totals = np.zeros((0, 2), np.int64)  # in training lines, in held-out lines

    def add(self, texts: Texts, held: Flags) -> None:
        numbers = self._interner.add(texts.strings, texts.initial)
        self._initial = with_room(self._initial, len(self._interner))
        self._totals = with_room(self._totals, len(self._interner))
        _count(numbers, texts.initial, texts.counts, held, self._initial, self._totals)

    def result(self) -> ChunkCounts:
        size = len(self._interner)
        training, held = self._totals[:size].T
        texts = Texts(self._interner.strings, self._initial[:size], training + held)
        return ChunkCounts(texts, held.copy())
