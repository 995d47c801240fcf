"""A file as a stream of whole lines in UTF-8, whatever its packing, encoding and line ends."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

from workbench.base.errors import WorkbenchError

MAX_LINE_BYTES = 64 << 20
_READ_SIZE = 1 << 20

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
PACKED_SUFFIXES = (".gz", ".xz", ".bz2")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_BINARY_KINDS = {
    b"%PDF-": "a PDF document",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"SQLite format 3": "a database",
}


class TextStream:
    """Iterating gives blocks of about 1 MB in which every line ends with a line feed."""

    def __init__(
        self, file: BufferedReader, name: str, encoding: str | None = None, allow_nul: bool = False
    ) -> None:
        self._allow_nul = allow_nul
        self.name = name
        self.encoding = _codec_name(encoding) if encoding else ""
        self._file = file
        self._lines = 0

    def __iter__(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        for piece in self._as_utf8():
            self._check_line(sum(map(len, unfinished)) + (piece + b"\n").index(b"\n"))
            end = piece.rfind(b"\n") + 1
            if end:
                yield b"".join([*unfinished, piece[:end]])
                unfinished.clear()
                self._lines += piece.count(b"\n")
            unfinished.append(piece[end:])
        if any(unfinished):
            yield b"".join([*unfinished, b"\n"])

    def lines(self) -> Iterator[str]:
        for block in self:
            yield from block.decode().split("\n")[:-1]

    def _as_utf8(self) -> Iterator[bytes]:
        pieces = self._unpacked()
        piece = next(pieces, b"")
        self._recognise(piece)
        decoder = codecs.getincrementaldecoder(self.encoding)()
        first, after_return = True, False
        while True:
            try:
                text = decoder.decode(piece, final=not piece)
                data = (text.removeprefix("\ufeff") if first else text).encode()
            except UnicodeError as error:
                raise self._undecodable(error) from None
            if b"\0" in data and not self._allow_nul:
                raise self._binary(self._lines + data.count(b"\n", 0, data.index(b"\0")) + 1)
            if after_return:
                data = data.removeprefix(b"\n")
            first, after_return = False, data.endswith(b"\r")
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
            if not piece:
                return
            piece = next(pieces, b"")

    def _unpacked(self) -> Iterator[bytes]:
        try:
            head = self._file.peek(16)
            unpack = next((u for magic, u in _UNPACKERS.items() if head.startswith(magic)), None)
            file = unpack(self._file) if unpack else self._file
            while piece := file.read(_READ_SIZE):
                yield piece
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise WorkbenchError(f"{self.name} is damaged or unreadable: {error}.") from None

    def _recognise(self, head: bytes) -> None:
        for magic, kind in _BINARY_KINDS.items():
            if head.startswith(magic):
                raise WorkbenchError(
                    f"{self.name} is a binary file ({kind}), not text. Save it as plain text first."
                )
        marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark))
        self.encoding = self.encoding or next(marked, "utf-8")
        wide = self.encoding.startswith(("utf-16", "utf-32"))
        if b"\0" in head and not (wide or self._allow_nul):
            raise self._binary(head.count(b"\n", 0, head.index(b"\0")) + 1)

    def _check_line(self, size: int) -> None:
        if size > MAX_LINE_BYTES:
            raise WorkbenchError(
                f"{self.name}, line {self._lines + 1:,}: a line may hold at most "
                f"{MAX_LINE_BYTES >> 20} MB. Break it into shorter lines."
            )

    def _binary(self, line: int) -> WorkbenchError:
        return WorkbenchError(
            f"{self.name} looks like a binary file, not text: line {line:,} holds a NUL byte. "
            "If it is UTF-16 or UTF-32 text, name its encoding (--encoding utf-16-le, for example)."
        )

    def _undecodable(self, error: UnicodeError) -> WorkbenchError:
        place, guess = "", None
        if isinstance(error, UnicodeDecodeError):
            line = self._lines + error.object.count(b"\n", 0, error.start) + 1
            place = f": line {line:,} holds the byte {error.object[error.start]:02X}"
            guess = _guess_encoding(bytes(error.object))
        return WorkbenchError(
            f"{self.name} is not {self.encoding.upper()} text{place}. Save it as UTF-8, or name "
            f"its encoding (--encoding){f'; it may be {guess}' if guess else ''}."
        )


def open_file(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise WorkbenchError(f"The file {path} does not exist. Check its name.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from None


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise WorkbenchError(
            f"“{encoding}” is not a known text encoding. Try utf-8, utf-16, cp1252 or cp1256."
        ) from None
    return codecs.lookup(encoding).name


def _guess_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes  # slow to import, and only errors need it

    sample = data[: data.rfind(b"\n", 0, 1 << 16) + 1] or data[: 1 << 16]
    best = from_bytes(sample).best()
    return best.encoding if best else None
