"""Names for the array types that kernels share, and helpers around them."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Records = NDArray[Any]  # rows with named fields

A = TypeVar("A", bound=NDArray[Any])
# Some of numpy holds the GIL, and so stops the window. It gets this many elements at a time.
_AT_ONCE = 1 << 18


def byte_array(data: bytes) -> Bytes:
    # A read-only array would be another type to numba, and compile every kernel twice.
    return np.frombuffer(bytearray(data), np.uint8)


def with_room(array: A, rows: int) -> A:
    """`array`, or a larger copy padded with zeros if it has fewer than `rows` rows."""
    if len(array) >= rows:
        return array
    larger: Any = np.zeros((max(rows, len(array) * 3 // 2), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger  # type: ignore[no-any-return]


def bounds_of(lengths: NDArray[Any]) -> Ints:
    """Where consecutive runs of these lengths begin, and where the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    bounds[1:] = lengths  # a sum that also converts would hold the GIL throughout
    return np.cumsum(bounds, out=bounds)


def batches(bounds: Ints, size: int) -> Iterator[slice]:
    """Slices of the runs between `bounds`, each about `size` long and at least one run."""
    first, runs = 0, len(bounds) - 1
    while first < runs:
        last = int(np.searchsorted(bounds, bounds[first] + size, "right")) - 1
        last = min(max(last, first + 1), runs)
        yield slice(first, last)
        first = last


def sum_by(groups: NDArray[Any], weights: Ints, size: int) -> Ints:
    """The weights summed by group. `bincount` would round them through floats."""
    sums = np.zeros(size, np.int64)
    for at in range(0, len(groups), _AT_ONCE):
        np.add.at(sums, groups[at : at + _AT_ONCE], weights[at : at + _AT_ONCE])
    return sums


def repeated(values: A, times: NDArray[Any]) -> A:
    """`np.repeat`, for arrays as long as a corpus."""
    bounds = bounds_of(times)
    whole: Any = np.empty(bounds[-1], values.dtype)
    for rows in batches(bounds, _AT_ONCE):
        whole[bounds[rows.start] : bounds[rows.stop]] = np.repeat(values[rows], times[rows])
    return whole  # type: ignore[no-any-return]
