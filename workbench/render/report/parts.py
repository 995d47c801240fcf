"""Tables and pictures that several sections of the report use."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from workbench.analysis.audit.cautions import own_cautions
from workbench.analysis.audit.metrics import Metric
from workbench.analysis.audit.naming import listed
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.core.table import Numbers, Table
from workbench.core.unicode.display import WARNING_SIGN
from workbench.render.report.blocks import Box, Paragraph, ReportTable
from workbench.render.themes import series_colour

R = TypeVar("R")
_COLUMNS = 6  # of tokenizers, in one table


def by_tokenizer(
    corner: str,
    rows: Sequence[tuple[str, R]],
    names: Sequence[str],
    box: Callable[[R, str], Box],
    first_share: float = 1.0,
) -> Iterator[ReportTable]:
    """A column for each tokenizer, in as many tables as that takes."""
    for first in range(0, len(names), _COLUMNS):
        some = names[first : first + _COLUMNS]
        lines = [[Box(title), *(box(row, name) for name in some)] for title, row in rows]
        yield ReportTable([corner, *some], lines, [first_share, *[1] * len(some)], len(some))


def report_table(table: Table, first_share: float = 1.5) -> ReportTable:
    """A result's own table, whose columns of numbers come last."""
    columns = table.columns
    cells = [[column.text(row) for column in columns] for row in range(table.rows)]
    return ReportTable(
        [" ".join(column.title.split()) for column in columns],
        [[Box(text, doubtful=text.startswith(WARNING_SIGN)) for text in row] for row in cells],
        [first_share, *[1] * (len(columns) - 1)],
        sum(isinstance(column, Numbers) for column in columns),
    )


def colour_of(card: Scorecard, tokenizer: str) -> str:
    return series_colour(card.tokenizers.index(tokenizer))


def figure_box(card: Scorecard, cell: Cell, metric: Metric) -> Box:
    doubtful = bool(own_cautions(card, cell, metric.key))
    return Box(
        (f"{WARNING_SIGN} " if doubtful else "") + metric.text(card, cell), doubtful=doubtful
    )


def footnotes(notes: Mapping[str, Sequence[str]]) -> Iterator[Paragraph]:
    """Each warning once, after the names of all that it concerns."""
    for text, names in notes.items():
        yield Paragraph(f"{WARNING_SIGN} {listed(list(names))}: {text}", "warning")
