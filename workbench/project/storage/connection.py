"""Connections to a project file, and SQLite's faults in a user's words."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from workbench.core import shares
from workbench.core.errors import WorkbenchError
from workbench.core.progress import current_progress
from workbench.core.validation import Invalid
from workbench.project.storage import logs
from workbench.project.storage.logs import side_file, sqlite_address
from workbench.project.storage.validation import CheckedDatabase

_BUSY_SECONDS = 30
_POLL_SECONDS = 0.05
_UNSPILLED_PAGES = 1 << 15  # 512 MB
# Our own writers wait for each other for as long as it takes; only other programs time out.
_ONE_WRITER = threading.RLock()
_DAMAGED = "the file is damaged{}. Go back to a copy of it"
_CAUSES = {
    "SQLITE_BUSY": "another program is writing to it. Try again when that has finished",
    "SQLITE_FULL": "the disk is full. Nothing was changed. Free some space and try again",
    "SQLITE_READONLY": "it or its folder is read-only. Copy it to a folder of your own",
    "SQLITE_CANTOPEN": "it was moved or deleted, or you have no permission to open it",
    "SQLITE_CORRUPT": _DAMAGED.format(""),
    "SQLITE_NOTADB": "it is not a Subword Workbench project, or its beginning is damaged",
    "SQLITE_IOERR": "the disk is full, or reported an error. Free some space and try again",
}


class Unusable(WorkbenchError):
    """The trouble is with the project's file, not with what was asked of it."""


class Replaced(Unusable):
    def __init__(self, shown: Path) -> None:
        super().__init__(f"{shown} was replaced by another project, or by another state of it.")


def inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def is_read_only(path: Path) -> bool:
    places = (path, side_file(path, "").parent)
    return path.exists() and not all(os.access(place, os.W_OK) for place in places)


@contextmanager
def connected(path: Path, shown: Path, create: bool = False) -> Iterator[Database]:
    """`shown` is the name to use in messages."""
    mode, read_only = "mode=rwc" if create else "mode=rw", is_read_only(path)
    foreign, inode = logs.has_foreign_log(path), inode_of(path)
    if read_only:
        # An ordinary reader needs side files, which it could not create, or not remove again.
        logged = any(side_file(path, ending).exists() for ending in ("-wal", "-journal"))
        mode = "mode=ro" if logged and not foreign else "immutable=1"
    elif foreign:
        logs.set_aside(path)
    address = sqlite_address(path.absolute(), mode)
    try:
        # One thread uses it, but the collector may close an abandoned one from another.
        opened = sqlite3.connect(address, _BUSY_SECONDS, check_same_thread=False, uri=True)
        with closing(opened) as connection:
            if not read_only and on_share(path):
                _do_without_wal(connection)
            connection.execute("pragma trusted_schema = off")
            connection.execute("pragma cell_size_check = on")
            connection.execute(f"pragma query_only = {read_only}")
            try:
                yield CheckedDatabase(connection, execute_plugins=False)
            finally:
                if inode and not read_only and inode_of(path) != inode:
                    _take_log_along(connection, path, inode)
    except (sqlite3.DatabaseError, Invalid) as error:
        raise Unusable(f"Cannot use the project {shown}: {_cause(error)}.") from error


def on_share(path: Path) -> bool:
    return shares.is_share(side_file(path, "").parent)


def _do_without_wal(connection: sqlite3.Connection) -> None:
    """A write-ahead log needs memory that all its users share, and two computers share none."""
    connection.execute("pragma journal_mode = delete")
    # Readers are shut out only once the changes no longer fit in memory.
    connection.execute(f"pragma cache_spill = {_UNSPILLED_PAGES}")


def _take_log_along(connection: sqlite3.Connection, path: Path, inode: int) -> None:
    """SQLite does not fold the log into a file that was moved, and leaves it at the old path."""
    with suppress(sqlite3.DatabaseError, OSError):
        connection.rollback()
        if logs.is_written_for(path, inode):
            connection.execute("pragma busy_timeout = 0")
            if connection.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
                return  # another connection still reads it, and will do this in turn
            if not path.exists():
                logs.set_aside(path)


def _cause(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, Invalid):
        return _DAMAGED.format(f" ({error})")
    if str(error).startswith("Could not decode"):
        return _DAMAGED.format(" (it holds text that is not UTF-8)")
    return next((cause for code, cause in _CAUSES.items() if name.startswith(code)), str(error))


@contextmanager
def transaction(db: Database, waiting: bool = True) -> Iterator[None]:
    """Wait for the other writers, then commit the block. The caller closes the connection."""
    db.execute("pragma foreign_keys = on")
    execute = _patiently if waiting else _at_once
    while not _ONE_WRITER.acquire(timeout=_POLL_SECONDS):
        if not waiting:
            raise Unusable("Other work is being saved.")
        current_progress().update("Waiting for other work to be saved")
    try:
        execute(db, "begin immediate")
        yield
        execute(db, "commit")  # on a share, it waits for the readers
    except BaseException:
        db.rollback()
        raise
    finally:
        _ONE_WRITER.release()


def _at_once(db: Database, statement: str) -> None:
    db.execute("pragma busy_timeout = 0")
    db.conn.execute(statement)


def _patiently(db: Database, statement: str) -> None:
    """A finished result waits until it is stopped, since giving up would lose it."""
    progress, deadline = current_progress(), time.monotonic() + _BUSY_SECONDS
    db.execute(f"pragma busy_timeout = {round(1000 * _POLL_SECONDS)}")
    while True:
        try:
            db.conn.execute(statement)
            break
        except sqlite3.OperationalError as error:
            late = time.monotonic() > deadline and not progress.keeping
            if late or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            if progress.keeping and progress.cancelled:
                raise  # as a fault of the file, so that the result is kept elsewhere
            progress.update("Waiting for another program that is writing to the project")
    db.execute(f"pragma busy_timeout = {round(1000 * _BUSY_SECONDS)}")


@contextmanager
def interruptible(db: Database) -> Iterator[None]:
    """Cancelling the current work ends a long statement in the block."""
    progress = current_progress()
    db.conn.set_progress_handler(lambda: progress.cancelled, 20_000)
    try:
        yield
    except sqlite3.OperationalError:
        progress.check()
        raise
    finally:
        db.conn.set_progress_handler(None, 0)
