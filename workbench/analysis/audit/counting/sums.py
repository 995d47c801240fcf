"""Counting keys, and gathering rows, in memory that follows what is distinct."""

import numpy as np

from workbench.core.arrays import Ids, Ints
from workbench.core.kernel import EMPTY, kernel, mix, pair_slot, prefetch
from workbench.core.packed.rows import Rows

_LOOK_AHEAD = 16
_STEP = 1 << 16  # keys for each kernel call, all of which might be new


class PairSums:
    """Some sums for each key, which is a pair of ids."""

    def __init__(self, columns: int) -> None:
        self._table, self._size = np.full((1, 1 + columns), EMPTY, np.int64), 0

    def add(self, rows: Ints) -> None:
        """Each row is a key and its amounts."""
        for first in range(0, len(rows), _STEP):
            part = rows[first : first + _STEP]
            self._make_room(self._size + len(part))
            self._size += _add(self._table, part)

    def rows(self) -> Ints:
        """Each key and its sums, in no order. Nothing can be added afterwards."""
        _close_gaps(self._table)
        return self._table[: self._size]

    def _make_room(self, keys: int) -> None:
        if 4 * keys > 3 * len(self._table):
            old, slots = self._table, 1 << (4 * keys // 3).bit_length()
            self._table = np.full((slots, old.shape[1]), EMPTY, np.int64)
            _add(self._table, old)


@kernel
def _add(table: Ints, rows: Ints) -> int:
    """Returns the number of new keys."""
    new, width = 0, table.shape[1]
    for row in range(len(rows)):
        ahead = rows[min(row + _LOOK_AHEAD, len(rows) - 1), 0]
        prefetch(table, width * (mix(mix(ahead)) & (len(table) - 1)))
        if rows[row, 0] == EMPTY:
            continue
        slot = pair_slot(table, rows[row, 0])
        if table[slot, 0] == EMPTY:
            new += 1
            for column in range(width):
                table[slot, column] = rows[row, column]
        else:
            for column in range(1, width):
                table[slot, column] += rows[row, column]
    return new


@kernel
def _close_gaps(table: Ints) -> None:
    size = 0
    for slot in range(len(table)):
        if table[slot, 0] != EMPTY:
            for column in range(table.shape[1]):
                table[size, column] = table[slot, column]
            size += 1


def weighted_counts(rows: Rows, weights: Ints, size: int) -> Ints:
    """`Rows.totals`, without an array as long as the values."""
    totals = np.zeros(size, np.int64)
    _weigh(rows.values, rows.bounds, weights, totals)
    return totals


@kernel
def _weigh(values: Ids, bounds: Ints, weights: Ints, totals: Ints) -> None:
    for row in range(len(weights)):
        if weights[row]:
            for at in range(bounds[row], bounds[row + 1]):
                totals[values[at]] += weights[row]


def bounds_at(rows: Rows, which: Ints) -> Ints:
    bounds = np.zeros(len(which) + 1, np.int64)
    _measure(rows.bounds, which, bounds)
    return bounds


def rows_at(rows: Rows, which: Ints) -> Rows:
    """`Rows.take`, in a time that does not grow with the rows that are left."""
    bounds = bounds_at(rows, which)
    values = np.empty(bounds[-1], np.int32)
    _gather(rows.values, rows.bounds, which, values)
    return Rows(values, bounds)


@kernel
def _measure(bounds: Ints, which: Ints, new_bounds: Ints) -> None:
    for k in range(len(which)):
        new_bounds[k + 1] = new_bounds[k] + bounds[which[k] + 1] - bounds[which[k]]


@kernel
def _gather(values: Ids, bounds: Ints, which: Ints, out: Ids) -> None:
    size = 0
    for k in range(len(which)):
        prefetch(values, bounds[which[min(k + _LOOK_AHEAD, len(which) - 1)]])
        for at in range(bounds[which[k]], bounds[which[k] + 1]):
            out[size] = values[at]
            size += 1
