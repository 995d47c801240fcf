"""Opening and creating a project file.

Each piece of work opens a connection of its own, so any thread may do any of it. SQLite folds the
write-ahead log into the file when the last connection closes: an idle project is one file.
"""

import json
import logging
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex
from sqlite_utils import Database

from workbench.base.errors import WorkbenchError
from workbench.base.paths import creating
from workbench.base.progress import current_progress
from workbench.base.scratch import scratch_folder, sweep
from workbench.project import upgrade
from workbench.project.connection import (
    connected,
    is_read_only,
    side_file,
    sqlite_address,
    transaction,
)
from workbench.project.damage import Damaged, check_schema, decoding
from workbench.project.schema import APPLICATION_ID, FORMAT_VERSION, migrations

SUFFIX = ".workbench"
_ROWS_PER_STATEMENT = 100
_PAGES_AT_ONCE = 2000
_READ_ONLY = "is read-only, so nothing can be changed. Copy it to a folder of your own."
_log = logging.getLogger(__name__)


class Project:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []  # what the user should know about its opening
        self._shown = path  # in messages
        self._stand_in: Path | None = None  # an up-to-date copy of an old, read-only file

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Project) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self._shown)

    @classmethod
    def open(cls, path: Path) -> "Project":
        _check_is_project(path)
        project = cls(path.absolute())
        sweep(project.path.parent)
        with project.read() as db:
            version = project._version(db)
            check_schema(db, version)
            applied = {migration.name for migration in migrations.applied(db)}
            if len(applied) + len(migrations.pending(db)) > FORMAT_VERSION:
                raise project._newer()
            if len(applied) != version or not applied:
                raise Damaged("its format version does not fit its tables")
        if version < FORMAT_VERSION:
            project._upgrade()
        return project

    @classmethod
    def create(cls, path: Path) -> "Project":
        with cls.building(path) as project:
            return project

    @classmethod
    @contextmanager
    def building(cls, path: Path) -> Iterator["Project"]:
        """A new project, which lies in a scratch folder until the block has filled it."""
        if os.path.lexists(path):
            raise WorkbenchError(f"{path} exists already. Open it, or choose another name.")
        project = cls(path.absolute())
        with creating(path) as project.path:
            with connected(project.path, path, create=True) as db:
                db.execute("pragma page_size = 16384")
                db.execute("pragma auto_vacuum = incremental")
                with db.atomic():
                    migrations.apply(db)
            yield project
            # Only now: with a write-ahead log, a first corpus would be written twice.
            with project._connect() as db:
                db.enable_wal()
            _forget_log(path)
        project.path = project._shown

    @property
    def read_only(self) -> bool:
        return self._stand_in is not None or is_read_only(self.path)

    @property
    def stamp(self) -> tuple[int, ...]:
        """It changes when any program has written to the project."""
        stamp = list[int]()
        for path in (self.path, side_file(self.path, "-wal")):
            with suppress(OSError):
                facts = path.stat()
                stamp += (facts.st_size, facts.st_mtime_ns) if facts.st_size else ()
        return tuple(stamp)

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view of the file, whatever is written meanwhile."""
        with self._connect() as db, db.atomic(), decoding():
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One transaction: an error or a cancellation leaves the file as it was."""
        if self.read_only:
            raise WorkbenchError(f"The project {self._shown} {_READ_ONLY}")
        with self._connect() as db, transaction(db):
            self._version(db)  # a newer release may have opened it meanwhile
            yield db

    def save_copy(self, path: Path) -> None:
        """As it stands at one moment, whatever is being written."""
        if os.path.lexists(path):
            raise WorkbenchError(f"{path} exists already. Choose another name for the copy.")
        with creating(path) as scratch, self._connect() as db:
            upgrade.copy(db, scratch)
            _forget_log(path)

    def give_back_space(self) -> None:
        """In small steps, to be stopped at any time. What is left is used for the next corpus."""
        progress = current_progress()
        with suppress(WorkbenchError), self._connect() as db:
            db.execute("pragma busy_timeout = 0")
            free = db.execute("pragma freelist_count").fetchone()[0]
            for _ in range(0, free, _PAGES_AT_ONCE):
                if not progress.cancelled:
                    db.conn.executescript(f"pragma incremental_vacuum({_PAGES_AT_ONCE})")

    def preferences(self) -> dict[str, Any]:
        """One that cannot be read is forgotten: it is no reason to refuse a project."""
        with self.read() as db:
            rows = db.execute("select key, value from preferences").fetchall()
        found = {}
        for key, value in rows:
            with suppress(ValueError, RecursionError):
                found[key] = json.loads(value)
        return found

    def set_preference(self, key: str, value: Any) -> None:
        with self.write() as db:
            db.execute("replace into preferences values (?, ?)", [key, json.dumps(value)])

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        with connected(self._stand_in or self.path, self._shown) as db:
            if self._stand_in:
                db.execute("pragma query_only = on")
            yield db

    def _version(self, db: Database) -> int:
        version: int = db.execute("pragma user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise self._newer()
        return version

    def _newer(self) -> WorkbenchError:
        return WorkbenchError(
            f"{self._shown} was saved by a newer version of Subword Workbench. Update to open it."
        )

    def _upgrade(self) -> None:
        if self.read_only:
            self._use_stand_in()
        elif backup := upgrade.upgrade(self.path):
            self.notes.append(
                f"{self.path.name} was updated to this version's format. "
                f"A backup in the old format is at {backup}"
            )
            _log.warning(self.notes[-1])

    def _use_stand_in(self) -> None:
        cleanup = ExitStack()
        weakref.finalize(self, cleanup.close)
        stand_in = cleanup.enter_context(scratch_folder()) / self.path.name
        with self._connect() as db:
            upgrade.copy(db, stand_in)
        with connected(stand_in, self.path) as db, db.atomic():
            migrations.apply(db)
        self._stand_in = stand_in


def _forget_log(path: Path) -> None:
    """SQLite would apply the log of a deleted project of this name to a new one."""
    for ending in () if path.exists() else ("-wal", "-shm"):
        side_file(path, ending).unlink(missing_ok=True)


def _check_is_project(path: Path) -> None:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise WorkbenchError(
            f"The project {path} does not exist. Adding a corpus creates one."
        ) from None
    except OSError as error:
        raise WorkbenchError(f"Cannot open the project {path}: {error.strerror}.") from None
    if not _is_project(path):
        raise WorkbenchError(
            f"{path} is not a Subword Workbench project, and was left as it is. "
            f"Name a {SUFFIX} file; text files go in as corpora."
        )


def _is_project(path: Path) -> bool:
    if not path.is_file():
        return False
    # Not `open`: closing any other handle on the file would release this process's SQLite locks.
    try:
        address = sqlite_address(path.absolute(), "immutable=1")
        with closing(sqlite3.connect(address, uri=True)) as peek:
            return bool(peek.execute("pragma application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.DatabaseError as error:
        # Other faults get their own message from the real connection.
        return error.sqlite_errorname != "SQLITE_NOTADB"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def check_name(db: Database, table: str, kind: str, name: str) -> None:
    """Refuse a name that is empty, unprintable or taken, before any work is spent on it."""
    if db.execute("pragma query_only").fetchone()[0]:
        raise WorkbenchError(f"This project {_READ_ONLY}")
    if not name.strip() or regex.search(r"[\p{Cc}\p{Cs}]", name):
        raise WorkbenchError(f"A {kind} needs a name of printable characters.")
    if db.table(table).count_where("name = ?", [name]):
        raise WorkbenchError(f"A {kind} named “{name}” exists already. Choose another name.")


def insert_row(db: Database, table: str, row: dict[str, Any]) -> int:
    """Returns the new row's id."""
    return int(db.table(table).insert(row).last_pk or 0)


def insert_columns(
    db: Database,
    table: str,
    owner: int,
    columns: Sequence[Sequence[Any]],
    first: int | None = None,
) -> None:
    """Insert rows given by column, each after its owner's id and any number counting from `first`.

    Many rows to a statement are twice as fast as one each, and binding a value is the next cost.
    """
    width, total = len(columns), len(columns[0])
    values: list[Any] = [None] * (width * total)
    for index, column in enumerate(columns):
        values[index::width] = column
    for start in range(0, total, _ROWS_PER_STATEMENT):
        rows = min(_ROWS_PER_STATEMENT, total - start)
        shared = [owner] if first is None else [owner, first + start]
        own = values[start * width : (start + rows) * width]
        db.conn.execute(_insertion(table, rows, width, first is not None), shared + own)


@lru_cache(32)
def _insertion(table: str, rows: int, width: int, numbered: bool) -> str:
    listed = (f"(?1{f', ?2 + {row}' * numbered}{', ?' * width})" for row in range(rows))
    # "or fail" spares the statement a journal of its own. An error undoes the whole transaction.
    return f"insert or fail into {table} values {', '.join(listed)}"
