"""One chosen column of a table or a spreadsheet."""

import re
from collections.abc import Callable, Iterator

from workbench.core.wording import counted
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import DEFAULT_FIELD, CorpusReader, NoSuchField, as_lines
from workbench.corpus.readers.grids import (
    TOP_ROWS,
    WHOLE_LINE,
    Grid,
    Row,
    find_column,
    grids,
    heading_of,
)


def column_texts(stream: TextStream, field: str | None) -> Iterator[str]:
    if not (found := grids(stream, ["\t", ",", ";", WHOLE_LINE], words=False)):
        return
    wanted = field or DEFAULT_FIELD
    if headed := [(grid, *place) for grid in found for place in _headings(grid, wanted)]:
        grid, index, column = max(headed, key=lambda each: _rank(*each[:2]))
        yield from _column(grid, grid.sample[index], column, grid.body(index + 1, heading=True))
        return
    grid = found[0] if found[0].sheet else max(found, key=_regularity)
    top = next(row for row in grid.sample if grid.sheet or len(row.cells) == grid.width)
    if wanted.isdecimal() and len(wanted) < 5 and 0 < int(wanted) <= grid.width:
        grid.note(f"read column {wanted} of every row, from “{top}” on, as there is no heading.")
        yield from _column(grid, top, int(wanted) - 1, grid.body(grid.sample.index(top)))
        return
    names = [name.strip()[:60] for name in top.cells]
    raise NoSuchField(
        f"{stream.name} has no column “{wanted}”. Choose one (--field) from its first row: "
        f"{', '.join(names)[:300]}. Without a heading, give the column's number. For words with "
        "their counts, choose that format (--format counts).",
        list(filter(None, names)),
    )


def headed_rows(
    stream: TextStream, is_heading: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[Row]] | None:
    """The heading, below any titles, and the rows under it."""
    for grid in grids(stream, ["\t", ",", ";"], words=False):
        for index, top in enumerate(grid.sample[:TOP_ROWS]):
            if is_heading(top.cells):
                return top.cells, even_rows(grid, top, grid.body(index + 1, heading=True))
    return None


def has_text_column(head: bytes) -> bool:
    """Whether the file has a heading, below any titles, that names the default field."""
    lines = head[: 1 << 14].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff").splitlines()
    widest = 0
    for line in lines[:TOP_ROWS]:
        cells = list(filter(None, map(heading_of, re.split("[\t,;]", line.decode("latin-1")))))
        if DEFAULT_FIELD in cells and len(cells) > widest and not any(map(str.isdecimal, cells)):
            return True
        widest = max(widest, 0 if line.startswith(b"#") else len(cells)) if cells else 0
    return False


def _headings(grid: Grid, name: str) -> Iterator[tuple[int, int]]:
    """Rows that may be the heading, each with the column. One below titles holds no numbers."""
    for index, row in enumerate(grid.sample[:TOP_ROWS]):
        numbers = (index or name.isdecimal()) and any(c.strip().isdecimal() for c in row.cells)
        if not numbers and (column := find_column(row, name)) is not None:
            yield index, column


def _rank(grid: Grid, index: int) -> tuple[bool, bool, int]:
    width = len(grid.sample[index].cells)
    below = grid.sample[index + 1 : index + 2]
    fits = bool(grid.sheet) or all(len(row.cells) == width for row in below)
    single = width == 1 and grid.delimiter == WHOLE_LINE and index == 0
    return fits and width > 1 and index == 0, (fits and width > 1) or single, -index


def _regularity(grid: Grid) -> tuple[bool, int]:
    width = grid.width
    even = sum(len(row.cells) == width for row in grid.sample)
    parted = width > 1 and even > 0.8 * len(grid.sample[TOP_ROWS:]) and even >= len(grid.sample) / 2
    return parted, even if parted else int(grid.delimiter == WHOLE_LINE)


def _column(grid: Grid, top: Row, column: int, rows: Iterator[Row]) -> Iterator[str]:
    return (row.cell(column) for row in even_rows(grid, top, rows))


def even_rows(grid: Grid, top: Row, rows: Iterator[Row]) -> Iterator[Row]:
    named = max(at for at, cell in enumerate(top.cells, 1) if cell.strip())
    widths = {len(top.cells), named}
    for number, row in enumerate(rows):
        if number == 0 and len(row.cells) > named and not any(row.cells[named:]):
            widths.add(len(row.cells))  # a delimiter ends each row but the heading
        if len(row.cells) not in widths and not grid.sheet:
            cause = (
                f"the row has {counted(len(row.cells), 'cell')}, but the heading {len(top.cells)}."
            )
            raise grid.error(row, f"{cause} Put quotes around a cell that holds the delimiter.")
        yield row


READER = CorpusReader(
    "A column of a table",
    (".csv", ".xlsx"),
    lambda stream, field: as_lines(column_texts(stream, field)),
    wanted=lambda source: source.suffix != ".xlsx",  # in a folder, that is mostly metadata
    field_hint=DEFAULT_FIELD,
)
