"""The ways in which a file can be read as a table. Each reader picks the one that makes sense."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.core.wording import counted
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import office

TOP_ROWS = 20  # titles and the heading are among them
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1000, 1 << 20
MAX_ROW_LINES = 1_000_000
_UNPAIRED = "Look for a quotation mark without its pair."
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
WHOLE_LINE = "\0"  # as a delimiter: a table of one column

Lines = Iterator[tuple[int, str]]


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return "  ".join(cell for cell in self.cells if cell.strip())[:60]


@dataclass
class Grid:
    """Rows that are not blank. Of one file's grids, only one may have its `rows` read."""

    stream: TextStream
    sample: list[Row]
    rows: Callable[[], Iterator[Row]]
    delimiter: str = ""  # a sheet has none
    sheet: str = ""
    other_sheets: list[str] = field(default_factory=list)

    @property
    def width(self) -> int:
        """That of most rows, and in a tie the greater."""
        widths = Counter(len(row.cells) for row in self.sample)
        return max(widths, key=lambda width: (widths[width], width), default=0)

    def error(self, row: Row, cause: str) -> WorkbenchError:
        place = f"sheet “{self.sheet}”, row" if self.sheet else "line"
        return WorkbenchError(f"{self.stream.name}, {place} {row.number:,}: {cause}")

    def note(self, text: str) -> None:
        self.stream.notes.append(f"{self.stream.name}: {text}")

    def body(self, start: int, heading: bool = False) -> Iterator[Row]:
        """The rows from `start` on. Those above are noted, except a sure `heading`."""
        if above := self.sample[: start - heading]:
            shown = "; ".join(f"“{row}”" for row in above[:3]) + ("; …" if len(above) > 3 else "")
            self.note(f"left out {counted(len(above), 'row')} above the data: {shown}.")
        if self.other_sheets:
            self.note(f"read the sheet “{self.sheet}”, not “{'”, “'.join(self.other_sheets)}”.")
        return islice(self.rows(), start, None)

    def word(self, row: Row, column: int) -> str:
        if isinstance(cell := row.cell(column), office.Spoiled):
            raise self.error(
                row,
                f"the spreadsheet has turned a word into “{cell}”. Format the column as text, and "
                "type the word again.",
            )
        return cell


def heading_of(cell: str) -> str:
    return cell.strip(' \xa0\ufeff"').casefold()


def find_column(row: Row, name: str) -> int | None:
    for spelled in (str.strip, heading_of):
        if spelled(name) in (names := list(map(spelled, row.cells))):
            return names.index(spelled(name))
    return None


def grids(
    stream: TextStream,
    delimiters: Sequence[str],
    words: bool,
    read_already: list[str] | None = None,
) -> list[Grid]:
    """One for each sheet, or else each delimiter. A row of a table of `words` is one line."""
    if office.is_office(stream):
        return _sheets(stream)
    lines: Lines = enumerate(stream.lines() if read_already is None else read_already, 1)
    head = _some(lines)
    if head and (stated := _SEPARATOR_LINE.fullmatch(head[0][1])) and stated[1] in delimiters:
        delimiters, head = [stated[1]], head[1:]
    read = _word_rows if words else _records
    found = []
    for delimiter in delimiters:
        sample: list[Row] = []
        try:
            sample += read(stream, delimiter, iter(head), False)
        except WorkbenchError:  # it will be raised again if this grid is chosen
            stream.tick()
        rows = partial(read, stream, delimiter, chain(head, lines), True)
        if sample:
            found.append(Grid(stream, sample, rows, delimiter))
    return found


def _sheets(stream: TextStream) -> list[Grid]:
    """The longest first: the others are likelier to hold notes."""
    book = office.Workbook(stream)

    def rows(title: str) -> Iterator[Row]:
        return (Row(*row) for row in book.rows(title) if "".join(row[1]).strip())

    samples = {title: list(islice(rows(title), _SAMPLE_ROWS)) for title in book.sheets}
    filled = sorted(filter(samples.get, samples), key=lambda title: -len(samples[title]))
    return [
        Grid(stream, samples[t], partial(rows, t), "", t, [other for other in filled if other != t])
        for t in filled
    ]


def _some(lines: Lines) -> list[tuple[int, str]]:
    some, size, filled = [], 0, 0
    for number, line in lines:
        some.append((number, line))
        size, filled = size + len(line) + 1, filled + bool(line.strip())
        most = _SAMPLE_CHARACTERS if len(some) > TOP_ROWS else MAX_LINE_BYTES
        if filled >= _SAMPLE_ROWS or size > most:
            break
    return some


def _records(stream: TextStream, delimiter: str, lines: Lines, strict: bool) -> Iterator[Row]:
    """CSV, in which a quoted cell may hold line ends. TSV need not know of quotes at all."""
    if delimiter in ("\t", WHOLE_LINE):
        yield from _until_quotes(delimiter, lines, ahead := list[tuple[int, str]]())
        lines = chain(ahead, lines)
        if not _is_quoted("\n".join(line for _, line in ahead), delimiter, True):
            yield from _filled(Row(number, line.split(delimiter)) for number, line in lines)
            return
    if not (top := _some(islice(lines, TOP_ROWS))):
        return
    # Spaces after the delimiters of the heading are layout, and so they are in the rows.
    parted = (
        [line for _, line in top if delimiter in line.strip(",; ")] if delimiter in ",;" else []
    )
    padded = bool(parted) and parted[0].count(delimiter + " ") == parted[0].count(delimiter)
    padded = padded and all(delimiter + " " in line for line in parted[:3])
    csv.field_size_limit(MAX_LINE_BYTES)
    number = first = top[0][0]

    def texts() -> Iterator[str]:
        """The reader limits each cell, but not how many a row has."""
        size = 0
        for at, line in chain(top, lines):
            size = len(line.encode()) + (size + 1 if at > number else 0)
            if size > MAX_LINE_BYTES or at - number >= MAX_ROW_LINES:
                limit = f"{MAX_LINE_BYTES >> 20} MB and {MAX_ROW_LINES:,} lines"
                raise stream.error(number, f"a row may hold at most {limit}. {_UNPAIRED}")
            yield line + "\n"

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=padded, strict=strict)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(number, cells)
            number = first + reader.line_num
    except csv.Error as error:
        raise stream.error(number, f"this is not valid CSV ({error}). {_UNPAIRED}") from None


def _word_rows(stream: TextStream, delimiter: str, lines: Lines, strict: bool) -> Iterator[Row]:
    """A `"` may be a word, so quotes are taken off only in a table that keeps to CSV's rules."""
    yield from _until_quotes(delimiter, lines, ahead := list[tuple[int, str]]())
    texts = [line for _, line in ahead if line.strip()]
    quoted = _is_quoted("\n".join(texts), delimiter, False)
    padded = delimiter in ",;"
    for number, line in chain(ahead, lines):
        cells = line.split(delimiter)
        if quoted and '"' in line:
            try:
                read = csv.reader([line], delimiter=delimiter, skipinitialspace=padded, strict=True)
                cells = parsed if len(parsed := next(read)) > 1 or delimiter not in line else cells
            except csv.Error:
                pass  # a quotation mark that stands for itself
        if "".join(cells).strip():
            yield Row(number, cells)


def _until_quotes(delimiter: str, lines: Lines, ahead: list[tuple[int, str]]) -> Iterator[Row]:
    """The rows before the first quotation mark. Some lines from there on are left in `ahead`."""
    for number, line in lines:
        if '"' in line:
            ahead += [(number, line), *_some(lines)]
            return
        if line.replace(delimiter, "").strip():
            yield Row(number, line.split(delimiter))


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if "".join(row.cells).strip())


def _is_quoted(text: str, delimiter: str, multiline: bool) -> bool:
    """Whether every `"` is where CSV would put it, and a spreadsheet had a reason to put it."""
    edge, inner = re.escape(delimiter) + "\n", '[^"]' if multiline else '[^"\n]'
    cell = re.compile(f'(?<![^{edge}]) ?"((?:{inner}++|"")*+)"(?![^{edge}])')
    rest = cell.sub("", text)
    if multiline and text.count("\n") >= TOP_ROWS and cell.search(text):
        rest = re.sub(f'(?<![^{edge}])"(?:[^"]++|"")*+\\Z', "", rest)  # a cell that is cut off
    if '"' in rest:
        return False
    needed = any(re.search(f'[",;{edge}]', found) for found in cell.findall(text))
    return needed or delimiter in ",;" or all('"' in line for line in text.split("\n") if line)
