"""Connections to a project file, and SQLite's faults in a user's words."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from sqlite_utils import Database

from workbench.base.errors import WorkbenchError
from workbench.base.progress import current_progress
from workbench.project.damage import CheckedDatabase, Damaged

_BUSY_SECONDS = 30
_POLL_SECONDS = 0.05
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


def side_file(path: Path, ending: str) -> Path:
    """Where SQLite keeps its `-wal` and `-shm`: beside the real file, not beside a link to it."""
    return Path(os.path.realpath(path) + ending)


def sqlite_address(path: PurePath, mode: str) -> str:
    """SQLite refuses a host's name, so a Windows share goes into the path: `file:////host/…`."""
    place = path.as_uri().removeprefix("file://")
    return f"file://{place if place.startswith('/') else '//' + place}?{mode}"


def is_read_only(path: Path) -> bool:
    places = (path, side_file(path, "").parent)
    return path.exists() and not all(os.access(place, os.W_OK) for place in places)


@contextmanager
def connected(path: Path, shown: Path, create: bool = False) -> Iterator[Database]:
    """`shown` is the name to use in messages."""
    mode = "mode=rwc" if create else "mode=rw"
    if read_only := is_read_only(path):
        # An ordinary reader needs side files, which it could not create, or not remove again.
        mode = "mode=ro" if side_file(path, "-wal").exists() else "immutable=1"
    address = sqlite_address(path.absolute(), mode)
    try:
        # One thread uses it, but the collector may close an abandoned one from another.
        opened = sqlite3.connect(address, _BUSY_SECONDS, check_same_thread=False, uri=True)
        with closing(opened) as connection:
            connection.execute("pragma trusted_schema = off")
            connection.execute("pragma cell_size_check = on")
            connection.execute(f"pragma query_only = {read_only}")
            yield CheckedDatabase(connection, execute_plugins=False)
    except (sqlite3.DatabaseError, Damaged) as error:
        raise WorkbenchError(f"Cannot use the project {shown}: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, Damaged):
        return _DAMAGED.format(f" ({error})")
    if str(error).startswith("Could not decode"):
        return _DAMAGED.format(" (it holds text that is not UTF-8)")
    return next((cause for code, cause in _CAUSES.items() if name.startswith(code)), str(error))


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Wait for the other writers, then commit the block. The caller closes the connection."""
    db.execute("pragma foreign_keys = on")
    while not _ONE_WRITER.acquire(timeout=_POLL_SECONDS):
        current_progress().update("Waiting for other work to be saved")
    try:
        _begin(db)
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise
    finally:
        _ONE_WRITER.release()


def _begin(db: Database) -> None:
    """A finished result waits until it is stopped, since giving up would lose it."""
    progress, deadline = current_progress(), time.monotonic() + _BUSY_SECONDS
    db.execute(f"pragma busy_timeout = {round(1000 * _POLL_SECONDS)}")
    while not db.conn.in_transaction:
        try:
            db.conn.execute("begin immediate")
        except sqlite3.OperationalError as error:
            late = time.monotonic() > deadline and not progress.keeping
            if late or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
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
