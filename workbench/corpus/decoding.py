"""A file as a stream of whole lines in UTF-8, whatever its packing, encoding and line ends."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.core.wording import counted
from workbench.corpus import encodings
from workbench.corpus.encodings import encoding_title

PACKED_SUFFIXES = (".gz", ".xz", ".bz2")
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
PARQUET_MAGIC = b"PAR1"
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, BadZipFile)
_READ_SIZE = 1 << 20
_PLACES_NAMED = 5

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_SAVE, _UNPACK = "Save it as plain text first.", "Unpack it first."
_BINARY_KINDS = {
    rb"%PDF-": ("a PDF document", _SAVE),
    rb"PK\x03\x04": ("a zip archive or an office document", _SAVE),
    rb"\x89PNG|\xff\xd8\xff": ("an image", _SAVE),
    rb"PAR1\x15": ("a Parquet table", "Read it as one (--format parquet)."),
    rb"ooBinaryFile": ("a Praat object", "In Praat, save it as a text file."),
    rb"SQLite format 3": ("a database", _SAVE),
    rb"\{\\rtf1": ("an RTF document", "Save it as .docx or as plain text first."),
    rb"\xd0\xcf\x11\xe0\xa1": (
        "an old or password-protected Word or Excel file",
        "Save it as .docx or .xlsx, without a password.",
    ),
    rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd": ("a RAR, 7z or Zstandard archive", _UNPACK),
    rb"(?s).{257}ustar(\0|  \0)": ("a tar archive", _UNPACK),
}
# Bytes that spell nothing are decoded as lone surrogates, which no text holds.
_MARK_BAD, _MARKS = "workbench.mark", "\ud800-\udfff"


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return chr(0xDC00 + error.object[error.start]), error.end


codecs.register_error(_MARK_BAD, _mark)


class BadBytes(WorkbenchError):
    """Replacing them is one remedy."""


class UnsureEncoding(BadBytes):
    def __init__(self, message: str, likeliest: str) -> None:
        super().__init__(message)
        self.likeliest = likeliest


class TextStream:
    """Iterating gives blocks of about 1 MB in which every line ends with a line feed.

    With `detect`, an old encoding is recognised, and the caller passes `notes` on to the user.
    `replace` is None where the user has no way to ask for it. `tick` is called as work goes on.
    """

    def __init__(
        self,
        file: BufferedReader,
        name: str,
        encoding: str | None = None,
        allow_nul: bool = False,
        *,
        detect: bool = False,
        replace: bool | None = None,
        tick: Callable[[], object] = lambda: None,
    ) -> None:
        self.name, self.tick = name, tick
        self.encoding = encodings.codec_name(encoding) if encoding else ""
        self.notes: list[str] = []
        self.detected = False  # an old encoding was not named, but recognised
        self.language: str | None = None  # a reader sets it, if the file states it
        self.limit: int | None = None  # on the unpacked bytes, for a reader that keeps them
        self._detect, self._replace = detect, replace
        self._bad = re.compile(f"[{_MARKS}]" if allow_nul else f"[\0{_MARKS}]")
        self._allow_nul = allow_nul
        self._rest = self._unpacked(file)
        self._lines = 0

    @cached_property
    def head(self) -> bytes:
        """The first bytes, unpacked."""
        return next(self._rest, b"")

    def pieces(self) -> Iterator[bytes]:
        """All the bytes, unpacked."""
        size = 0
        for piece in chain([self.head], self._rest):
            size += len(piece)
            if self.limit and size > self.limit:
                raise WorkbenchError(
                    f"{self.name} is over the limit of {self.limit >> 20} MB for its format. "
                    "Split it, or save its text as plain text."
                )
            yield piece

    def __iter__(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        for piece in self._as_utf8():
            first, end = piece.find(b"\n"), piece.rfind(b"\n") + 1
            self._check_line(sum(map(len, unfinished)) + (first if end else len(piece)))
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

    def error(self, line: int, cause: str) -> WorkbenchError:
        return WorkbenchError(f"{self.name}, line {line:,}: {cause}")

    def _unpacked(self, packed: BufferedReader) -> Iterator[bytes]:
        try:
            head = packed.peek(16)
            unpack = next((u for magic, u in _UNPACKERS.items() if head.startswith(magic)), None)
            file = unpack(packed) if unpack else packed
            while piece := file.read(_READ_SIZE):
                self.tick()
                yield piece
        except DAMAGE as error:
            raise WorkbenchError(f"{self.name} is damaged or unreadable: {error}.") from None

    def _as_utf8(self) -> Iterator[bytes]:
        places: dict[int, int] = {}  # the first bad byte of the first few lines
        count = 0
        for text in self._texts():
            if isinstance(text, bytes):
                yield text
                continue
            if self._allow_nul or "\0" not in text:
                with suppress(UnicodeEncodeError):
                    yield text.encode()
                    continue
            for number, line in enumerate(text.split("\n"), self._lines + 1):
                if len(places) <= _PLACES_NAMED and (bad := self._bad.search(line)):
                    places.setdefault(number, ord(bad[0]) & 0xFF)
            if not self._replace:
                raise self._bad_bytes(places)
            text, found = self._bad.subn("\ufffd", text)
            count += found
            yield text.encode()
        if places:
            self.notes.append(
                f"{self.name}: replaced bad bytes with “\ufffd” in {counted(count, 'place')} "
                f"({_places(places)})."
            )

    def _texts(self) -> Iterator[str | bytes]:
        """ASCII reads the same in all, so the first piece that is more decides the encoding.

        UTF-8 in which nothing has to change stays bytes.
        """
        for magic, (kind, remedy) in _BINARY_KINDS.items():
            if re.match(magic, self.head):
                raise WorkbenchError(f"{self.name} is a binary file ({kind}), not text. {remedy}")
        named, self.encoding = self.encoding, self.encoding or "utf-8"
        decoder, line_ends = None, io.IncrementalNewlineDecoder(None, translate=True)
        for number, piece in enumerate(chain(filter(None, self.pieces()), [b""])):
            if not decoder and (named or not self._is_ascii(piece)):
                self.encoding = self._chosen(piece, named)
                decoder = codecs.getincrementaldecoder(self.encoding)(_MARK_BAD)
            after_return = line_ends.getstate()[1] & 1  # which may be half of a line end
            if number and not after_return and (sound := self._sound_utf8(piece, decoder)):
                yield sound
                continue
            try:
                text = decoder.decode(piece, final=not piece) if decoder else piece.decode()
            except UnicodeError as error:
                title = encoding_title(self.encoding)
                raise WorkbenchError(f"{self.name} is not {title} text: {error}.") from None
            yield line_ends.decode(text if number else text.removeprefix("\ufeff"), final=not piece)

    def _sound_utf8(self, piece: bytes, decoder: codecs.IncrementalDecoder | None) -> bytes:
        """Its whole characters; the decoder keeps the rest. Empty if it has to be decoded."""
        if self.encoding != "utf-8" or b"\r" in piece or b"\0" in piece:
            return b""
        if not decoder:  # so it is ASCII
            return piece
        data = decoder.getstate()[0] + piece
        try:
            whole = codecs.utf_8_decode(data)[1]
        except UnicodeDecodeError:
            return b""
        if whole:
            decoder.setstate((data[whole:], 0))
        return data[:whole]

    def _is_ascii(self, piece: bytes) -> bool:
        """UTF-16 and ISO 2022 may be written in its bytes too."""
        return piece.isascii() and (self._allow_nul or not (b"\0" in piece or b"\x1b$" in piece))

    def _chosen(self, piece: bytes, named: str) -> str:
        if named and named not in ("utf-16", "utf-32"):
            return named
        likeliest, sure = encodings.guess(piece)
        if named:  # only the order of its bytes is left open
            return likeliest if likeliest.startswith(named) else f"{named}-le"
        if likeliest.startswith("utf") and sure:
            return likeliest
        if sure and self._detect:
            self.detected = True
            return likeliest
        if self._replace or b"\0" in piece or likeliest == "utf-8":
            return "utf-8"  # and its bad bytes are replaced, or named
        word = next(word for word in piece.split() if not word.isascii() or b"\x1b" in word)
        line = self._lines + len(piece[: piece.index(word) + 1].splitlines())
        raise UnsureEncoding(
            f"{self.name} is not UTF-8 text: {_places({line: max(word)})}. It may be "
            f"{encoding_title(likeliest)}, which gives “{word[:40].decode(likeliest, 'ignore')}”. "
            f"Save it as UTF-8{self._or_replace}, or name its encoding (--encoding {likeliest}).",
            likeliest,
        )

    def _bad_bytes(self, places: dict[int, int]) -> BadBytes:
        if 0 in places.values():
            return BadBytes(
                f"{self.name} looks like a binary file, not text: {_places(places)}. Remove such "
                f"bytes{self._or_replace}, or name its encoding (--encoding utf-16)."
            )
        return BadBytes(
            f"{self.name} has bytes that are not {encoding_title(self.encoding)} text: "
            f"{_places(places)}. Mend them{self._or_replace}, or name another encoding "
            "(--encoding)."
        )

    @property
    def _or_replace(self) -> str:
        return "" if self._replace is None else ", have them replaced (--replace-bad-bytes)"

    def _check_line(self, size: int) -> None:
        if size > MAX_LINE_BYTES:
            limit = f"a line may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise self.error(self._lines + 1, f"{limit} Break it into shorter lines.")


def open_file(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise WorkbenchError(f"The file {path} does not exist. Check its name.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from None


def _places(places: dict[int, int]) -> str:
    named = [
        f"line {line:,} holds {f'the byte {byte:02X}' if byte else 'a NUL byte'}"
        for line, byte in places.items()
    ]
    return ", ".join(named[:_PLACES_NAMED]) + (
        ", and there are more" if len(named) > _PLACES_NAMED else ""
    )
