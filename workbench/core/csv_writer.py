"""Tables as CSV that spreadsheets open as text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.core.paths import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def as_cell(value: object) -> object:
    """An apostrophe keeps `=1+1` from being a formula; removing a leading one undoes it."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def from_cell(cell: str) -> str:
    return cell[1:] if as_cell(cell[1:]) == cell else cell


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy encoding.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(as_cell, row) for row in rows)
