"""A table's contents as arrays, so that sorting and filtering are one permutation. No Qt here."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.arrays import Flags, Ints
from workbench.base.wording import percent
from workbench.studies.search import matching
from workbench.text.display import NO_FIGURE
from workbench.text.strings import Strings


@dataclass(eq=False)
class Column(ABC):
    title: str
    about: str

    @abstractmethod
    def value(self, row: int) -> object:
        """What is copied and saved."""

    @abstractmethod
    def text(self, row: int) -> str: ...

    @abstractmethod
    def sort_keys(self) -> NDArray[Any]: ...


@dataclass(eq=False)
class Numbers(Column):
    values: NDArray[Any]  # NaN where there was nothing to measure
    pattern: str = "{:,}"
    blank: object = None  # a value that stands for "none"

    def value(self, row: int) -> object:
        value = self.values.item(row)
        return "" if value == self.blank or math.isnan(value) else value

    def text(self, row: int) -> str:
        value = self.values.item(row)
        if math.isnan(value):
            return NO_FIGURE
        return "" if value == self.blank else self._shown(value)

    def _shown(self, value: float) -> str:
        return self.pattern.format(value)

    def sort_keys(self) -> NDArray[Any]:
        return self.values


@dataclass(eq=False)
class Shares(Numbers):
    """From 0 to 1, shown in per cent."""

    def _shown(self, value: float) -> str:
        return percent(value)


@dataclass(eq=False)
class Words(Column):
    """Row r shows string `codes[r]`, or string r without codes."""

    source: Strings | Callable[[], Strings]  # a function, if making them is work for another thread
    codes: NDArray[Any] | None = None
    shown: Callable[[int], str] | None = None  # by string, if not as it is
    tip: Callable[[int], str] | None = None
    sample: str = ""  # sets the width; without one, the column shares what is left

    @cached_property
    def strings(self) -> Strings:
        return self.source() if callable(self.source) else self.source

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.empty(len(self.strings), np.int64)
        ranks[self.strings.sort_order()] = np.arange(len(ranks))
        return ranks

    def code(self, row: int) -> int:
        return row if self.codes is None else int(self.codes[row])

    def value(self, row: int) -> str:
        return self.strings[self.code(row)]

    def text(self, row: int) -> str:
        return self.shown(self.code(row)) if self.shown else self.value(row)

    def sort_keys(self) -> Ints:
        return self._ranks if self.codes is None else self._ranks[self.codes]

    def matching(self, query: str, as_regex: bool) -> Flags:
        found = matching(self.strings, query, as_regex)
        return found if self.codes is None else found[self.codes]


@dataclass(frozen=True, eq=False)
class Arrangement:
    query: str = ""
    as_regex: bool = False
    allowed: Flags | None = None
    sort_column: int = -1
    descending: bool = False

    @property
    def natural(self) -> bool:
        return not self.query and self.allowed is None and self.sort_column < 0


@dataclass(frozen=True, eq=False)
class TableData:
    rows: int = 0
    columns: Sequence[Column] = ()
    search: Callable[[str, bool], Flags] | None = None  # by default, in every column of words

    def arranged(self, how: Arrangement) -> Ints:
        """The rows to show, in order."""
        keep = np.ones(self.rows, np.bool_) if how.allowed is None else how.allowed
        if how.query and self.search:
            keep = keep & self.search(how.query, how.as_regex)
        elif how.query:
            words = [column for column in self.columns if isinstance(column, Words)]
            keep = keep & np.any([c.matching(how.query, how.as_regex) for c in words], axis=0)
        rows = np.flatnonzero(keep)
        if not 0 <= how.sort_column < len(self.columns):
            return rows
        keys = self.columns[how.sort_column].sort_keys()[rows]
        return rows[np.argsort(-keys if how.descending else keys, kind="stable")]

    def values(self, rows: Ints) -> Iterator[list[object]]:
        return ([column.value(row) for column in self.columns] for row in rows.tolist())
