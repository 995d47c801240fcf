"""A project from a stranger is data: what is read is checked before a kernel relies on it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from typing import Any

import numpy as np
from sqlite_utils import Database

from workbench.core.validation import Invalid, parse, require
from workbench.project.storage.schema import migrations

# Their rows are many, and are checked as they are read.
_LARGE_TABLES = {
    "blocks",
    "chunks",
    "chunk_cache",
    "entries",
    "figures",
    "merges",
    "gold_words",
    "guide_words",
}
_Column = tuple[str, str, int]  # its name, its type, and whether it is never null


def check_schema(db: Database, version: int) -> None:
    """Our tables must be as we made them. A user's own tables, views and indexes do no harm."""
    tables, triggers, links = _expected(version)
    for name, columns in tables.items():
        if _columns(db, name) != columns or _links(db, name) != links[name]:
            raise Invalid(f"its table {name} is missing or changed")
    if _triggers(db) != triggers:
        raise Invalid("its triggers were changed")
    for name in tables.keys() - _LARGE_TABLES:
        wrong = " or ".join(
            f"typeof({column}) not in ('{kind}'{'' if filled else ', ' + repr('null')})"
            for column, kind, filled in tables[name]
        )
        if db.execute(f"select 1 from {name} where {wrong} limit 1").fetchone():
            raise Invalid(f"its table {name} holds a value of the wrong kind")


@cache
def _expected(version: int) -> tuple[dict[str, list[_Column]], set[str], dict[str, list[Any]]]:
    with closing(sqlite3.connect(":memory:")) as connection:
        db = Database(connection, execute_plugins=False)
        for migration in migrations.pending(db)[:version]:
            migration.fn(db)
        names = [name for name in db.table_names() if not name.startswith("sqlite_")]
        links = {name: _links(db, name) for name in names}
        return {name: _columns(db, name) for name in names}, _triggers(db), links


def _links(db: Database, table: str) -> list[Any]:
    return db.execute("select * from pragma_foreign_key_list(?)", [table]).fetchall()


def _columns(db: Database, table: str) -> list[_Column]:
    query = """select c.name, lower(c.type), c."notnull"
        from sqlite_master t, pragma_table_xinfo(t.name) c
        where t.name = ? and t.type = 'table' and t.rootpage > 0 and not c.hidden order by c.cid"""
    return db.execute(query, [table]).fetchall()


def _triggers(db: Database) -> set[str]:
    rows = db.execute("select sql from sqlite_master where type = 'trigger'").fetchall()
    return {" ".join(sql.lower().split()) for (sql,) in rows}


def _check_block(text: bytes, inner_breaks: str | None) -> None:
    breaks = parse(inner_breaks, tuple[int, ...]) if inner_breaks else ()
    if not text.decode().endswith("\n") or not all(0 <= at < len(text) - 1 for at in breaks):
        raise Invalid("a block of text does not end with its last line")


def _check_packed_chunks(
    text: bytes, lengths: bytes, line_initial: bytes, counts: bytes, held_out: bytes
) -> None:
    sizes, data = np.frombuffer(lengths, "<i4"), np.frombuffer(text, np.uint8)
    whole, held = np.frombuffer(counts, "<i8"), np.frombuffer(held_out, "<i8")
    initial = np.frombuffer(line_initial, np.uint8)
    if not len(sizes) == len(initial) == len(whole) == len(held) or (sizes < 0).any():
        raise Invalid("the packed word counts do not fit together")
    text.decode()
    starts = (np.cumsum(sizes, dtype=np.int64) - sizes)[sizes > 0]
    if sizes.sum(dtype=np.int64) != len(data) or (data[starts] & 0xC0 == 0x80).any():
        raise Invalid("the packed words do not fit their lengths")
    if (held < 0).any() or (held > whole).any() or (initial > 1).any():
        raise Invalid("a word has an impossible count")


def _check_chunk(text: str, line_initial: int, count: int, held_out: int) -> None:
    if not 0 <= held_out <= count:
        raise Invalid("a word has an impossible count")


def _check_analysis(word: str, morphemes: str) -> None:
    parse(morphemes, tuple[str, ...])


# Each check applies to any query that selects all of these columns, which must have these types.
_ROW_CHECKS: list[tuple[dict[str, Any], Callable[..., None]]] = [
    ({"text": bytes, "inner_breaks": str | None}, _check_block),
    (
        dict.fromkeys(("text", "lengths", "line_initial", "counts", "held_out"), bytes),
        _check_packed_chunks,
    ),
    ({"text": str, "line_initial": int, "count": int, "held_out": int}, _check_chunk),
    ({"word": str, "morphemes": str}, _check_analysis),
]


class CheckedDatabase(Database):
    """Checks the rows that hold packed data, whoever reads them."""

    def execute(self, sql: str, parameters: Any = None) -> sqlite3.Cursor:
        try:
            cursor = super().execute(sql, parameters)
        except UnicodeDecodeError as error:  # SQLite's own complaint quotes the damaged bytes
            raise Invalid("the list of its tables cannot be read") from error
        names = [column[0] for column in cursor.description or ()]
        for columns, check in _ROW_CHECKS:
            if set(columns).issubset(names):
                places = list(map(names.index, columns))
                cursor.row_factory = partial(_checked, check, tuple(columns.values()), places)
        return cursor


def _checked(
    check: Callable[..., None], types: tuple[Any, ...], places: list[int], _: object, row: Any
) -> Any:
    values = [row[place] for place in places]
    require(all(map(isinstance, values, types)), "a large table holds a value of the wrong kind")
    try:
        check(*values)
    except ValueError as error:  # also bytes that are no text, or no whole numbers
        raise Invalid(str(error)[:200]) from error
    return row
