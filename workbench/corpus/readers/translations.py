"""A table with a column for each language: under a heading, or bare, like Tatoeba's pairs."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import PurePath

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.file_languages import language_of_file, language_of_heading, language_pair
from workbench.corpus.readers.base import Opening, Tier, Tiers, is_sentence
from workbench.corpus.readers.column import even_rows
from workbench.corpus.readers.grids import TOP_ROWS, Grid, Row, grids
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

_CREDIT = "CC-BY "  # Tatoeba's pairs for Anki have English, the other language, and this


def _parse(stream: TextStream) -> Tiers:
    found = grids(stream, ["\t", ",", ";"], words=False)
    for grid in found:
        for index, top in enumerate(grid.sample[:TOP_ROWS]):
            if _are_titles(row.cells for row in grid.sample[:index]) and (
                tiers := _headed(top.cells)
            ):
                return _filled(stream, tiers, even_rows(grid, top, grid.body(index + 1, True)))
    for grid in found:
        rows = [row for row in grid.sample if len(row.cells) == grid.width]
        cells = [row.cells for row in rows]
        spoken = _spoken_columns(cells)
        if len(columns := spoken if len(spoken) > 1 else _text_columns(cells)) > 1:
            body = grid.body(grid.sample.index(rows[0]))
            return _filled(stream, _bare(grid, columns), even_rows(grid, rows[0], body))
    raise WorkbenchError(
        f"{stream.name} has no two columns of text. Read one column (--format csv, with --field)."
    )


def _headed(cells: list[str]) -> dict[int, Tier]:
    """By column, if the row is a heading that names languages."""
    named = {at: cell.strip(' "') for at, cell in enumerate(cells[:10_000]) if cell.strip()}
    tags = {at: language_of_heading(name) for at, name in named.items() if len(name) < 50}
    tiers = {at: Tier(named[at], tag) for at, tag in tags.items() if tag}
    others = [name for at, name in named.items() if at not in tiers]
    labels = all(len(name.split()) < 3 and not name.isdecimal() for name in others)
    return tiers if labels and len({tier.language for tier in tiers.values()}) > 1 else {}


def _are_titles(rows: Iterable[list[str]]) -> bool:
    """Or else a row below them that reads like a heading is data, such as the words `de`, `en`."""
    return sum(len(list(filter(str.strip, row))) > 1 for row in rows) < 3


def _bare(grid: Grid, columns: list[int]) -> dict[int, Tier]:
    name = PurePath(grid.stream.name).name
    tags: Iterable[str | None] = language_pair(name) or ()
    if grid.sample[-1].cell(2).startswith(_CREDIT):
        tags = ("en", language_of_file(name))
    languages = dict(zip(columns, tags, strict=False)) if len(columns) == 2 else {}
    return {at: Tier(str(at + 1), languages.get(at)) for at in columns}


def _text_columns(rows: list[list[str]]) -> list[int]:
    """Not those of numbers or credits."""

    def is_text(cell: str) -> bool:
        return any(map(str.isalpha, cell)) and not cell.startswith(_CREDIT)

    columns = enumerate(zip(*rows, strict=True))
    return [at for at, cells in columns if 2 * sum(map(is_text, cells)) > len(cells)]


def _spoken_columns(rows: list[list[str]]) -> list[int]:
    columns = _text_columns(rows)
    return [at for at in columns if 2 * sum(is_sentence(row[at]) for row in rows) > len(rows)]


def _filled(stream: TextStream, tiers: dict[int, Tier], rows: Iterator[Row]) -> Tiers:
    check_tier_count(stream, len(tiers))
    for number, row in numbered(stream, rows):
        for at, cell in enumerate(row.cells):
            if at in tiers and (text := one_line(cell)):
                tiers[at].lines[number] = text
    return translations(list(tiers.values()))


def translations(tiers: list[Tier]) -> Tiers:
    """A language that most units lack would leave few in step, so it is read only if named."""
    most = max((len(tier.lines) for tier in tiers), default=0)
    return Tiers(tiers, [tier for tier in tiers if 2 * len(tier.lines) >= most], in_step=True)


def _sniff(opening: Opening) -> bool:
    for delimiter in "\t,;":
        rows = [line.split(delimiter) for line in opening.lines]
        for index, (top, below) in enumerate(pairwise(rows[:TOP_ROWS])):
            if 1 < len(top) <= len(below) and _are_titles(rows[:index]) and _headed(top):
                return True
    tabbed = [line.split("\t") for line in opening.lines]
    rows = [row for row in tabbed if len(row) == len(tabbed[-1])]
    return len(rows) >= max(2, 0.6 * len(tabbed)) and len(_spoken_columns(rows)) > 1


READER = tiered_reader("A column for each language", (), _parse, _sniff)
