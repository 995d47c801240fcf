"""Many strings in three arrays, so that millions cost no Python objects and hold no GIL."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bytes, Flags, Ints, batches, bounds_of, byte_array


@dataclass(frozen=True, eq=False)
class Strings:
    """String i is the UTF-8 in `data[starts[i]:ends[i]]`."""

    data: Bytes
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Strings":
        listed = list(texts)
        bounds = bounds_of(np.fromiter(map(len, listed), np.int64, len(listed)))
        data = byte_array("".join(listed).encode())
        if len(data) > bounds[-1]:  # from characters to bytes
            bounds = np.append(np.flatnonzero(data & 0xC0 != 0x80), len(data))[bounds]
        return cls.between(data, bounds)

    @classmethod
    def of_bytes(cls, items: Sequence[bytes]) -> "Strings":
        lengths = np.fromiter(map(len, items), np.int64, len(items))
        return cls.between(byte_array(b"".join(items)), bounds_of(lengths))

    @classmethod
    def between(cls, data: Bytes, bounds: Ints) -> "Strings":
        return cls(data, bounds[:-1], bounds[1:])

    @classmethod
    def lines_of(cls, text: bytes) -> "Strings":
        """The lines of a text in which each ends with a line feed."""
        data = byte_array(text)
        ends = np.flatnonzero(data == ord("\n"))
        return cls(data, np.concatenate(([0], ends + 1))[:-1], ends)

    @classmethod
    def join(cls, parts: Sequence["Strings"]) -> "Strings":
        if len(parts) < 2:
            return parts[0] if parts else cls.of([])
        shifts = bounds_of(np.array([len(part.data) for part in parts]))[:-1]
        return cls(
            np.concatenate([part.data for part in parts]),
            np.concatenate([p.starts + shift for p, shift in zip(parts, shifts, strict=True)]),
            np.concatenate([p.ends + shift for p, shift in zip(parts, shifts, strict=True)]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> str:
        return self.raw(index).decode()

    def __iter__(self) -> Iterator[str]:
        view = self.data.data
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            yield str(view[start:end], "utf-8")

    def as_lines(self) -> str | None:
        """Each string and a line feed, if they lie side by side and hold no line feed."""
        if not len(self) or not np.array_equal(self.starts[1:], self.ends[:-1]):
            return None
        text = self.data[self.starts[0] : self.ends[-1]]
        if (text == ord("\n")).any():
            return None
        return np.insert(text, self.ends - self.starts[0], ord("\n")).tobytes().decode()

    def tolist(self) -> list[str]:
        lines = self.as_lines()
        return list(self) if lines is None else lines.split("\n")[:-1]

    def raw(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.ends[index]].tobytes()

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def take(self, which: slice | NDArray[Any]) -> "Strings":
        """Some of the strings, sharing their bytes."""
        return Strings(self.data, self.starts[which], self.ends[which])

    def batches(self, size: int = 1 << 20) -> Iterator[slice]:
        """Slices that hold about `size` bytes each."""
        return batches(bounds_of(self.lengths + 1), size)

    def find(self, needle: bytes) -> tuple[Ints, Ints]:
        """The string and the position in `data` of every match. The strings must be in order."""
        if not len(self) or not needle:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        first, last = int(self.starts[0]), max(0, int(self.ends[-1]) - len(needle) + 1)
        # The last byte is the most selective one in scripts that share their lead bytes.
        tails = self.data[first + len(needle) - 1 : last + len(needle) - 1]
        found = first + np.flatnonzero(tails == needle[-1])
        for offset, byte in enumerate(needle[:-1]):
            found = found[self.data[found + offset] == byte]
        owners = np.searchsorted(self.starts, found, "right") - 1
        inside = found + len(needle) <= self.ends[owners]
        return owners[inside], found[inside]

    def beginning_with(self, head: bytes) -> Flags:
        flags = self.lengths >= len(head)
        for offset, byte in enumerate(head if flags.any() else b""):
            flags &= self.data.take(self.starts + offset, mode="clip") == byte
        return flags

    def containing(self, needle: bytes) -> Flags:
        flags = np.zeros(len(self), np.bool_)
        flags[self.find(needle)[0]] = True
        return flags

    def sort_order(self) -> Ints:
        """The stable order by code point: sort by seven bytes, then only the ties by the next."""
        order = np.arange(len(self))
        tied, groups, depth = order.copy(), np.zeros(len(self), np.int64), 0
        while len(tied):
            keys = self._sort_keys(order[tied], depth)
            ranked = np.lexsort((keys, groups)) if depth else np.argsort(keys, kind="stable")
            order[tied], keys = order[tied][ranked], keys[ranked]
            same = (keys[1:] == keys[:-1]) & (groups[1:] == groups[:-1]) & (keys[1:] & 0xFF == 8)
            again = np.append(same, False) | np.append(False, same)
            tied, groups, depth = tied[again], bounds_of(~same)[again], depth + 7
        return order

    def _sort_keys(self, rows: Ints, depth: int) -> NDArray[np.uint64]:
        """Seven bytes from `depth` on, then how many are left (8 for more)."""
        starts = self.starts[rows] + depth
        left = self.ends[rows] - starts
        keys = np.zeros((len(rows), 8), np.uint8)
        for offset in range(min(7, int(left.max()))):
            keys[:, offset] = self.data.take(starts + offset, mode="clip") * (left > offset)
        keys[:, 7] = np.minimum(left, 8)
        return keys.view(">u8").ravel().astype(np.uint64)
