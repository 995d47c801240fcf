"""Opening and creating a project file.

Each piece of work opens a connection of its own, so any thread may do any of it. SQLite folds the
write-ahead log into the file when the last connection closes: an idle project is one file.
"""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import regex
from sqlite_utils import Database

from workbench.base.errors import WorkbenchError
from workbench.base.paths import replacing
from workbench.project.schema import APPLICATION_ID, FORMAT_VERSION, migrations

SUFFIX = ".workbench"
_BUSY_SECONDS = 30
_ROWS_PER_STATEMENT = 100
# Our own writers wait for each other for as long as it takes; only other programs time out.
_ONE_WRITER = threading.RLock()
_CAUSES = {
    "SQLITE_BUSY": "another program is writing to it. Try again when that has finished",
    "SQLITE_FULL": "the disk is full. Free some space and try again",
    "SQLITE_READONLY": "it or its folder is read-only. Copy it to a folder of your own",
    "SQLITE_CANTOPEN": "it or its folder cannot be opened for writing",
    "SQLITE_CORRUPT": "the file is damaged. Go back to a copy of it",
    "SQLITE_NOTADB": "it is not a Subword Workbench project",
    "SQLITE_IOERR": "the disk reported an error, or is full",
}


@dataclass(frozen=True)
class Project:
    path: Path

    @classmethod
    def open(cls, path: Path) -> "Project":
        if not path.exists():
            raise WorkbenchError(f"The project {path} does not exist. Adding a corpus creates one.")
        if not _is_project(path):
            raise WorkbenchError(
                f"{path} is not a Subword Workbench project, and was left as it is. "
                f"Name a {SUFFIX} file; text files go in as corpora."
            )
        project = cls(path.absolute())
        with project.read() as db:
            known = {m.name for m in migrations.applied(db)} <= _migration_names()
            if not known or db.execute("pragma user_version").fetchone()[0] > FORMAT_VERSION:
                raise WorkbenchError(
                    f"{path} was saved by a newer version of Subword Workbench. Update to open it."
                )
            outdated = bool(migrations.pending(db))
        if outdated:
            with project._connect() as db:
                migrations.apply(db)
        return project

    @classmethod
    def create(cls, path: Path) -> "Project":
        if path.exists():
            raise WorkbenchError(f"{path} exists already. Open it, or choose another name.")
        with replacing(path) as scratch, cls(scratch)._connect(create=True, shown=path) as db:
            db.execute("pragma page_size = 16384")
            db.execute("pragma auto_vacuum = incremental")
            migrations.apply(db)
            db.enable_wal()
        return cls(path.absolute())

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view of the file, whatever is written meanwhile."""
        with self._connect() as db, db.atomic():
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One transaction: an error or a cancellation leaves the file as it was."""
        with _ONE_WRITER, self._connect() as db:
            db.execute("pragma foreign_keys = on")
            db.conn.execute("begin immediate")
            yield db
            db.commit()

    def give_back_space(self) -> None:
        with _ONE_WRITER, self._connect() as db:
            db.conn.executescript("pragma incremental_vacuum")

    def preferences(self) -> dict[str, Any]:
        with self.read() as db:
            rows = db.execute("select key, value from preferences").fetchall()
        return {key: json.loads(value) for key, value in rows}

    def set_preference(self, key: str, value: Any) -> None:
        with self.write() as db:
            db.execute("replace into preferences values (?, ?)", [key, json.dumps(value)])

    @contextmanager
    def _connect(self, create: bool = False, shown: Path | None = None) -> Iterator[Database]:
        address = f"{self.path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        connection = None
        try:
            connection = sqlite3.connect(address, _BUSY_SECONDS, uri=True)
            yield Database(connection, execute_plugins=False)
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            cause = next((c for code, c in _CAUSES.items() if name.startswith(code)), error)
            raise WorkbenchError(
                f"Cannot use the project {shown or self.path}: {cause}."
            ) from error
        finally:
            if connection is not None:
                connection.close()


def _is_project(path: Path) -> bool:
    if not path.is_file():
        return False
    # Not `open`: closing any other handle on the file would release this process's SQLite locks.
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as peek:
            return bool(peek.execute("pragma application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.DatabaseError as error:
        # Other faults get their own message from the real connection.
        return error.sqlite_errorname != "SQLITE_NOTADB"


def _migration_names() -> set[str]:
    with closing(sqlite3.connect(":memory:")) as empty:
        return {m.name for m in migrations.pending(Database(empty, execute_plugins=False))}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def check_name(db: Database, table: str, kind: str, name: str) -> None:
    """Refuse a name that is empty, unprintable or taken."""
    if not name.strip() or regex.search(r"[\p{Cc}\p{Cs}]", name):
        raise WorkbenchError(f"A {kind} needs a name of printable characters.")
    if db.table(table).count_where("name = ?", [name]):
        raise WorkbenchError(f"A {kind} named “{name}” exists already. Choose another name.")


def insert_row(db: Database, table: str, row: dict[str, Any]) -> int:
    """Returns the new row's id."""
    return int(db.table(table).insert(row).last_pk or 0)


def insert_columns(db: Database, table: str, columns: Sequence[Sequence[Any]]) -> None:
    """Insert rows given by column, many to a statement, which is twice as fast as one each."""
    width, row = len(columns), f"({', '.join('?' * len(columns))})"
    values: list[Any] = [None] * (width * len(columns[0]))
    for index, column in enumerate(columns):
        values[index::width] = column
    for start in range(0, len(values), width * _ROWS_PER_STATEMENT):
        part = values[start : start + width * _ROWS_PER_STATEMENT]
        db.conn.execute(
            f"insert into {table} values {', '.join([row] * (len(part) // width))}", part
        )
