"""Opening and creating a project file.

Each piece of work opens a connection of its own, so any thread may do any of it. SQLite folds the
write-ahead log into the file when the last connection closes: an idle project is one file.
A `ProjectFile` stays with the file that it opened, and refuses any other that takes its place.
"""

import json
import logging
import os
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from sqlite_utils import Database

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.names import as_stored, check_new
from workbench.core.paths import creating
from workbench.core.progress import TAKING_EFFECT, current_progress
from workbench.core.scratch import scratch_folder, sweep
from workbench.core.validation import Invalid, parse
from workbench.project.storage import logs, revisions, upgrade
from workbench.project.storage.connection import (
    Replaced,
    Unusable,
    connected,
    inode_of,
    is_read_only,
    on_share,
    transaction,
)
from workbench.project.storage.schema import APPLICATION_ID, FORMAT_VERSION, migrations
from workbench.project.storage.validation import check_schema

NOUNS = {"corpora": "corpus", "runs": "tokenizer", "gold_sets": "gold set"}  # by table
SUFFIX = ".workbench"
_ROWS_PER_STATEMENT = 100
_PAGES_AT_ONCE = 2000
_READ_ONLY = "is read-only, so nothing can be changed. Copy it to a folder of your own."

_PREFERENCES = {
    "ticked": list[int],
    "page": str,
    "training settings": dict[str, Any],
    "report title": str,
    "report sections": list[str],
    "corpus ticks": list[tuple[int, bool]],
    "size": int,
    "watched": list[str],
    "inspected": str,
}
_log = logging.getLogger(__name__)


class ProjectFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []  # what the user should know about its opening
        self.shown = path  # in messages
        self._stand_in: Path | None = None  # an up-to-date copy of an old, read-only file
        self._copied: tuple[int, ...] = ()  # the file's stamp when that copy was made
        self._seen: revisions.Revisions = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ProjectFile) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self.shown)

    @classmethod
    def open(cls, path: Path) -> Self:
        _check_is_project(path)
        project = cls(path.absolute())
        sweep(project.path.parent)
        if not project.read_only:
            logs.adopt(project.path)
        with project._connect() as db, db.atomic():
            version = project._version(db)
            check_schema(db, version)
            applied = {migration.name for migration in migrations.applied(db)}
            if len(applied) + len(migrations.pending(db)) > FORMAT_VERSION:
                raise project._newer()
            if len(applied) != version or not applied:
                raise Invalid("its format version does not fit its tables")
        if version < FORMAT_VERSION:
            project._upgrade()
        with project.read():  # from here on, only this file and what it becomes will do
            return project

    @classmethod
    def create(cls, path: Path) -> Self:
        with cls.building(path) as project:
            return project

    @classmethod
    @contextmanager
    def opened_or_created(cls, path: Path) -> Iterator[Self]:
        """A new project appears only when the block has ended well."""
        if os.path.exists(path):  # noqa: PTH110 (`Path.exists` raises in a folder closed to us)
            yield cls.open(path)
            return
        with cls.building(path) as project:
            yield project

    @classmethod
    @contextmanager
    def building(cls, path: Path) -> Iterator[Self]:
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
                    project._seen = revisions.advance(db, 0)
            yield project
            # Only now: with a write-ahead log, a first corpus would be written twice.
            if not on_share(path):
                with project._connect() as db:
                    db.enable_wal()
            _forget_log(path)
        project.path = project.shown

    @property
    def read_only(self) -> bool:
        return self._stand_in is not None or is_read_only(self.path)

    @property
    def stamp(self) -> tuple[int, ...]:
        """It changes when any program has written to the project."""
        stamp = list[int]()
        for path in (self.path, logs.side_file(self.path, "-wal")):
            with suppress(OSError):
                facts = path.stat()
                if facts.st_size:
                    stamp += (facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
        return tuple(stamp)

    @property
    def replaced(self) -> bool:
        """Whether its path now holds another project, or a copy that has gone its own way."""
        if self._stand_in or logs.stored_revisions(self.path) != self._seen:
            try:
                with self.read():
                    pass
            except Unusable as error:
                return isinstance(error, Replaced)
        return False

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view of the file, whatever is written meanwhile."""
        seen = self._seen  # before the view is taken, since another thread may write meanwhile
        with self._connect() as db, db.atomic():
            self._follow(revisions.read(db), seen)
            yield db

    @contextmanager
    def write(self, by_product: bool = False) -> Iterator[Database]:
        """One transaction: an error or a cancellation leaves the file as it was.

        A `by_product` is nothing that the user asked for, so it fails rather than wait for others.
        """
        if self.read_only:
            raise Unusable(f"The project {self.shown} {_READ_ONLY}")
        inode, seen = inode_of(self.path), self._seen
        with self._connect() as db:
            self._follow(revisions.read(db), seen)  # before anything is changed
            if self.path == self.shown and not on_share(self.path):
                _use_wal(db)
            with transaction(db, waiting=not by_product):
                self._version(db)  # a newer release may have opened it meanwhile
                self._follow(before := revisions.read(db), seen)
                after = revisions.advance(db, inode or 0)
                yield db
                if not current_progress().keeping:
                    current_progress().check()
                self._check_in_place(inode, before, after)
                if not by_product:
                    TAKING_EFFECT.set()
            self._follow(after, ())

    def save_copy(self, path: Path) -> None:
        """As it stands at one moment, whatever is being written."""
        if os.path.lexists(path):
            raise WorkbenchError(f"{path} exists already. Choose another name for the copy.")
        with creating(path) as scratch, self.read() as db:
            upgrade.copy(db, scratch)
            _forget_log(path)

    def give_back_space(self) -> None:
        """In small steps, to be stopped at any time. What is left is used for the next corpus."""
        progress = current_progress()
        with suppress(WorkbenchError), self._connect() as db:
            db.execute("pragma busy_timeout = 0")
            seen = self._seen
            self._follow(revisions.read(db), seen)
            free = db.execute("pragma freelist_count").fetchone()[0]
            for _ in range(0, free, _PAGES_AT_ONCE):
                if not progress.cancelled:
                    db.conn.executescript(f"pragma incremental_vacuum({_PAGES_AT_ONCE})")

    def preferences(self) -> dict[str, Any]:
        """One that cannot be read is forgotten: it is no reason to refuse a project."""
        with self.read() as db:
            query = "select key, value from preferences where key != ?"
            rows = db.execute(query, [revisions.KEY]).fetchall()
        found = {}
        for key, value in rows:
            with suppress(Invalid):
                found[key] = parse(value, _PREFERENCES.get(key, Any))
        return found

    def set_preference(self, key: str, value: Any) -> None:
        with self.write() as db:
            db.execute("replace into preferences values (?, ?)", [key, json.dumps(value)])

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        if self._stand_in and self.stamp not in (self._copied, ()):
            raise Replaced(self.shown)
        with connected(self._stand_in or self.path, self.shown) as db:
            if self._stand_in:
                db.execute("pragma query_only = on")
            yield db

    def _follow(self, found: revisions.Revisions, seen: revisions.Revisions) -> None:
        if not revisions.descends(found, seen):
            raise Replaced(self.shown)
        self._seen = max(self._seen, found)

    def _check_in_place(
        self, inode: int | None, before: revisions.Revisions, after: revisions.Revisions
    ) -> None:
        """A commit goes into the log at the path, whichever file lies there by now."""
        if inode_of(self.path) != inode:
            raise Unusable(
                f"The project {self.shown} was moved, deleted or replaced during the work, "
                "so nothing in it was changed."
            )
        stored = logs.stored_revisions(self.path)
        if stored and stored != after and not logs.leads_to(self.path, stored, before):
            raise Replaced(self.shown)

    def _version(self, db: Database) -> int:
        version: int = db.execute("pragma user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise self._newer()
        return version

    def _newer(self) -> WorkbenchError:
        return Unusable(
            f"{self.shown} was saved by a newer version of Subword Workbench. Update to open it."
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
        self._stand_in, self._copied = stand_in, self.stamp


def _use_wal(db: Database) -> None:
    """Again, for a project that has been on a share. If others are using it, a later write will."""
    with suppress(sqlite3.OperationalError):
        db.execute("pragma busy_timeout = 0")
        db.execute("pragma journal_mode = wal")


def _forget_log(path: Path) -> None:
    """SQLite would apply the log of a deleted project of this name to a new one."""
    if not path.exists():
        logs.set_aside(path)


def _check_is_project(path: Path) -> None:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise WorkbenchError(
            f"The project {path} does not exist. Adding a corpus creates one."
        ) from None
    except OSError as error:
        raise WorkbenchError(f"Cannot open the project {path}: {error.strerror}.") from None
    if not is_project(path):
        raise WorkbenchError(
            f"{path} is not a Subword Workbench project, and was left as it is. "
            f"Name a {SUFFIX} file; text files go in as corpora."
        )


def is_project(path: Path) -> bool:
    """By its content, whatever its name."""
    if not os.path.isfile(path):  # noqa: PTH113 (it takes any name)
        return False
    try:
        with logs.peek(path) as peek:
            return bool(peek.execute("pragma application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.DatabaseError as error:
        # Other faults get their own message from the real connection.
        return error.sqlite_errorname != "SQLITE_NOTADB"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def check_name(db: Database, table: str, name: str) -> None:
    """Refuse a name that is empty, unprintable or taken, before any work is spent on it."""
    if db.execute("pragma query_only").fetchone()[0]:
        raise WorkbenchError(f"This project {_READ_ONLY}")
    check_new(NOUNS[table], name, names_in(db, table))


def names_in(db: Database, table: str) -> list[str]:
    return [name for (name,) in db.execute(f"select name from main.{table} order by id")]


def name_of(db: Database, table: str, row_id: int) -> str:
    row = db.execute(f"select name from main.{table} where id = ?", [row_id]).fetchone()
    if row is None:
        raise WorkbenchError(f"That {NOUNS[table]} is no longer in the project.")
    return str(row[0])


def rename_row(db: Database, table: str, name: str, new_name: str) -> None:
    """The new name may look like the old one, so that an untidy name can be put right."""
    names = names_in(db, table)
    if (name := as_stored(name, names)) not in names:
        raise unknown_name(NOUNS[table], name, names)
    check_new(NOUNS[table], new_name, [each for each in names if each != name or each == new_name])
    db.execute(f"update {table} set name = ? where name = ?", [new_name, name])


def remove_row(db: Database, table: str, row_id: int) -> None:
    if table == "corpora":  # `chunks` has no foreign key, whose check would slow down every row
        db.execute("delete from chunks where corpus_id = ?", [row_id])
    db.execute(f"delete from {table} where id = ?", [row_id])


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
    listed = (f"(?1{f', ?2 + {row}' if numbered else ''}{', ?' * width})" for row in range(rows))
    # "or fail" spares the statement a journal of its own. An error undoes the whole transaction.
    return f"insert or fail into {table} values {', '.join(listed)}"
