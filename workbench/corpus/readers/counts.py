"""Tables of words and their counts, as programs and spreadsheets write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import CorpusReader, Opening, in_batches
from workbench.corpus.readers.grids import TOP_ROWS, Grid, Row, find_column, grids, heading_of
from workbench.corpus.readers.office import NumberCell

MAX_COUNT = 1 << 50  # leaves room in 64 bits for sums over pairs and weights
_EXPECTED = "expected a word and a whole number, with a tab, comma, semicolon or space between"
_GROUPED = re.compile(
    r"(?!0)(\d{1,3}([,.'’ \xa0\u202f\u2009٬،])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,]0+)?"
)
_WHOLE = re.compile(r"(\d+)(?:[.,٫]0+)?")
_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d{1,2}")
_SPACED_THOUSANDS = re.compile(r"\S\s+\d{1,3}(,\d{3})+\s*$|^\s*\d{1,3}(,\d{3})+\s+\S")
_COUNT_HEADING = re.compile(
    r"(?:(?:word|raw|abs\.?|absolute|total)[ _]?)?(?:counts?|freq\.?|frequency|occurrences)|anzahl|"
    r"häufigkeit|fréquence|frecuencia|частота|sıklık|بسامد|فراوان[یي]|تعداد|빈도수?|頻度|[词频]频|频[率次数]"
)
_WORD_HEADING = re.compile(r"words?|(?:word ?)?form|token|type|wort|mot|واژه|کلمه|단어|単語|词语?")
_NO_VALUE = re.compile(r"#.*|n/?a|nan|null|none|-?inf(inity)?|[\W_]*|.*\d.*")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|итого|جمع|مجموع|합계|合計|合计|总计):?")


@dataclass(frozen=True)
class _Layout:
    grid: Grid
    word: int
    count: int
    fit: int  # rows of the sample that it makes sense of


def read_counts(stream: TextStream, field: str | None) -> Iterator[tuple[str, int]]:
    found = grids(stream, "\t;,", words=True)
    if found and found[0].delimiter == "\t":
        found += [_spaced(found[0], count_first) for count_first in (False, True)]
    if not found:
        return
    layout = max(map(_likeliest, found), key=lambda layout: layout.fit)
    if layout.grid.delimiter == "\t" and layout.grid.width == 2:
        layout = replace(layout, grid=_spaced(layout.grid, layout.count == 0, "\t"))
    heading = _heading(layout)
    layout = _choose_columns(layout, heading, field)
    start = _start(layout) if heading is None else heading + 1
    yield from _counted(layout, layout.grid.body(start, heading is not None))


def _whole_number(cell: str) -> tuple[int, str] | None:
    """The number, and what parts its thousands."""
    text = cell.strip()
    if len(text) > 30:
        return (MAX_COUNT + 1, "") if text.isdecimal() else None
    if text.isdecimal():
        return int(text), ""
    if isinstance(cell, NumberCell):
        return None
    if found := _GROUPED.fullmatch(text):
        return int(found[1].replace(found[2], "")), found[2]
    if found := _WHOLE.fullmatch(text):
        return int(found[1]), ""
    if _EXPONENT.fullmatch(text) and (exact := Decimal(text.replace(",", "."))) == int(exact):
        return int(exact), "e"
    return None


def _spaced(tabbed: Grid, count_first: bool, delimiter: str = " ") -> Grid:
    """Rows without a tab are parted at the space beside the count."""

    def parted(row: Row) -> Row:
        if len(row.cells) > 1 and (row.cells[1].strip() or len(row.cells) > 2):
            return row
        text = row.cells[0].strip(" ")
        before, _, after = text.partition(" ") if count_first else text.rpartition(" ")
        cells = [_Spaced(_unquoted(cell.strip(" "))) for cell in (before, after)]
        return Row(row.number, [*cells]) if before and after else row

    every = all(row.cells[0].count('"') >= 2 for row in tabbed.sample)

    def _unquoted(cell: str) -> str:
        return cell[1:-1] if every and len(cell) > 2 and cell[0] == cell[-1] == '"' else cell

    sample = list(map(parted, tabbed.sample))
    return Grid(tabbed.stream, sample, lambda: map(parted, tabbed.rows()), delimiter)


class _Spaced(str):
    """A cell that only a space parts from its neighbour."""


def _columns(grid: Grid) -> list[int]:
    """Those that most rows fill."""
    rows = grid.sample[-200:]
    filled = [0] * min(100, max(len(row.cells) for row in rows))
    for row in rows:
        for column, cell in enumerate(row.cells[: len(filled)]):
            filled[column] += bool(cell.strip())
    return [column for column, times in enumerate(filled) if times > max(filled) / 4]


def _numbers(grid: Grid, column: int) -> list[int]:
    return [found[0] for row in grid.sample if (found := _whole_number(row.cell(column)))]


def _likeliest(grid: Grid) -> _Layout:
    columns = _columns(grid)
    if len(columns) < 2:
        return _Layout(grid, 0, 1, -1)
    numeric = {column: len(_numbers(grid, column)) for column in columns}
    count = max(reversed(columns), key=numeric.__getitem__)
    word = min((column for column in columns if column != count), key=numeric.__getitem__)
    fit = numeric[count]
    if grid.delimiter == ",":  # `the 1,234` has no comma between its columns
        fit -= sum(bool(_SPACED_THOUSANDS.search(",".join(r.cells)[-200:])) for r in grid.sample)
    if grid.delimiter == " ":  # nor `the, 5` a space, nor is a title a row among rows with tabs
        loose = [r.cells[0] for r in grid.sample if isinstance(r.cells[0], _Spaced)]
        fit -= (
            len(grid.sample) - len(loose) + sum(c[-1:] in ",;" and len(c) > 1 for c in loose) // 2
        )
    return _Layout(grid, word, count, fit)


def _heading(layout: _Layout) -> int | None:
    """The last row that calls a column of numbers by a name known for counts, as titles may too."""
    grid, found = layout.grid, None
    for index, row in enumerate(grid.sample[:TOP_ROWS]):
        named = [
            at for at, cell in enumerate(row.cells) if _COUNT_HEADING.fullmatch(heading_of(cell))
        ]
        is_title = _is_tabbed(grid) and isinstance(row.cells[0], _Spaced)
        if named and row.cell(layout.word).strip() and not is_title:
            counts = any(_numbers(grid, at) for at in named[:10]) or len(grid.sample) == 1
            found = index if counts and not any(map(_whole_number, row.cells)) else found
    return found


def _is_tabbed(grid: Grid) -> bool:
    """Then a row at the top without a tab is a title, even one like `Survey 2024`."""
    below = grid.sample[3:]
    return bool(below) and not any(isinstance(row.cells[0], _Spaced) for row in below)


def _choose_columns(layout: _Layout, heading: int | None, field: str | None) -> _Layout:
    grid, columns = layout.grid, _columns(layout.grid)
    numbers = {column: _numbers(grid, column) for column in columns}
    numeric = [c for c in columns if len(numbers[c]) > 0.8 * len(numbers.get(layout.count, ()))]
    if field:
        return _named_columns(layout, field)
    if len(columns) <= 2 or not numeric:
        return layout
    top = grid.sample[heading or 0]

    def called(pattern: re.Pattern[str], among: list[int]) -> list[int]:
        return [c for c in among if pattern.fullmatch(heading_of(top.cell(c)))]

    def is_rank(values: list[int]) -> bool:
        return len(values) > 1 and values == list(range(values[0], values[0] + len(values)))

    counts = called(_COUNT_HEADING, numeric) or [c for c in numeric if not is_rank(numbers[c])]
    counts = counts or numeric
    texts = [c for c in columns if c not in numeric and not _is_fractions(grid, c)]
    if len(counts) > 1 or not texts:
        raise grid.error(
            top,
            f"“{top}” has several columns of numbers. Name the column of words and that of "
            "counts, by heading or by number (--field 1,2).",
        )
    words = called(_WORD_HEADING, texts) or texts
    word = max(words, key=lambda column: len({row.cell(column) for row in grid.sample}))
    grid.note(f"took the words from column {word + 1} and the counts from column {counts[0] + 1}.")
    return replace(layout, word=word, count=counts[0])


def _is_fractions(grid: Grid, column: int) -> bool:
    cells = (row.cell(column) for row in grid.sample)
    return sum(bool(re.fullmatch(r"[\d.,%e -]+", cell)) for cell in cells) > len(grid.sample) / 2


def _named_columns(layout: _Layout, field: str) -> _Layout:
    def column(name: str) -> int | None:
        places = (find_column(row, name) for row in layout.grid.sample[:TOP_ROWS])
        if name.strip().isdecimal() and len(name) < 4:
            return int(name) - 1 if int(name) else None
        return next((place for place in places if place is not None), None)

    word, count = (column(name) if name else None for name in field.partition(",")[::2])
    if word is None or count is None or word == count:
        raise WorkbenchError(
            f"{layout.grid.stream.name} has no columns “{field}”. Name that of words and that of "
            f"counts, by heading or by number (--field 1,2). It begins “{layout.grid.sample[0]}”."
        )
    return replace(layout, word=word, count=count)


def _start(layout: _Layout) -> int:
    """The first row after the titles, and after a heading in words that are not known."""
    grid, start, tabbed = layout.grid, 0, _is_tabbed(layout.grid)
    for index, (row, following) in enumerate(pairwise(grid.sample[:TOP_ROWS])):
        count = row.cell(layout.count)
        spaced = isinstance(row.cells[0], _Spaced)
        alone = sum(bool(cell.strip()) for cell in row.cells) < 2 or (tabbed and spaced)
        if _whole_number(count) and not alone:
            break
        apart = following.number > row.number + 1
        last = not apart and bool(_whole_number(following.cell(layout.count)))
        if last and start == index and not alone and not _NO_VALUE.fullmatch(heading_of(count)):
            return index + 1
        # Right above the data, `the` or `the, n/a` is a row without its count, not a title.
        if apart or (alone and (not last or spaced or " " in str(row))):
            start = index + 1
    return start if layout.fit > 0 else 0


def _counted(layout: _Layout, rows: Iterator[Row]) -> Iterator[tuple[str, int]]:
    grid, width = layout.grid, max(layout.grid.width, layout.word + 1, layout.count + 1)
    marks: dict[str, Row] = {}  # the first row with each mark between thousands
    total = size = number = 0
    held, whole = None, False
    for number, row in enumerate(rows, 1):
        if len(row.cells) > width and grid.delimiter:
            row = _narrowed(layout, row, width)
        word = grid.word(row, layout.word).strip(" ")
        found = _whole_number(row.cell(layout.count))
        if not word or not found:
            raise grid.error(row, f"{_EXPECTED}, but found “{row}”.")
        count, mark = found
        loose = " " in word and isinstance(row.cells[0], _Spaced)
        if loose and any(map(str.isdecimal, word.split())):
            raise grid.error(row, f"“{row}” holds several numbers. Put a tab by the count.")
        if mark:
            marks.setdefault(mark, row)
        whole = whole or mark != "." or count >= 1_000_000
        if (size := size + count * len(word)) > MAX_COUNT:
            raise grid.error(row, f"the counts pass {MAX_COUNT:,} characters in all.")
        if held:
            yield held
        held = None
        if count == total and number > 2 and _TOTAL.fullmatch(word.casefold()):
            held = word, count
        else:
            yield word, count
        total += count
    if held:
        grid.note(f"left out the last row, “{held[0]}”, which is the sum of the others.")
    _tell_of_marks(layout, marks, whole)


def _narrowed(layout: _Layout, row: Row, width: int) -> Row:
    """Too many cells: empty ones, or a word that holds the delimiter and has no quotes."""
    grid, cells = layout.grid, row.cells
    ends_word = layout.word > layout.count and grid.delimiter in ",;"  # as in `32,said,`
    if not ends_word and not "".join(cells[width:]).strip():
        return row
    if width == 2 and grid.delimiter in ",;":
        count, *rest = cells[::-1] if layout.count else cells
        thousands = cells[-1] if layout.count else cells[1]
        if not (rest[0].strip().isdecimal() and (len(thousands) == 3 or rest[-1].isalpha())):
            word = grid.delimiter.join(rest[::-1] if layout.count else rest)
            return Row(row.number, [word, count] if layout.count else [count, word])
    cause = f"“{row}” has {len(cells)} cells, but other rows have {width}."
    raise grid.error(row, f"{cause} Put quotes around a cell that holds the delimiter.")


def _tell_of_marks(layout: _Layout, marks: dict[str, Row], whole: bool) -> None:
    """`1.234` is thousands only in a table whose other counts are plainly whole numbers."""
    for mark, row in marks.items():
        cell = row.cell(layout.count).strip()
        if mark == "." and ("," in marks or not whole):
            cause = f"“{cell}” may be a fraction. Save the counts without thousands separators."
            raise layout.grid.error(row, cause)
        if mark in ".,e" and (found := _whole_number(cell)):
            layout.grid.note(f"read “{cell}” as {found[0]}, and other such counts likewise.")


_COUNTED = re.compile(
    r"(?P<word>[^\t ,;]+)[\t ,;](?P<count>\d[\d,.]{0,20})\s*"
    r"|\s*(?P<first>\d{1,20})[\t ,;](?P<last>[^\t ,;]+)\s*"
)


def _are_ranked(lines: list[str]) -> bool:
    """AntConc's and Leipzig's word lists have a rank, and perhaps more, beside word and count."""
    rows = [line.strip().split("\t") for line in lines if not line.startswith("#")][1:]
    words = [[cell for cell in row if not re.fullmatch(r"[\d.,]+|", cell)] for row in rows]
    shaped = all(len(row) > 2 and len(own) < 2 for row, own in zip(rows, words, strict=True))
    single = [own[0] for own in words if own and " " not in own[0]]
    titled = any(line.startswith("#Word Types:") for line in lines[:3])
    return titled or (shaped and len(set(single)) > max(1, len(rows) / 2))


def _are_counts(opening: Opening) -> bool:
    """Numbered lines such as `Chapter 1` repeat their word, or count upwards."""
    if _are_ranked(opening.lines):
        return True
    lines = opening.lines[1:]
    rows = [_COUNTED.fullmatch(line) for line in lines]
    words = {row["word"] or row["last"] for row in rows if row}
    numbers = [int(re.sub(r"\D", "", row["count"] or row["first"])) for row in rows if row]
    rising = len(numbers) > 1 and all(a < b for a, b in pairwise(numbers))
    return len(lines) == len(words) > 1 and not rising


READER = CorpusReader(
    "Words with counts",
    (),
    lambda stream, field: in_batches(read_counts(stream, field)),
    _are_counts,
    field_hint="Recognised, or as in: 2,3",
    gives_counts=True,
)
