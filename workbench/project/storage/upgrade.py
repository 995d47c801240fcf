"""Bringing a project of an earlier format up to date, after a backup."""

import filecmp
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from workbench.core.paths import creating
from workbench.core.progress import current_progress
from workbench.project.storage import revisions
from workbench.project.storage.connection import connected, transaction
from workbench.project.storage.schema import migrations

_PAGES_AT_ONCE = 512


def upgrade(path: Path) -> Path | None:
    """All migrations in one transaction. Returns the backup, unless another program came first."""
    with connected(path, path) as db, transaction(db):
        if not migrations.pending(db):
            return None
        backup = _back_up(path, db.execute("pragma user_version").fetchone()[0])
        migrations.apply(db)
        revisions.advance(db, path.stat().st_ino)
    return backup


def copy(source: Database, target: Path) -> None:
    """With what is still in the write-ahead log, which a plain copy of the file would miss."""
    progress = current_progress()

    def report(_: int, left: int, pages: int) -> None:
        progress.update("Copying the project", 1 - left / pages)

    with closing(sqlite3.connect(target)) as copied:
        source.conn.backup(copied, pages=_PAGES_AT_ONCE, progress=report)


class _BackedUp(Exception):
    """An attempt that was cut short has left this very backup."""


def _back_up(path: Path, version: int) -> Path:
    """An earlier backup is never replaced."""
    earlier = list[Path]()
    for number in count(1):
        backup = path.with_stem(
            f"{path.stem}.backup-v{version}" + (f"-{number}" if number > 1 else "")
        )
        if not backup.exists():
            break
        earlier.append(backup)
    try:
        with creating(backup) as scratch, connected(path, path) as source:
            copy(source, scratch)
            if earlier and filecmp.cmp(earlier[-1], scratch, shallow=False):
                raise _BackedUp
    except _BackedUp:
        return earlier[-1]
    return backup
