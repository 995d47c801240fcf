"""One chosen field of each record: JSON Lines, and tables with a column of text."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.text.decoding import MAX_LINE_BYTES, TextStream
from workbench.text.tables import TOP_ROWS, WHOLE_LINE, Grid, Row, find_column, grids, heading_of

DEFAULT_FIELD = "text"


class NoSuchField(WorkbenchError):
    def __init__(self, message: str, fields: list[str]) -> None:
        super().__init__(message)
        self.fields = fields


def json_texts(stream: TextStream, field: str | None) -> Iterator[str]:
    key = field or DEFAULT_FIELD
    for place, record in _json_records(stream):
        if not isinstance(record, dict):
            raise WorkbenchError(f"{stream.name}, {place}: expected a JSON object, in braces.")
        if not isinstance(text := record.get(key), str):
            text = _inner_field(f"{stream.name}, {place}", record, key)
        try:
            text.encode()
        except UnicodeEncodeError:
            cause = "the text holds half of a surrogate pair."
            raise WorkbenchError(f"{stream.name}, {place}: {cause}") from None
        yield text


def _json_records(stream: TextStream) -> Iterator[tuple[str, Any]]:
    lines, first = enumerate(stream.lines(), 1), True
    for number, line in lines:
        if first and line.lstrip().startswith("["):
            array = _parsed(stream, number, _joined(stream, chain([(number, line)], lines)))
            yield from ((f"record {at:,}", record) for at, record in enumerate(array, 1))
        elif line.strip():
            first = False
            yield f"line {number:,}", _parsed(stream, number, line.removeprefix("\ufeff"))


def _joined(stream: TextStream, lines: Iterator[tuple[int, str]]) -> str:
    parts, size = [], 0
    for number, line in lines:
        parts.append(line)
        if (size := size + len(line) + 1) > MAX_LINE_BYTES:
            limit = f"one JSON array may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise stream.error(number, f"{limit} Save it as JSON Lines, a record on each line.")
    return "\n".join(parts)


def _parsed(stream: TextStream, number: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg}: character {error.colno:,})."
        raise stream.error(number + error.lineno - 1, cause) from None
    except (ValueError, RecursionError) as error:
        raise stream.error(number, f"this is not valid JSON ({error}).") from None


def _inner_field(place: str, record: dict[str, Any], key: str) -> str:
    """`translation.fa` is the field `fa` of the field `translation`."""
    texts = {name: value for name, value in record.items() if isinstance(value, str)}
    for outer, fields in record.items():
        if isinstance(fields, dict):
            texts |= {f"{outer}.{name}": v for name, v in fields.items() if isinstance(v, str)}
    if key in texts:
        return texts[key]
    names = [name.encode(errors="replace").decode() for name in texts]
    other = f"Choose a field (--field) from: {', '.join(names)[:300]}."
    remedy = other if names and key not in record else "Give it a string, or drop the line."
    raise NoSuchField(f"{place}: no text in the field “{key}”. {remedy}", names)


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
        yield row.cell(column)
