"""The user's verdicts and notes. They belong to a token, whichever tokenizer spells it."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlite_utils import Database

from workbench.project.file import now

Key = tuple[bytes, str]  # a token's bytes, and its place in a word


class Mark(NamedTuple):
    verdict: str = ""
    note: str = ""


UNMARKED = Mark()


def read_marks(db: Database) -> dict[Key, Mark]:
    query = "select text, place, verdict, note from verdicts"
    return {(text, place): Mark(*mark) for text, place, *mark in db.execute(query)}


def write_marks(db: Database, marks: Mapping[Key, Mark]) -> None:
    """A token with neither a verdict nor a note has no row."""
    when = now()
    db.conn.executemany("delete from verdicts where text = ? and place = ?", iter(marks))
    db.conn.executemany(
        "insert into verdicts values (?, ?, ?, ?, ?)",
        ((*key, *mark, when) for key, mark in marks.items() if mark != UNMARKED),
    )
