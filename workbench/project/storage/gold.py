"""Gold sets in the project file, and the guides that runs were trained with."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from workbench.core.progress import Progress
from workbench.core.validation import parse, require
from workbench.corpus.gold.boundaries import Guide
from workbench.corpus.gold.reading import Analysis
from workbench.project.storage.file import check_name, insert_columns, insert_row, now

_ROWS_AT_ONCE = 2000
_ANALYSIS = "word, morphemes, alternatives"


@dataclass(frozen=True)
class GoldSet:
    id: int
    name: str
    corrections: bool  # the user's own, made word by word
    source: str
    rows: int

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "id"}


@dataclass(frozen=True)
class _GuideDetails:
    """The JSON in `guides.details`."""

    corrected: tuple[str, ...]
    affixes: tuple[str, ...]
    generalises: bool
    sources: tuple[str, ...]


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
    for columns in _in_columns(analyses, progress):
        insert_columns(db, "gold_words", gold.id, columns, first)
        first += len(columns[0])


def remove_word(db: Database, gold: GoldSet, word: str) -> bool:
    """Returns whether it was there."""
    query = "delete from gold_words where gold_id = ? and word = ?"
    return bool(db.execute(query, [gold.id, word]).rowcount)


def read_analyses(db: Database, gold: GoldSet) -> list[Analysis]:
    query = f"select {_ANALYSIS} from gold_words where gold_id = ? order by position"
    return [_analysis(*row) for row in db.execute(query, [gold.id])]


def look_up(db: Database, words: Iterable[str]) -> dict[str, list[tuple[GoldSet, Analysis]]]:
    """Each different analysis that each gold set has of each word."""
    query = f"select distinct gold_id, {_ANALYSIS} from gold_words where word = ? order by gold_id"
    found = {word: db.execute(query, [word]).fetchall() for word in words}
    sets = {gold.id: gold for gold in list_gold(db)} if any(found.values()) else {}
    return {
        word: [(sets[at], _analysis(*row)) for at, *row in rows if at in sets]
        for word, rows in found.items()
    }


def save_guide(db: Database, run_id: int, guide: Guide) -> None:
    corrected = tuple(sorted(guide.corrected))
    details = _GuideDetails(corrected, guide.affixes, guide.generalises, guide.sources)
    told = json.dumps(vars(details), ensure_ascii=False)
    insert_row(db, "guides", {"run_id": run_id, "name": guide.name, "details": told})
    first = 0
    for held_out, analyses in enumerate((guide.analyses, guide.held_out)):
        for columns in _in_columns(analyses, Progress()):
            rows = len(columns[0])
            insert_columns(db, "guide_words", run_id, [*columns, [held_out] * rows], first)
            first += rows


def guide_names(db: Database) -> dict[int, str]:
    """By the id of the run that was guided."""
    return dict(db.execute("select run_id, name from guides").fetchall())


def read_guide(db: Database, run_id: int) -> Guide | None:
    found = db.execute("select name, details from guides where run_id = ?", [run_id]).fetchone()
    if found is None:
        return None
    name, told = found
    # Before format 3, a guide was one gold set that cut only its own words.
    details = parse(told, _GuideDetails) if told else _GuideDetails((), (), False, (name,))
    query = (
        f"select {_ANALYSIS} from guide_words where run_id = ? and held_out = ? order by position"
    )
    used, held_out = ([_analysis(*row) for row in db.execute(query, [run_id, k])] for k in (0, 1))
    corrected = frozenset(details.corrected)
    return Guide(
        name, used, corrected, details.affixes, held_out, details.generalises, details.sources
    )


def _analysis(word: str, morphemes: str, alternatives: object) -> Analysis:
    require(isinstance(alternatives, str | None), "a large table holds a value of the wrong kind")
    others = parse(str(alternatives), tuple[tuple[str, ...], ...]) if alternatives else ()
    return Analysis(word, tuple(json.loads(morphemes)), others)


def _in_columns(analyses: Sequence[Analysis], progress: Progress) -> Iterator[list[list[Any]]]:
    spell = json.JSONEncoder(ensure_ascii=False).encode
    for start in range(0, len(analyses), _ROWS_AT_ONCE):
        progress.update("Saving", start / len(analyses))
        rows = analyses[start : start + _ROWS_AT_ONCE]
        yield [
            [row.word for row in rows],
            [spell(row.morphemes) for row in rows],
            [spell(row.alternatives) if row.alternatives else None for row in rows],
        ]
