"""The rows of a removed corpus, tokenizer or gold set, in a file from which they can return."""

from pathlib import Path

from sqlite_utils import Database

from workbench.core.names import free_name
from workbench.project.storage.file import names_in

# The column by which other tables refer to each kind, and those tables.
_PARTS = {
    "corpora": ("corpus_id", ("sources", "blocks", "chunks", "chunk_cache")),
    "runs": ("run_id", ("run_corpora", "entries", "merges", "rounds", "guides", "guide_words")),
    "gold_sets": ("gold_id", ("gold_words",)),
}


def keep(db: Database, table: str, row_id: int, file: Path) -> None:
    """Before the removal, and in its transaction."""
    column, parts = _PARTS[table]
    db.execute("attach ? as kept", [str(file)])
    wanted = {table: f"id = {row_id}", "parallel_corpora": "true"}
    for name, condition in (wanted | dict.fromkeys(parts, f"{column} = {row_id}")).items():
        db.execute(f"create table kept.{name} as select * from main.{name} where {condition}")
    db.execute(f"create table kept.children as select id from main.runs where parent_id = {row_id}")


def restore(db: Database, table: str, row_id: int, file: Path) -> None:
    """Under its old id, which is never given out again. What has changed since is respected."""
    _, parts = _PARTS[table]
    db.execute("attach ? as kept", [str(file)])
    (name,) = db.execute(f"select name from kept.{table}").fetchone()
    if name in (taken := names_in(db, table)):
        db.execute(f"update kept.{table} set name = ?", [free_name(name, taken)])
    if table == "runs":
        gone = "parent_id not in (select id from main.runs)"
        db.execute(f"update kept.runs set parent_id = null where {gone}")
    if table == "gold_sets":
        newer = "exists (select 1 from main.gold_sets where corrections)"
        db.execute(f"update kept.gold_sets set corrections = 0 where {newer}")
    db.execute(f"insert into main.{table} select * from kept.{table}")
    for part in parts:
        db.execute(f"insert into main.{part} select * from kept.{part}")
    if table == "runs":
        db.execute(f"update main.runs set parent_id = {row_id} where id in kept.children")
    if table == "corpora":
        _rejoin_parallel(db, row_id)


def _rejoin_parallel(db: Database, corpus_id: int) -> None:
    """Unless its set was changed meanwhile."""
    own = f"from kept.parallel_corpora where corpus_id = {corpus_id}"
    before, now = (
        db.execute(
            f"select * from {file}.parallel_corpora where set_name in (select set_name {own})"
        ).fetchall()
        for file in ("kept", "main")
    )
    if set(now) <= set(before):
        db.execute(f"insert into main.parallel_corpora select * {own}")
