"""SQLite finds a file's write-ahead log or journal by name alone, and applies whatever it finds.

A project that is moved or replaced during work parts from its log. Here each log is kept with the
file that it continues.
"""

import logging
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from sqlite_utils import Database

from workbench.core.errors import WorkbenchError
from workbench.core.paths import creating
from workbench.project.storage import revisions

ENDINGS = ("-wal", "-shm", "-journal")
_HEADER, _FRAME_HEADER = 32, 24  # bytes; see "The Write-Ahead Log" in SQLite's file format
_JOURNAL_PART = 1 << 22
_FIRST_WITH_REVISIONS = 3
_log = logging.getLogger(__name__)


class _Mark(NamedTuple):
    inode: int
    new: str
    old: str


def side_file(path: Path, ending: str) -> Path:
    """Where SQLite keeps its `-wal` and `-shm`: beside the real file, not beside a link to it."""
    return Path(os.path.realpath(path) + ending)


def sqlite_address(path: PurePath, mode: str) -> str:
    """SQLite refuses a host's name, so a Windows share goes into the path: `file:////host/…`."""
    place = path.as_uri().removeprefix("file://")
    return f"file://{place if place.startswith('/') else '//' + place}?{mode}"


def peek(path: Path) -> "closing[sqlite3.Connection]":
    """The file alone, without its log and without a lock."""
    # Not `open`: closing any other handle on the file would release this process's SQLite locks.
    return closing(sqlite3.connect(sqlite_address(path.absolute(), "immutable=1"), uri=True))


def stored_revisions(path: Path) -> revisions.Revisions:
    """None at all if they cannot be read, as while a log is being folded in."""
    with suppress(sqlite3.DatabaseError), peek(path) as connection:
        found = revisions.read(Database(connection, execute_plugins=False))
        version = connection.execute("pragma user_version").fetchone()[0]
        if found[0] != revisions.NONE or 0 < version < _FIRST_WITH_REVISIONS:
            return found
    return ()


def has_foreign_log(path: Path) -> bool:
    """In doubt a log is the file's own, for it may hold the rest of a change."""
    for ending in ("-wal", "-journal"):
        log = side_file(path, ending)
        if (header := _header(log)) and (stored := stored_revisions(path)):
            with suppress(OSError):
                foreign = _is_foreign(log, header, stored[:2])
                if foreign and (header, stored) == (_header(log), stored_revisions(path)):
                    return True
    return False


def set_aside(path: Path) -> None:
    """Make room for the file's own log. One that holds saved work is kept for its owner."""
    aside = f".other-{secrets.token_hex(4)}"
    side_file(path, "-shm").unlink(missing_ok=True)
    for ending, holds_work in (("-wal", _saved_marks), ("-journal", _journal_mark)):
        log, kept = side_file(path, ending), side_file(path, aside + ending)
        with suppress(FileNotFoundError):
            if not holds_work(log):
                log.unlink()
                continue
            log.rename(kept)
            _log.warning(
                f"{log.name} was left by another project that lay at this path. "
                f"It was not applied, and is now {kept.name}."
            )


def adopt(path: Path) -> None:
    """Fetch the log that was left under the file's earlier name in its folder."""
    own = side_file(path, "-wal")
    with suppress(OSError, WorkbenchError):
        for log in own.parent.glob("*-wal"):
            if own.exists() or Path(str(log).removesuffix("-wal")).exists():
                continue
            marks = [mark for mark in _saved_marks(log) if mark.inode == path.stat().st_ino]
            stored = stored_revisions(path)
            if marks and (not stored or any(stored[0] in mark for mark in marks)):
                with creating(own, guarded=False) as copy:  # its writer may still be running
                    shutil.copyfile(log, copy)
                log.unlink()
                Path(str(log).removesuffix("-wal") + "-shm").unlink(missing_ok=True)


def leads_to(path: Path, stored: revisions.Revisions, logged: revisions.Revisions) -> bool:
    """Whether the file, with its log, is the state that a connection sees."""
    return stored == logged or (revisions.descends(logged, stored) and not has_foreign_log(path))


def is_written_for(path: Path, inode: int) -> bool:
    """Whether the log at this path is there, and was written for no other file."""
    log = side_file(path, "-wal")
    return log.exists() and all(mark.inode == inode for mark in _wal_marks(log))


def _header(log: Path) -> bytes:
    """It is salted anew whenever the log starts over."""
    with suppress(OSError), log.open("rb") as file:
        return file.read(_HEADER)
    return b""


@lru_cache(64)
def _is_foreign(log: Path, header: bytes, newest: revisions.Revisions) -> bool:
    """Cached by the header, so that a long log is read once."""
    foreign = False
    if log.name.endswith("-journal"):  # it holds the pages as they were before the change
        return (mark := _journal_mark(log)) is not None and mark.new not in newest
    for mark in _wal_marks(log):
        if newest[0] in mark:
            return False
        foreign = True
    return foreign


def _wal_marks(log: Path, saved: bool = False) -> Iterator[_Mark]:
    """With `saved`, only those of changes that were committed."""
    with log.open("rb") as file:
        header, marks = file.read(_HEADER), list[_Mark]()
        size = _FRAME_HEADER + min(int.from_bytes(header[8:12]), 1 << 16)
        while (frame := file.read(size)) and frame[8:16] == header[16:24]:
            marks += filter(None, [_mark_in(frame)])
            if not saved or any(frame[4:8]):
                yield from marks
                marks.clear()


def _saved_marks(log: Path) -> list[_Mark]:
    return list(_wal_marks(log, saved=True))


def _journal_mark(log: Path) -> _Mark | None:
    """A change begins with its revision, so that page is among the first."""
    with log.open("rb") as file:
        return _mark_in(file.read(_JOURNAL_PART))


def _mark_in(data: bytes) -> _Mark | None:
    found = revisions.MARK.search(data)
    return _Mark(int(found[1], 16), found[2].decode(), found[3].decode()) if found else None
