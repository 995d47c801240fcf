"""The spelling of every entry, as kernels need it: for tie rules, and to notice a respelling."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ids, Ints, Records
from workbench.core.kernel import EMPTY, helper, kernel, mix, pair_slot

FACTS = np.dtype(
    [
        ("size", "i8"),
        ("longest", "i8"),
        ("reserved", "i8"),  # entries below this id are never the result of a merge
        ("continuation", "i8"),  # the length of the mark that a right part loses
        ("space", "i8"),  # the symbol for one
        ("most_words", "i8"),  # in an entry, or 0 for any number
        ("byte_fallback", "?"),
    ],
    align=True,
)


WHOLE, NEXT_BYTE, STRAY_BYTE = 0, -1, -2


class Entries(NamedTuple):
    codes: Ids
    bounds: Ints
    lengths: Ints  # in starting symbols
    # Where characters are kept whole: the bytes that the start of one lacks, or one of the above.
    lacking: Ints
    table: Ints  # from the hash of a spelling to its id
    facts: Records


@helper
def compare(entries: Entries, first: int, second: int) -> int:
    """Below, at or above zero, by code point."""
    a, b = entries.bounds[first], entries.bounds[second]
    while a < entries.bounds[first + 1] and b < entries.bounds[second + 1]:
        if entries.codes[a] != entries.codes[b]:
            return int(entries.codes[a] - entries.codes[b])
        a, b = a + 1, b + 1
    return int((entries.bounds[first + 1] - a) - (entries.bounds[second + 1] - b))


@helper
def _slot(entries: Entries, entry: int) -> tuple[int, int]:
    key = 0
    for at in range(entries.bounds[entry], entries.bounds[entry + 1]):
        key = mix(key ^ (entries.codes[at] + 1))
    key &= (1 << 62) - 1
    slot = pair_slot(entries.table, key)
    while entries.table[slot, 0] != EMPTY and compare(entries, entries.table[slot, 1], entry):
        key += 1
        slot = pair_slot(entries.table, key)
    return slot, key


@helper
def keep_draft(entries: Entries) -> None:
    """Make the spelling after the last entry an entry."""
    facts = entries.facts[0]
    slot, key = _slot(entries, facts.size)
    entries.table[slot, 0], entries.table[slot, 1] = key, facts.size
    facts.longest = max(facts.longest, entries.bounds[facts.size + 1] - entries.bounds[facts.size])
    facts.size += 1


@kernel
def keep_alphabet(entries: Entries, size: int) -> None:
    for _ in range(size):
        keep_draft(entries)


@helper
def draft(entries: Entries, left: int, right: int) -> int:
    """Spell a pair after the last entry. Returns its id, old or new, or EMPTY if it is barred."""
    codes, bounds, facts = entries.codes, entries.bounds, entries.facts[0]
    lacking = entries.lacking
    if lacking[left] == WHOLE and lacking[right] == WHOLE:
        lacking[facts.size] = WHOLE
    elif lacking[left] > 0 and lacking[right] == NEXT_BYTE:
        lacking[facts.size] = lacking[left] - 1
    else:
        return EMPTY
    start = end = bounds[facts.size]
    for at in range(bounds[left], bounds[left + 1]):
        codes[end], end = codes[at], end + 1
    for at in range(bounds[right] + facts.continuation, bounds[right + 1]):
        codes[end], end = codes[at], end + 1
    bounds[facts.size + 1] = end
    entries.lengths[facts.size] = entries.lengths[left] + entries.lengths[right]
    if facts.most_words:
        words = 1
        for at in range(start + 1, end):
            if codes[at] == facts.space:
                words += 1
        if words > facts.most_words:
            return EMPTY
    # Decoders would take any entry shaped like <0x41> for a byte.
    if facts.byte_fallback and end - start == 6 and codes[end - 1] == ord(">"):
        opening = (codes[start], codes[start + 1], codes[start + 2])
        if opening == (ord("<"), ord("0"), ord("x")):
            return EMPTY
    known: int = entries.table[_slot(entries, facts.size)[0], 1]
    if known == EMPTY:
        return int(facts.size)
    return EMPTY if known < facts.reserved else known


def bytes_lacking(data: bytes) -> int:
    """For whole characters, the start of one, or a single byte."""
    with suppress(UnicodeDecodeError):
        data.decode()
        return WHOLE
    if data[0] < 0xC0:
        return NEXT_BYTE
    if not 0xC2 <= data[0] <= 0xF4:
        return STRAY_BYTE
    return (2 if data[0] < 0xE0 else 3 if data[0] < 0xF0 else 4) - len(data)
