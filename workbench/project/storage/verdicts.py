"""The user's verdicts and notes. They belong to a token, whichever tokenizer spells it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlite_utils import Database

from workbench.project.storage.file import now
from workbench.tokenizer.identity import TokenIdentity


class Mark(NamedTuple):
    verdict: str = ""
    note: str = ""


UNMARKED = Mark()


def read_marks(db: Database) -> dict[TokenIdentity, Mark]:
    query = "select text, place, verdict, note from verdicts"
    return {TokenIdentity(text, place): Mark(*mark) for text, place, *mark in db.execute(query)}


def marks_of(db: Database, keys: Sequence[TokenIdentity]) -> list[Mark]:
    """Of a few hundred tokens at most, for old versions of SQLite take 999 parameters."""
    slots = ", ".join("?" * len(keys))
    query = f"select text, place, verdict, note from verdicts where text in ({slots})"
    rows = db.execute(query, [text for text, _ in keys])
    found = {TokenIdentity(text, place): Mark(*mark) for text, place, *mark in rows}
    return [found.get(key, UNMARKED) for key in keys]


def write_marks(db: Database, marks: Mapping[TokenIdentity, Mark]) -> None:
    """A token with neither a verdict nor a note has no row."""
    when = now()
    db.conn.executemany("delete from verdicts where text = ? and place = ?", iter(marks))
    db.conn.executemany(
        "insert into verdicts values (?, ?, ?, ?, ?)",
        ((*key, *mark, when) for key, mark in marks.items() if mark != UNMARKED),
    )
