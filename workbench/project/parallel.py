"""Which corpora are translations of each other, line for line."""

from collections.abc import Sequence

from sqlite_utils import Database


def parallel_ids(db: Database) -> tuple[int, ...]:
    """The reference first."""
    rows = db.execute("select corpus_id from parallel_corpora order by position").fetchall()
    return tuple(corpus_id for (corpus_id,) in rows) if len(rows) > 1 else ()


def set_parallel(db: Database, corpus_ids: Sequence[int]) -> None:
    db.execute("delete from parallel_corpora")
    rows = [(corpus_id, position) for position, corpus_id in enumerate(corpus_ids)]
    db.conn.executemany("insert into parallel_corpora values (?, ?)", rows)
