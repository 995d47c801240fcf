"""What a corpus is read from: files, the files in folders and zip archives, and pasted text."""

import io
import os
import re
import stat
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeVar, cast
from zipfile import ZipFile, ZipInfo

from workbench.core.errors import WorkbenchError
from workbench.core.names import tidy
from workbench.core.wording import printable
from workbench.corpus.decoding import DAMAGE, PACKED_SUFFIXES, ZIP_MAGIC, open_file

P = TypeVar("P", bound=PurePath)
_ZIP_DAMAGE = (*DAMAGE, ValueError, NotImplementedError, OverflowError, struct.error)
_HIDDEN = re.compile(r"\.(?!\.?$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.DOTALL)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_OFFICE_PARTS = {"[Content_Types].xml", "content.xml", "META-INF/container.xml"}


@dataclass(frozen=True)
class Source:
    name: str  # for messages
    place: str  # for the project's record
    suffix: str  # in small letters, and without that of gzip, bzip2 or xz
    size: int
    open: Callable[[], io.BufferedReader]
    path: Path | None = None  # of the file, or of its archive
    folder: str = ""  # the name of the one that it was found in, unless it was named itself

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name

    @classmethod
    def pasted(cls, text: str, name: str = "Pasted text") -> "Source":
        data = printable(text).encode()
        return cls(name, name, "", len(data), lambda: io.BufferedReader(io.BytesIO(data)))


Given = Path | Source


@dataclass
class SourceListing:
    sources: list[Source] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)


def unpacked_name(path: P) -> P:
    """`fa.txt` for `fa.txt.gz`."""
    return path.with_name(path.stem) if _is_packed(path) else path


def _is_packed(path: PurePath) -> bool:
    return path.suffix.lower() in PACKED_SUFFIXES and path.stem != "."


@contextmanager
def listed(
    given: Sequence[Given], wanted: Callable[[Source], bool], tick: Callable[[], object]
) -> Iterator[SourceListing]:
    """The files named, and those that are `wanted` in the folders and archives named."""
    lister = _Lister(wanted, tick)
    try:
        for each in given:
            lister.add(each)
        yield lister.listing
    finally:
        lister.close()


class _Lister:
    def __init__(self, wanted: Callable[[Source], bool], tick: Callable[[], object]) -> None:
        self.listing = SourceListing()
        self._wanted, self._tick = wanted, tick
        self._last: tuple[Path, ZipFile] | None = None  # opening one reads all of its index

    def add(self, given: Given) -> None:
        sources = self.listing.sources
        before = len(sources)
        if isinstance(given, Source):
            sources.append(given)
        elif os.path.isdir(given):  # noqa: PTH112 (it takes any name)
            self._add_folder(given)
        elif self._is_archive(given):
            self._add_archive(given)
        else:
            sources.append(_file(given))
        if len(sources) == before:
            raise WorkbenchError(
                f"{printable(str(given))} holds no text files, as far as their names tell. "
                "With a format (--format), any name will do."
            )

    def close(self) -> None:
        if self._last:
            self._last[1].close()
        self._last = None

    def _add_folder(self, folder: Path) -> None:
        def unreadable(error: OSError) -> None:
            self.listing.passed_over.append(printable(Path(error.filename).name))

        paths = []
        for parent, folders, names in os.walk(folder, onerror=unreadable):
            self._tick()
            links = [name for name in folders if Path(parent, name).is_symlink()]
            paths += [Path(parent, name) for name in names + links]
        for path in sorted(paths, key=lambda path: path.parts):  # Windows would ignore case
            regular = os.path.isfile(path)  # noqa: PTH113
            if not regular or _is_hidden(path.relative_to(folder)):
                self.listing.passed_over.append(printable(path.name))
            elif path.suffix.lower() == ".zip" and self._is_archive(path):
                self._add_archive(path)
            else:
                self._offer(replace(_file(path), folder=printable(path.parent.name)), path.name)

    def _is_archive(self, path: Path) -> bool:
        if not os.path.isfile(path):  # noqa: PTH113 (a pipe can be read only once)
            return False
        with open_file(path) as file:
            if not file.read(4).startswith(ZIP_MAGIC):
                return False
        office = path.suffix.lower() in (".docx", ".xlsx", ".odt", ".epub")
        return not office and _OFFICE_PARTS.isdisjoint(self._archive(path).namelist())

    def _add_archive(self, path: Path) -> None:
        """Members are read as streams. Their names are only ever shown, never followed."""
        members = [(_name_of(info), info) for info in self._archive(path).infolist()]
        for inner, info in sorted(members, key=lambda member: member[0].parts):
            if info.filename.endswith(("/", "\\")):
                continue
            if _is_hidden(inner) or stat.S_ISLNK(info.external_attr >> 16):
                self.listing.passed_over.append(inner.name)
                continue
            name, place = (printable(f"{outer}/{inner}") for outer in (path, path.absolute()))
            opener = partial(self._open_member, path, info, name)
            folder = printable(inner.parent.name or path.stem)
            source = Source(name, place, _suffix(inner), info.file_size, opener, path, folder)
            self._offer(source, inner.name)

    def _offer(self, source: Source, name: str) -> None:
        self._tick()
        if self._wanted(source):
            self.listing.sources.append(source)
        else:
            self.listing.passed_over.append(printable(name))

    def _archive(self, path: Path) -> ZipFile:
        if self._last is None or self._last[0] != path:
            self.close()
            self._last = path, open_archive(path, printable(str(path)))
        return self._last[1]

    def _open_member(self, path: Path, info: ZipInfo, name: str) -> io.BufferedReader:
        return open_member(self._archive(path), info, name)


def open_archive(file: Path | IO[bytes], name: str) -> ZipFile:
    try:
        return ZipFile(file)
    except _ZIP_DAMAGE as error:
        raise WorkbenchError(f"{name} is damaged or cut short: {error}.") from None


def open_member(archive: ZipFile, info: ZipInfo, name: str) -> io.BufferedReader:
    if info.flag_bits & _ENCRYPTED:
        raise WorkbenchError(f"{name} is protected by a password. Unpack the archive first.")
    try:
        return cast(io.BufferedReader, archive.open(info))
    except _ZIP_DAMAGE as error:
        raise WorkbenchError(f"{name} cannot be unpacked: {error}.") from None


def _file(path: Path) -> Source:
    try:
        size = path.stat().st_size
    except OSError:
        open_file(path).close()  # says why
        size = 0
    name, place = printable(str(path)), printable(str(path.absolute()))
    return Source(name, place, _suffix(path), size, partial(open_file, path), path)


def _suffix(path: PurePath) -> str:
    return unpacked_name(path).suffix.lower()


def _is_hidden(path: PurePath) -> bool:
    return any(map(_HIDDEN.fullmatch, path.parts))


def _name_of(info: ZipInfo) -> PurePosixPath:
    """Some programs write names in UTF-8 without saying so."""
    name = info.filename
    if not info.flag_bits & _NAMED_IN_UTF8:
        name = name.encode("cp437", "replace").decode(errors="replace")
    return PurePosixPath(name.replace("\\", "/"))


def default_name(given: Sequence[Given]) -> str:
    if isinstance(given[0], Source):
        return given[0].name
    first = Path(os.path.realpath(given[0]))
    return tidy(first.name if os.path.isdir(first) else unpacked_name(first).stem)  # noqa: PTH112
