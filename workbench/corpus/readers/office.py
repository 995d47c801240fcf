"""Word and Excel files, which are zip archives of XML, and the one XML parser that all use."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from html.entities import html5
from itertools import islice
from typing import Any, NoReturn
from xml.parsers import expat
from zipfile import ZipFile

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.corpus.decoding import ZIP_MAGIC, TextStream
from workbench.corpus.sources import open_archive, open_member

MAX_OFFICE_BYTES = 256 << 20
_MAX_STRINGS_BYTES = 1 << 30  # a workbook's texts are held in memory
_MAX_ROWS = 1 << 20  # Excel's own limit
_ESCAPED = re.compile("_x(00[01][0-9A-F])_")  # a control character, which XML cannot hold


class NumberCell(str):
    """A cell that holds a number, so that a point in it is a decimal point."""


class Spoiled(str):
    """A cell that holds a date or an error: what a spreadsheet makes of `1-2` and `-ing`."""


def xml_parser(name: str, encoding: str | None = None) -> expat.XMLParserType:
    """It expands no entity that a file defines, and loads no DTD. Tags come as `URI name`."""
    parser = expat.ParserCreate(encoding, " ")

    def refuse(entity: str, *_: object) -> NoReturn:
        raise WorkbenchError(
            f"{name}, line {parser.CurrentLineNumber:,}: the XML entity “{entity[:40]}” is not "
            "expanded, because entities can reach other files. Put its text in its place."
        )

    def spell(entity: str, _: bool) -> None:
        text = html5.get(f"{entity};") or refuse(entity)
        if parser.CharacterDataHandler:
            parser.CharacterDataHandler(text)

    parser.UseForeignDTD(True)  # or `&mdash;` would be an error instead of being handed to us
    parser.EntityDeclHandler, parser.SkippedEntityHandler = refuse, spell
    return parser


def feed(parser: expat.XMLParserType, data: bytes, name: str) -> None:
    """Empty data ends the document."""
    try:
        parser.Parse(data, not data)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise WorkbenchError(f"{name} is not well-formed XML: {error}.") from None


def is_office(stream: TextStream) -> bool:
    return stream.head.startswith(ZIP_MAGIC)


def in_memory(stream: TextStream, limit: int | None = None) -> io.BytesIO:
    whole, limit = _Ticking(stream), limit or MAX_OFFICE_BYTES
    for piece in stream.pieces():
        whole.write(piece)
        if whole.tell() > limit:
            raise WorkbenchError(
                f"{stream.name} is over the limit of {limit >> 20:,} MB for its format. Save it "
                "as plain text or CSV."
            )
    return whole


def document_archive(stream: TextStream, needed: str, kind: str) -> ZipFile:
    if is_office(stream):
        archive = open_archive(in_memory(stream), stream.name)
        if needed in archive.namelist():
            return archive
    raise WorkbenchError(f"{stream.name} is not {kind}. Choose another format (--format).")


def refuse_locked(stream: TextStream, archive: ZipFile, index: str, sign: bytes) -> None:
    """`index` is the part that lists what is encrypted."""
    if index in archive.namelist() and sign in next(part(stream, archive, index), b""):
        raise WorkbenchError(
            f"{stream.name} is protected by a password or against copying. Add a copy that is not."
        )


def part(stream: TextStream, archive: ZipFile, name: str) -> Iterator[bytes]:
    with open_member(archive, archive.getinfo(name), stream.name) as file:
        yield from filter(None, TextStream(file, stream.name, tick=stream.tick).pieces())


def wrong_kind(stream: TextStream, names: list[str]) -> WorkbenchError:
    if any(name.startswith("xl/") for name in names):
        kind = "an Excel workbook. Read it as a table (--format csv or counts)"
    elif any(name.startswith("word/") for name in names):
        kind = "a Word document, not a table. Read it as text, or copy its table to a spreadsheet"
    else:
        kind = "a binary file (an archive or an office document). Unpack it, or save it as .docx, "
        kind += ".xlsx or plain text"
    return WorkbenchError(f"{stream.name} is {kind}.")


class Workbook:
    """openpyxl reports damage with exceptions of every kind, so each call into it is guarded."""

    def __init__(self, stream: TextStream) -> None:
        from openpyxl import load_workbook  # slow to import

        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and such
        self._stream, whole = stream, in_memory(stream)
        archive = open_archive(whole, stream.name)
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise wrong_kind(stream, archive.namelist())
        for info in archive.infolist():
            self._refuse_entities(archive, info.filename)
            if info.file_size > _MAX_STRINGS_BYTES and "worksheets/" not in info.filename:
                raise WorkbenchError(f"{stream.name} unpacks to over 1 GB. Save it as CSV.")
        try:
            book = load_workbook(whole, read_only=True, data_only=True, keep_links=False)
            self.sheets = {str(sheet.title): sheet for sheet in book.worksheets}
        except Cancelled:
            raise
        except Exception as error:
            raise self._damaged(error) from None

    def rows(self, title: str) -> Iterator[tuple[int, list[str]]]:
        """With their numbers, and without their empty cells at the end."""
        sheet = self.sheets[title]
        try:
            sheet.reset_dimensions()  # many programs state them wrongly
            rows, number = sheet.iter_rows(), 0
            while number <= _MAX_ROWS:
                self._stream.tick()
                batch = [_texts(row) for row in islice(rows, 200)]
                if not batch:
                    return
                yield from enumerate(batch, number + 1)
                number += len(batch)
            raise ValueError("it has more rows than Excel allows")
        except Cancelled:
            raise
        except Exception as error:
            raise self._damaged(error) from None

    def _refuse_entities(self, archive: ZipFile, name: str) -> None:
        """They are declared before the first element, so that much is parsed here first."""
        parser, began = xml_parser(self._stream.name), list[str]()
        parser.StartElementHandler = lambda tag, _: began.append(tag)
        for piece in part(self._stream, archive, name):
            try:
                parser.Parse(piece, False)
            except (expat.ExpatError, ValueError, LookupError):
                return  # a picture, or damage that openpyxl will meet too
            if began:
                return

    def _damaged(self, error: Exception) -> WorkbenchError:
        cause = str(error).partition("\n")[0][:100]
        return WorkbenchError(f"{self._stream.name} is a damaged workbook ({cause}).")


class _Ticking(io.BytesIO):
    """Lets the user cancel while openpyxl reads."""

    def __init__(self, stream: TextStream) -> None:
        super().__init__()
        self._tick = stream.tick

    def read(self, size: int | None = -1) -> bytes:
        self._tick()
        return super().read(size)


def _texts(row: tuple[Any, ...]) -> list[str]:
    cells = [_text(cell) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e" or isinstance(value, date | time | timedelta):
        return Spoiled(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if value != int(value):
        return NumberCell(value)
    shape = cell.number_format or ""  # `010` may be 10, shown as `000`
    return NumberCell(str(int(value)).zfill(0 if shape.strip("0") else len(shape)))
