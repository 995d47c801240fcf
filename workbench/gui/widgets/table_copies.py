"""A table's rows as the clipboard and a CSV file take them. The work suits any thread."""

import csv
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from workbench.core import (
    TABLE_STYLES,
    Grid,
    Ints,
    Progress,
    Table,
    WorkbenchError,
    as_tabs,
    write_csv,
)

STYLE_NAMES = {"html": "Copy for Word", "markdown": "Copy as Markdown", "latex": "Copy as LaTeX"}
_MOST_STYLED = 10_000  # rows
Copy = tuple[str, str]  # plain text, and rich text if there is any


def raw_copy(data: Table, rows: Ints, progress: Progress) -> Copy:
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(_rows(data, rows, progress))
    return text.getvalue().removesuffix("\r\n"), ""


def styled_copy(data: Table, rows: Ints, title: str, style: str) -> Copy:
    if len(rows) > _MOST_STYLED:
        raise WorkbenchError(
            f"A table for a document has at most {_MOST_STYLED:,} rows, and this one has "
            f"{len(rows):,}. Filter it or select some rows, or save it as CSV."
        )
    grid = Grid.of(data, rows, title)
    text = TABLE_STYLES[style](grid)
    return (as_tabs(grid), f'<meta charset="utf-8">{text}') if style == "html" else (text, "")


def put_on_clipboard(copy: Copy) -> None:
    text, rich = copy
    if not rich:
        QGuiApplication.clipboard().setText(text)
        return
    data = QMimeData()
    data.setText(text)
    data.setHtml(rich)
    QGuiApplication.clipboard().setMimeData(data)


def save_csv(data: Table, rows: Ints, path: Path, progress: Progress) -> Path:
    heading = [column.title.replace("\n", " ") for column in data.columns]
    write_csv(path, chain([heading], _rows(data, rows, progress)))
    return path


def _rows(data: Table, rows: Ints, progress: Progress) -> Iterator[list[object]]:
    for first in range(0, len(rows), 2000):
        progress.update("Writing rows", first / len(rows))
        yield from data.values(rows[first : first + 2000])
