"""A file as a stream of whole lines in UTF-8, whatever its packing, encoding and line ends."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.text import charsets

MAX_LINE_BYTES = 64 << 20
PACKED_SUFFIXES = (".gz", ".xz", ".bz2")
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, BadZipFile)
_READ_SIZE = 1 << 20
_SAMPLE_READS, _ENOUGH_BEYOND_ASCII = 16, 2000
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
_MARK_BAD, _BAD = "workbench.mark", re.compile("[\ud800-\udfff]")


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
        self.encoding = charsets.codec_name(encoding) if encoding else ""
        self.notes: list[str] = []
        self.detected = False  # an old encoding was not named, but recognised
        self._allow_nul, self._detect, self._replace = allow_nul, detect, replace
        self._rest = self._unpacked(file)
        self._lines = 0

    @cached_property
    def head(self) -> bytes:
        """The first bytes, unpacked."""
        return next(self._rest, b"")

    def pieces(self) -> Iterator[bytes]:
        """All the bytes, unpacked."""
        return chain([self.head], self._rest)

    def __iter__(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        for piece in self._with_line_feeds():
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

    def _with_line_feeds(self) -> Iterator[bytes]:
        first, after_return, nuls = True, False, 0
        for data in filter(None, self._as_utf8()):
            if first:
                data = data.removeprefix(codecs.BOM_UTF8)
            if b"\0" in data and not self._allow_nul:
                if not self._replace:
                    raise self._binary(data)
                data, nuls = data.replace(b"\0", "\ufffd".encode()), nuls + data.count(b"\0")
            if after_return:
                data = data.removeprefix(b"\n")
            first, after_return = False, data.endswith(b"\r")
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
        if nuls:
            self.notes.append(f"{self.name}: replaced {counted(nuls, 'NUL byte')} with “\ufffd”.")

    def _as_utf8(self) -> Iterator[bytes]:
        settled, pieces = self._recognise(self.head), self.pieces()
        if self.encoding != "utf-8":
            yield from self._decoded(pieces)
            return
        data = b""
        for piece in pieces:  # valid UTF-8 is passed on as it is
            data += piece
            plain = data.isascii()
            try:
                end = len(data) if plain else codecs.utf_8_decode(data, "strict", False)[1]
            except UnicodeDecodeError:
                break
            whole, data = data[:end], data[end:]
            settled = settled or not (plain or whole.isascii())
            yield whole
        if data:
            sample = data if settled else self._settle(data, pieces)
            yield from self._decoded(chain([sample], pieces))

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

    def _recognise(self, head: bytes) -> bool:
        """Sets the encoding to begin with, and says whether it is certain."""
        for magic, (kind, remedy) in _BINARY_KINDS.items():
            if re.match(magic, head):
                raise WorkbenchError(f"{self.name} is a binary file ({kind}), not text. {remedy}")
        marked, named = charsets.marked(head), self.encoding
        if named in ("utf-16", "utf-32") and named != marked:
            found = charsets.unmarked_wide(head) or ""
            named = found if found.startswith(named) else f"{named}-le"
        known = named or marked
        if not known and not self._allow_nul and charsets.looks_wide(head):
            known = charsets.unmarked_wide(head)
        if not known and self._detect and head.isascii() and b"\x1b$B" in head:
            known, self.detected = "iso2022_jp", True
        self.encoding = known or "utf-8"
        wide = self.encoding.startswith(("utf-16", "utf-32"))
        if not (wide or self._allow_nul) and b"\0" in head and not _has_few_nuls(head):
            raise self._binary(head)
        return bool(known)

    def _settle(self, sample: bytes, pieces: Iterator[bytes]) -> bytes:
        """Choose the encoding of a file that was ASCII before `sample`. Returns what was read."""
        for _ in range(_SAMPLE_READS):
            if charsets.beyond_ascii(sample) < _ENOUGH_BEYOND_ASCII:
                sample += next(pieces, b"")
        if charsets.is_mostly_utf8(sample):
            return sample
        declared = charsets.declared(self.head)
        guess = charsets.Guess(declared, True) if declared else charsets.guess(sample)
        if not (guess and guess.sure) and (wide := charsets.unmarked_wide(self.head)):
            guess = charsets.Guess(wide, False)  # one line of Chinese need hold no NUL
        if not guess:
            return sample
        if guess.sure and self._detect:
            self.encoding, self.detected = guess.encoding, True
        elif not self._replace:
            raise self._unsure(sample, guess.encoding)
        return sample

    def _decoded(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        places: dict[int, int] = {}  # the first bad byte of the first few lines
        count = 0
        for line, text in self._numbered(pieces):
            try:
                data = text.encode()
            except UnicodeEncodeError:
                for at, each in islice(_bad_lines(text), _PLACES_NAMED + 1 - len(places)):
                    places.setdefault(line + at, each)
                text, found = _BAD.subn("\ufffd", text)
                data, count = text.encode(), count + found
            if self._replace or not places:
                yield data
            elif len(places) > _PLACES_NAMED:
                break
        if places and not self._replace:
            raise self._bad_bytes(places)
        if places:
            self.notes.append(
                f"{self.name}: replaced bad bytes with “\ufffd” in {counted(count, 'place')} "
                f"({_places(places)})."
            )

    def _numbered(self, pieces: Iterator[bytes]) -> Iterator[tuple[int, str]]:
        """Decoded pieces, each with the number of its first line."""
        decoder = codecs.getincrementaldecoder(self.encoding)(_MARK_BAD)
        line, after_return = self._lines + 1, False
        for piece in chain(filter(None, pieces), [b""]):
            try:
                text = decoder.decode(piece, final=not piece)
            except UnicodeError as error:
                raise WorkbenchError(f"{self.name} is not {self._title} text: {error}.") from None
            line -= after_return and text.startswith("\n")
            yield line, text
            line, after_return = line + _line_ends(text), text.endswith("\r")

    @property
    def _title(self) -> str:
        return charsets.title(self.encoding)

    def _check_line(self, size: int) -> None:
        if size > MAX_LINE_BYTES:
            limit = f"a line may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise self.error(self._lines + 1, f"{limit} Break it into shorter lines.")

    def _binary(self, data: bytes) -> WorkbenchError:
        line = self._lines + _line_ends(data[: data.index(b"\0")].decode("latin-1")) + 1
        if self._replace is not None and _has_few_nuls(data):
            remedy = "Remove it, or have such bytes replaced (--replace-bad-bytes)."
            return BadBytes(
                f"{self.name} has binary data: line {line:,} holds a NUL byte. {remedy}"
            )
        return WorkbenchError(
            f"{self.name} looks like a binary file, not text: line {line:,} holds a NUL byte. "
            "If it is UTF-16 or UTF-32 text, name its encoding (--encoding utf-16-le, for example)."
        )

    def _bad_bytes(self, places: dict[int, int]) -> BadBytes:
        replacing = "" if self._replace is None else ", have them replaced (--replace-bad-bytes)"
        return BadBytes(
            f"{self.name} has bytes that are not {self._title} text: {_places(places)}. "
            f"Mend them{replacing}, or name another encoding (--encoding)."
        )

    def _unsure(self, sample: bytes, likeliest: str) -> UnsureEncoding:
        at, byte = next(_bad_lines(sample.decode("utf-8", _MARK_BAD)), (0, 0))
        word = next(word for word in sample.split() if not word.isascii())
        replacing = "" if self._replace is None else ", or replace such bytes (--replace-bad-bytes)"
        return UnsureEncoding(
            f"{self.name} is not UTF-8 text: {_places({self._lines + at + 1: byte})}. It may be "
            f"{charsets.title(likeliest)}, which gives “{word[:40].decode(likeliest, 'ignore')}”. "
            f"Save it as UTF-8, or name its encoding (--encoding {likeliest}){replacing}.",
            likeliest,
        )


def open_file(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise WorkbenchError(f"The file {path} does not exist. Check its name.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from None


def _has_few_nuls(data: bytes) -> bool:
    """Random bytes have as few, but other control characters too."""
    return len(data) - len(data.translate(None, bytes(range(9)))) < len(data) / 50


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _bad_lines(text: str) -> Iterator[tuple[int, int]]:
    """Lines counted from 0, each with its first bad byte."""
    for at, line in enumerate(re.split("\r\n?|\n", text)):
        if bad := _BAD.search(line):
            yield at, ord(bad[0]) & 0xFF


def _places(places: dict[int, int]) -> str:
    named = [f"line {line:,} holds the byte {byte:02X}" for line, byte in places.items()]
    return ", ".join(named[:_PLACES_NAMED]) + ", and there are more" * (len(named) > _PLACES_NAMED)
