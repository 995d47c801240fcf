"""Counting words together with the ways that they were cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ids, Ints, with_room
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings


def as_strings(numbers: Ids, starts: Ints, ends: Ints) -> Strings:
    """Stretches of numbers as bytes, so that equal ones can be found as equal words are."""
    return Strings(numbers.view(np.uint8), starts * 4, ends * 4)


def as_rows(packed: Strings) -> Rows:
    """The way back, for strings that lie side by side."""
    return Rows(packed.data.view(np.int32), np.append(packed.starts, len(packed.data)) // 4)


@dataclass(frozen=True, eq=False)
class Tallied:
    """Each distinct row, in order of first appearance, as numbers into its columns' values."""

    values: list[Strings]
    numbers: list[Ids]
    counts: Ints


class CutTally:
    """Counts distinct rows of strings."""

    def __init__(self, width: int) -> None:
        self._columns, self._rows = [Interner() for _ in range(width)], Interner()
        self._counts = np.zeros(0, np.int64)

    def add(self, columns: Sequence[Strings], weights: Ints) -> None:
        numbers = [known.add(each) for known, each in zip(self._columns, columns, strict=True)]
        flat = np.stack(numbers, axis=1).astype(np.int32).ravel()
        bounds = np.arange(len(weights) + 1) * len(columns)
        rows = self._rows.add(as_strings(flat, bounds[:-1], bounds[1:]))
        self._counts = with_room(self._counts, len(self._rows))
        np.add.at(self._counts, rows, weights)

    def result(self) -> Tallied:
        numbers = as_rows(self._rows.strings).values.reshape(-1, len(self._columns))
        values = [column.strings for column in self._columns]
        return Tallied(values, list(numbers.T), self._counts[: len(self._rows)])
