"""A table as arrays, so that sorting and filtering are one permutation.

Results lay themselves out as these, for the command line, the window and the report alike.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Flags, Ints
from workbench.core.packed.search import matching
from workbench.core.packed.strings import Strings
from workbench.core.unicode.display import (
    NO_FIGURE,
    WARNING_SIGN,
    describe_characters,
    display_text,
    with_controls_named,
    without_isolates,
)
from workbench.core.wording import percent

_LAYOUT_MARKS = dict.fromkeys([0x200E, 0x200A])
_WIDEST = 48  # a longer cell pushes the rest of its own row along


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

    def plain(self, row: int) -> str:
        """For a terminal, which would show the marks that steer the text or trip over them."""
        text = self.text(row)
        if text.isascii() and text.isprintable():
            return text
        return with_controls_named(without_isolates(text).translate(_LAYOUT_MARKS))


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


@dataclass(frozen=True)
class FigureCell:
    value: float | None
    text: str
    warnings: Sequence[str] = ()
    tag: str = ""
    about: str = ""


class Figures(Numbers):
    def __init__(
        self,
        title: str,
        about: str,
        cells: Sequence[FigureCell],
        series: int | None = None,
        longest: float = 0,
    ) -> None:
        """The bar of a `series` fills its cell at the value `longest`."""
        super().__init__(title, about, np.array([cell.value for cell in cells], np.float64))
        self.cells, self.series, self.longest = cells, series, longest

    def value(self, row: int) -> object:
        value = self.cells[row].value
        return "" if value is None or math.isnan(value) else value

    def text(self, row: int) -> str:
        return (f"{WARNING_SIGN} " if self.cells[row].warnings else "") + self.cells[row].text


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
class Table:
    rows: int = 0
    columns: Sequence[Column] = ()
    search: Callable[[str, bool], Flags] | None = None  # by default, in every column of words
    title: str = ""
    shown: Flags | None = None  # by row, if not all
    ranked: bool = False  # its first rows tell the most, so it may be cut short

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

    def __str__(self) -> str:
        return self.as_text()

    def as_text(self, limit: int | None = None) -> str:
        """Numbers to the right, text to the left. Plain padding keeps 250,000 rows quick."""
        from rich.cells import cell_len

        rows = self.arranged(Arrangement(allowed=self.shown))[: limit if self.ranked else None]
        padded = []
        for column in self.columns:
            cells = [" ".join(column.title.split()), *map(column.plain, rows.tolist())]
            width = min(_WIDEST, max(map(cell_len, cells)))
            gaps = (" " * (width - cell_len(cell)) for cell in cells)
            right = isinstance(column, Numbers)
            padded.append([g + c if right else c + g for c, g in zip(cells, gaps, strict=True)])
        lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
        return "\n".join([self.title, *lines] if self.title else lines)

    def values(self, rows: Ints) -> Iterator[list[object]]:
        return ([column.value(row) for column in self.columns] for row in rows.tolist())


def name_column(title: str, texts: Sequence[str], about: str = "") -> Words:
    widest = max(texts, key=len, default="")[:24] + "  "
    return Words(title, about, Strings.of(texts), tip=texts.__getitem__, sample=widest)


def word_column(title: str, about: str, words: Strings, sample: str = "") -> Words:
    def spelled_out(row: int) -> str:
        return "\n".join(describe_characters(words[row][:20]))

    return Words(
        title, about, words, None, lambda row: display_text(words[row][:200]), spelled_out, sample
    )


def number_column(
    title: str, about: str, values: Iterable[float | None], pattern: str = "{:,.0f}"
) -> Numbers:
    """With a dash for None."""
    listed = list(values)
    return Numbers(title, about, np.array(listed, np.float64 if None in listed else None), pattern)
