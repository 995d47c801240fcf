"""Tables and pictures that several sections of the report use."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from workbench.analysis.audit.cautions import own_cautions
from workbench.analysis.audit.metrics import Metric
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.core.result import Result
from workbench.core.table import Arrangement, Table
from workbench.core.table_styles import Grid
from workbench.core.unicode.display import WARNING_SIGN, without_isolates
from workbench.core.wording import first_few, listed
from workbench.project.report import Report
from workbench.render.report.blocks import Block, Box, Paragraph, ReportTable
from workbench.render.themes import series_colour

R = TypeVar("R")
_COLUMNS = 6  # of tokenizers, in one table
_WIDEST = 8  # columns of a result's table, beside its first
_RANKED_ROWS, _MOST_ROWS = 8, 150
_NAMED = 6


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
        yield ReportTable(
            [corner, *some], lines, [first_share, *[1] * len(some)], range(1, len(some) + 1)
        )


def result_blocks(result: Result) -> Iterator[Block]:
    """Any result: its sentences, its tables and its cautions."""
    yield from (Paragraph(text, introduces=True) for text in result.sentences() if text)
    for table in result.tables():
        yield from table_blocks(table)
    yield from (Paragraph(f"{WARNING_SIGN} {text}", "warning") for text in result.cautions())


def table_blocks(table: Table) -> Iterator[Block]:
    """A long table is cut short. A wide one is divided, and each part has its first column."""
    rows = table.arranged(Arrangement(allowed=table.shown))
    grid = Grid.of(table, rows[: _RANKED_ROWS if table.ranked else _MOST_ROWS])
    if not grid.rows:
        return
    if grid.title:
        yield Paragraph(grid.title, "muted", introduces=True)
    others = np.arange(1, len(grid.headings))
    for part in np.array_split(others, max(1, math.ceil(len(others) / _WIDEST))):
        some = [0, *part.tolist()]
        cells = [[row[k] for k in some] for row in grid.rows]
        headings = [grid.headings[k] for k in some]
        yield ReportTable(
            headings,
            [[Box(text, doubtful=text.startswith(WARNING_SIGN)) for text in row] for row in cells],
            list(map(_share, headings, zip(*cells, strict=True))),
            [place for place, k in enumerate(some) if grid.numeric[k]],
        )
    if len(grid.rows) < len(rows):
        yield Paragraph(f"The first {len(grid.rows)} of {len(rows):,} rows.", "muted")


def _share(heading: str, cells: Sequence[str]) -> float:
    """In letters. A heading may wrap between its words."""
    return min(30, max(len(without_isolates(text)) for text in (*heading.split(), *cells))) + 3


def some_of(names: Sequence[str], between: str = "") -> str:
    shown = first_few(names, _NAMED)
    return between.join(shown) if between else listed(shown)


def only_detailed(report: Report) -> Iterator[Paragraph]:
    """Says so if a section leaves corpora out."""
    if len(report.detailed) < len(report.corpora):
        share = f"{len(report.detailed)} of the {len(report.corpora):,} corpora"
        yield Paragraph(
            f"This covers {share}, chosen for their findings.", "muted", introduces=True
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
        yield Paragraph(f"{WARNING_SIGN} {some_of(names, '; ')}: {text}", "warning")


def fact_table(facts: list[tuple[str, str]]) -> ReportTable:
    return ReportTable((), [[Box(term), Box(text)] for term, text in facts], [0.24, 0.76])
