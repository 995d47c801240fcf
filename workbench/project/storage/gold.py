"""Gold sets in the project file, and the guides that runs were trained with."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import Guide
from workbench.corpus.gold.reading import Analysis
from workbench.project.storage.file import check_name, insert_columns, insert_row, now

_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class GoldSet:
    id: int
    name: str
    corrections: bool  # the user's own, made word by word
    source: str
    rows: int

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "id"}


def list_gold(db: Database) -> list[GoldSet]:
    size = "select count(*) from gold_words where gold_id = id"
    query = f"select id, name, corrections, source, ({size}) from gold_sets order by id"
    return [GoldSet(r[0], r[1], bool(r[2]), r[3], r[4]) for r in db.execute(query).fetchall()]


def create_gold(db: Database, name: str, source: str, corrections: bool = False) -> GoldSet:
    check_name(db, "gold_sets", name)
    row = {"name": name, "corrections": corrections, "source": source, "created": now()}
    return GoldSet(insert_row(db, "gold_sets", row), name, corrections, source, 0)


def append_analyses(
    db: Database, gold: GoldSet, analyses: Sequence[Analysis], progress: Progress
) -> None:
    query = "select coalesce(max(position) + 1, 0) from gold_words where gold_id = ?"
    first = db.execute(query, [gold.id]).fetchone()[0]
    for words, morphemes in _in_columns(analyses, progress):
        insert_columns(db, "gold_words", gold.id, [words, morphemes], first)
        first += len(words)


def remove_word(db: Database, gold: GoldSet, word: str) -> bool:
    """Returns whether it was there."""
    query = "delete from gold_words where gold_id = ? and word = ?"
    return bool(db.execute(query, [gold.id, word]).rowcount)


def read_analyses(db: Database, gold: GoldSet) -> list[Analysis]:
    query = "select word, morphemes from gold_words where gold_id = ? order by position"
    return [_analysis(*row) for row in db.execute(query, [gold.id])]


def look_up(db: Database, words: Iterable[str]) -> dict[str, list[tuple[GoldSet, Analysis]]]:
    """Each different analysis that each gold set has of each word."""
    query = (
        "select distinct gold_id, word, morphemes from gold_words where word = ? order by gold_id"
    )
    found = {word: db.execute(query, [word]).fetchall() for word in words}
    sets = {gold.id: gold for gold in list_gold(db)} if any(found.values()) else {}
    return {
        word: [(sets[at], _analysis(word, morphemes)) for at, _, morphemes in rows if at in sets]
        for word, rows in found.items()
    }


def save_guide(db: Database, run_id: int, name: str, analyses: Sequence[Analysis]) -> None:
    insert_row(db, "guides", {"run_id": run_id, "name": name})
    for words, morphemes in _in_columns(analyses, Progress()):
        insert_columns(db, "guide_words", run_id, [words, morphemes])


def guide_names(db: Database) -> dict[int, str]:
    """By the id of the run that was guided."""
    return dict(db.execute("select run_id, name from guides").fetchall())


def read_guide(db: Database, run_id: int) -> Guide | None:
    name = db.execute("select name from guides where run_id = ?", [run_id]).fetchone()
    query = "select word, morphemes from guide_words where run_id = ?"
    return name and Guide(name[0], [_analysis(*row) for row in db.execute(query, [run_id])])


def _analysis(word: str, morphemes: str) -> Analysis:
    return Analysis(word, tuple(json.loads(morphemes)))


def _in_columns(
    analyses: Sequence[Analysis], progress: Progress
) -> Iterator[tuple[list[str], list[Any]]]:
    spell = json.JSONEncoder(ensure_ascii=False).encode
    for start in range(0, len(analyses), _ROWS_AT_ONCE):
        progress.update("Saving", start / len(analyses))
        rows = analyses[start : start + _ROWS_AT_ONCE]
        yield [row.word for row in rows], [spell(row.morphemes) for row in rows]
