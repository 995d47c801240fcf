"""Numbering distinct strings in order of first appearance, at memory speed.

Open addressing. A slot holds a string of up to 16 bytes inline, so most look-ups touch one cache
line; a longer string leaves its first 8 bytes and a hash there. Strings are hashed a group at a
time and their slots prefetched, so that the cache misses overlap.
"""

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ints, with_room
from workbench.core.kernel import copy_bytes, helper, kernel, load64, mix, prefetch
from workbench.core.packed.strings import Strings

# A slot's columns. LABEL is the length and the flag above the number plus one; zero when free.
# A key has these too, and then the slot where its search begins.
HEAD, TAIL, LABEL, HOME = range(4)
_NUMBER_MASK = 0xFFFFFFFF
_GROUP = 32
_STEP = 1 << 16  # strings for each kernel call, all of which might be new


@helper
def _first_bytes(value: int, size: int) -> int:
    return value & ((1 << (4 * size) << (4 * size)) - 1)  # two shifts, as one by 64 is undefined


@helper
def _read(data: Bytes, start: int, end: int) -> int:
    """Up to eight bytes as one number."""
    size = max(0, min(end - start, 8))
    if start + 8 <= len(data):
        return _first_bytes(load64(data, start), size)
    value = 0
    for offset in range(size):
        value |= int(data[start + offset]) << (8 * offset)
    return value


@helper
def _key(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """The head and the tail."""
    if end - start <= 16 and start + 16 <= len(data):
        size = min(end - start, 8)
        head = _first_bytes(load64(data, start), size)
        return head, _first_bytes(load64(data, start + 8), end - start - size)
    tail = _read(data, start + 8, end)
    for at in range(start + 16, end, 8):
        tail = mix(tail) ^ _read(data, at, end)
    return _read(data, start, end), tail


@helper
def _home(head: int, tail: int, label: int, slots: Ints) -> int:
    return mix(mix(mix(head) ^ tail) ^ (label >> 32)) & (len(slots) - 1)


@helper
def _same(data: Bytes, start: int, end: int, arena: Bytes, other: int) -> bool:
    shift = other - start
    at = start + 8
    while at < end and _read(data, at, end) == _read(arena, at + shift, end + shift):
        at += 8
    return at >= end


@kernel
def _intern(
    slots: Ints,
    arena: Bytes,
    bounds: Ints,
    size: int,
    data: Bytes,
    starts: Ints,
    ends: Ints,
    flags: Flags,
    insert: bool,
    keys: Ints,
    numbers: Ints,
) -> int:
    for first in range(0, len(starts), _GROUP):
        group = min(_GROUP, len(starts) - first)
        for member in range(group):
            start, end = starts[first + member], ends[first + member]
            head, tail = _key(data, start, end)
            label = ((end - start) * 2 + flags[first + member]) << 32
            keys[member, HEAD], keys[member, TAIL], keys[member, LABEL] = head, tail, label
            keys[member, HOME] = slot = _home(head, tail, label, slots)
            prefetch(slots, 3 * slot)
            prefetch(slots, 3 * slot + 5)  # the next slot's end may lie in another cache line
        for member in range(group):
            start, end = starts[first + member], ends[first + member]
            head, tail, label = keys[member, HEAD], keys[member, TAIL], keys[member, LABEL]
            slot = keys[member, HOME]
            # Most strings are short and in their first slot. Testing that at once saves a third.
            found = slots[slot, LABEL]
            other = (slots[slot, HEAD] ^ head) | (slots[slot, TAIL] ^ tail) | (found ^ label) >> 32
            if not other and found and end - start <= 16:
                numbers[first + member] = (found & _NUMBER_MASK) - 1
                continue
            while slots[slot, LABEL] and not (
                slots[slot, HEAD] == head
                and slots[slot, TAIL] == tail
                and slots[slot, LABEL] & ~_NUMBER_MASK == label
                and (
                    end - start <= 16
                    or _same(data, start, end, arena, bounds[slots[slot, LABEL] - label - 1])
                )
            ):
                slot = (slot + 1) & (len(slots) - 1)
            if insert and not slots[slot, LABEL]:
                bounds[size + 1] = copy_bytes(data, start, end, arena, bounds[size])
                size += 1
                slots[slot, HEAD], slots[slot, TAIL], slots[slot, LABEL] = head, tail, label | size
            numbers[first + member] = (slots[slot, LABEL] & _NUMBER_MASK) - 1
    return size


@kernel
def _rehash(old: Ints, new: Ints) -> None:
    for row in range(len(old)):
        if old[row, LABEL]:
            slot = _home(old[row, HEAD], old[row, TAIL], old[row, LABEL], new)
            while new[slot, LABEL]:
                slot = (slot + 1) & (len(new) - 1)
            for column in range(3):
                new[slot, column] = old[row, column]


class Interner:
    """Gives each distinct (string, flag) a number: 0 to the first, 1 to the next new one."""

    def __init__(self, room: int = 32) -> None:
        """With `room` for that many short strings, it need not grow until it has them."""
        self._slots = _slots_for(room)
        self._arena = np.zeros(16 * room, np.uint8)
        self._bounds = np.zeros(room + 1, np.int64)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def strings(self) -> Strings:
        """The distinct strings, by number."""
        bounds = self._bounds[: self._size + 1]
        return Strings.between(self._arena[: bounds[-1]], bounds)

    def add(self, strings: Strings, flags: Flags | None = None) -> Ints:
        return self._numbers(strings, flags, insert=True)

    def find(self, strings: Strings, flags: Flags | None = None) -> Ints:
        """The numbers, with -1 for strings that were never added."""
        return self._numbers(strings, flags, insert=False)

    def _numbers(self, strings: Strings, flags: Flags | None, insert: bool) -> Ints:
        flags = np.zeros(len(strings), np.bool_) if flags is None else flags
        numbers = np.empty(len(strings), np.int64)
        keys = np.empty((_GROUP, 4), np.int64)
        for first in range(0, len(strings), _STEP):
            rows = slice(first, first + _STEP)
            part = strings.take(rows)
            if insert:
                self.make_room(part)
            table = (self._slots, self._arena, self._bounds, self._size)
            self._size = _intern(
                *table, part.data, part.starts, part.ends, flags[rows], insert, keys, numbers[rows]
            )
        return numbers

    def make_room(self, strings: Strings) -> None:
        """As if all were new. `add` does this by itself, a part at a time."""
        most = self._size + len(strings)
        self._arena = with_room(self._arena, self._bounds[self._size] + strings.lengths.sum())
        self._bounds = with_room(self._bounds, most + 1)
        if most * 3 > len(self._slots) * 2:
            slots = _slots_for(most)
            _rehash(self._slots, slots)
            self._slots = slots


def _slots_for(strings: int) -> Ints:
    return np.zeros((1 << (strings * 3 // 2).bit_length(), 3), np.int64)
