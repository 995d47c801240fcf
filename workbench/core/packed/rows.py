"""Many lists of numbers in two arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Bytes, Flags, Ints, bounds_of, repeated, sum_by
from workbench.core.kernel import copy_bytes, kernel, prefetch
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings

_LOOK_AHEAD = 24


@dataclass(frozen=True, eq=False)
class Rows:
    """Lists of numbers in one array: list i is `values[bounds[i]:bounds[i + 1]]`."""

    values: NDArray[Any]
    bounds: Ints

    @classmethod
    def join(cls, values: Sequence[NDArray[Any]], lengths: Sequence[Ints]) -> "Rows":
        nothing = np.empty(0, np.int32)
        flat = np.concatenate([nothing, *values], dtype=np.int32)
        return cls(flat, bounds_of(np.concatenate([nothing, *lengths])))

    @classmethod
    def of_bytes(cls, strings: Strings) -> "Rows":
        return cls(pack(strings).data, bounds_of(strings.lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> list[int]:
        return list(self.values[self.bounds[row] : self.bounds[row + 1]].tolist())

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def take(self, rows: NDArray[Any]) -> "Rows":
        lengths = self.lengths[rows]
        bounds = bounds_of(lengths)
        shifts = repeated(self.bounds[rows] - bounds[:-1], lengths)
        return Rows(self.values[shifts + np.arange(bounds[-1])], bounds)

    def holding(self, marked: Flags) -> Ints:
        """The rows with at least one marked value, in order."""
        rows = np.searchsorted(self.bounds, np.flatnonzero(marked), "right") - 1
        return rows[np.diff(rows, prepend=-1) > 0]

    def same_as(self, other: "Rows") -> Flags:
        """Row by row."""
        same: Flags = self.lengths == other.lengths
        ours, theirs = (rows.values[repeated(same, rows.lengths)] for rows in (self, other))
        ends = np.cumsum(self.lengths * same)
        same[ends.searchsorted(np.flatnonzero(ours != theirs), "right")] = False
        return same

    def totals(self, weights: Ints, size: int) -> Ints:
        """How often each value occurs, when each row counts as often as its weight."""
        return sum_by(self.values, repeated(weights, self.lengths), size)


def run_together(parts: Strings, bounds: Ints) -> Strings:
    """One string from the parts between each two bounds."""
    packed = pack(parts)
    return Strings.between(packed.data, np.append(0, packed.ends)[bounds])


def gathered(parts: Strings, numbers: NDArray[Any], bounds: Ints) -> Strings:
    """`run_together(parts.take(numbers), bounds)`, in two passes and no more."""
    # Unsigned, or each use as an index would be tested for counting from the end.
    unsigned: Any = numbers.astype(np.int64, copy=False).view(np.uint64)
    chosen = parts.starts, parts.ends, unsigned
    data, out_bounds = np.empty(_total_length(*chosen), np.uint8), np.zeros_like(bounds)
    _gather(parts.data, *chosen, bounds, data, out_bounds)
    return Strings.between(data, out_bounds)


@kernel
def _total_length(starts: Ints, ends: Ints, numbers: Ints) -> int:
    total = 0
    for at in range(len(numbers)):
        prefetch(starts, numbers[min(at + _LOOK_AHEAD, len(numbers) - 1)])
        total += ends[numbers[at]] - starts[numbers[at]]
    return total


@kernel
def _gather(
    data: Bytes, starts: Ints, ends: Ints, numbers: Ints, bounds: Ints, out: Bytes, out_bounds: Ints
) -> None:
    size, last = 0, len(numbers) - 1
    for row in range(len(bounds) - 1):
        for at in range(bounds[row], bounds[row + 1]):
            prefetch(starts, numbers[min(at + 2 * _LOOK_AHEAD, last)])
            prefetch(data, starts[numbers[min(at + _LOOK_AHEAD, last)]])
            number = numbers[at]
            size = copy_bytes(data, starts[number], ends[number], out, size)
        out_bounds[row + 1] = size
