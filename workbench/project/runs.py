"""Runs in the project file."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, replace
from itertools import islice
from typing import Any

import numpy as np
from sqlite_utils import Database

from workbench.base.errors import unknown_name
from workbench.base.progress import cancellable, current_progress
from workbench.base.version import VERSION
from workbench.project.file import check_name, insert_columns, insert_row, now
from workbench.tokenizer.configuration import dump_configuration, load_configuration
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.serialize import dump_pipeline, load_pipeline, load_settings
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.edits import Change, CorpusRead, Edit
from workbench.training.run import STEP, CorpusUse, History, Origin, Round, Run

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class RunSummary:
    id: int
    name: str
    algorithm: str
    size: int
    settings: Settings
    corpora: tuple[CorpusUse, ...]
    notes: tuple[str, ...]
    stopped: bool
    parent: str | None
    created: str
    origin: Origin

    @property
    def source(self) -> str:
        """What it was made from, in words."""
        if self.origin.edits:
            return f"an edit of {self.parent or self.origin.edits[-1].parent}"
        return ", ".join(use.name for use in self.corpora) or self.origin.source or "a typed list"


def list_runs(db: Database) -> list[RunSummary]:
    # Without the pipeline, whose character map may be large.
    listed = "id, name, algorithm, size, settings, notes, stopped, parent_id, created, origin"
    rows = list(db.table("runs").rows_where(select=listed, order_by="id"))
    names = {row["id"]: row["name"] for row in rows}
    return [
        RunSummary(
            row["id"],
            row["name"],
            row["algorithm"],
            row["size"],
            load_settings(json.loads(row["settings"])),
            tuple(
                CorpusUse(*use)
                for use in _rows(db, "name, sha256, weight", "run_corpora", row["id"], "position")
            ),
            tuple(json.loads(row["notes"])),
            bool(row["stopped"]),
            names.get(row["parent_id"]),
            row["created"],
            _origin(json.loads(row["origin"])),
        )
        for row in rows
    ]


def _origin(saved: dict[str, Any]) -> Origin:
    edits = tuple(
        Edit(**edit | {"corpora": tuple(CorpusRead(**read) for read in edit["corpora"])})
        for edit in saved.get("edits", ())
    )
    return replace(Origin(**saved), edits=edits)


def find_run(db: Database, name: str) -> RunSummary:
    runs = {run.name: run for run in list_runs(db)}
    if name not in runs:
        raise unknown_name("tokenizer", name, runs)
    return runs[name]


def check_run_name(db: Database, name: str) -> None:
    check_name(db, "runs", "tokenizer", name)


def remove_run(db: Database, name: str) -> None:
    db.table("runs").delete(find_run(db, name).id)


def save_run(db: Database, name: str, run: Run, parent_id: int | None = None) -> RunSummary:
    check_run_name(db, name)
    tokenizer, history = run.tokenizer, run.history
    vocabulary = tokenizer.vocabulary
    model = {f.name: getattr(vocabulary, f.name) for f in fields(vocabulary) if f.name != "tokens"}
    if run.changes:  # not with the origin, which is read whenever runs are listed
        model["changes"] = run.changes
    row = {
        "name": name,
        "parent_id": parent_id,
        "algorithm": tokenizer.model.algorithm,
        "size": run.size,
        "settings": _json(asdict(run.settings)),
        "pipeline": _json(dump_pipeline(tokenizer.pipeline, tokenizer.decoder)),
        "model": _json(model | {"options": tokenizer.model.options}),
        "configuration": dump_configuration(tokenizer.configuration),
        "origin": _json(asdict(run.origin)),
        "notes": _json(run.notes),
        "stopped": run.stopped,
        "words": history.words,
        "start_size": history.start_size,
        "start_tokens": history.start_tokens,
        "seconds": run.seconds,
        "unicode_version": run.unicode_version,
        "product_version": VERSION,
        "created": now(),
    }
    run_id = insert_row(db, "runs", row)
    nothing = [None] * run.size
    counts = nothing if run.counts is None else run.counts
    scores = tokenizer.model.scores if isinstance(tokenizer.model, Unigram) else nothing
    uses = [(use.name, use.sha256, use.weight) for use in run.corpora]
    rounds = [(r.size, r.log_likelihood, r.tokens, _json(r.pruned)) for r in history.rounds]
    _insert(db, "entries", run_id, 0, [vocabulary.tokens, counts, scores])
    _insert(db, "merges", run_id, 1, [history.steps[field] for field in STEP.names or ()])
    _insert(db, "run_corpora", run_id, 0, list(zip(*uses, strict=True)))
    _insert(db, "rounds", run_id, 1, list(zip(*rounds, strict=True)))
    return find_run(db, name)


def load_run(db: Database, summary: RunSummary) -> Run:
    row = db.table("runs").get(summary.id)
    tokens, counts, scores = list[str](), list[Any](), list[Any]()
    for entries in _batches(db, "token, count, log_prob", "entries", summary.id, "id"):
        for column, values in zip(
            (tokens, counts, scores), zip(*entries, strict=True), strict=True
        ):
            column += values
    columns = "left_id, right_id, token_id, tied, twin, count, score, tokens"
    parts = [np.array(rows, STEP) for rows in _batches(db, columns, "merges", summary.id, "rank")]
    steps = np.concatenate([np.zeros(0, STEP), *parts], dtype=STEP)
    rounds = tuple(
        Round(
            size, likelihood, expected, tuple((token, loss) for token, loss in json.loads(pruned))
        )
        for size, likelihood, expected, pruned in _rows(
            db, "size, log_likelihood, tokens, pruned", "rounds", summary.id, "round"
        )
    )
    saved = json.loads(row["model"])
    changes = tuple(Change(*change) for change in saved.pop("changes", ()))
    options, vocabulary = saved.pop("options"), Vocabulary(tokens, **saved)
    scored = np.array(scores, np.float64) if summary.settings.algorithm == "unigram" else None
    model = make_model(summary.settings, vocabulary, steps, scored, options)
    pipeline, decoder = load_pipeline(json.loads(row["pipeline"]))
    return Run(
        summary.settings,
        Tokenizer(pipeline, model, decoder, load_configuration(row["configuration"])),
        History(row["words"], row["start_size"], row["start_tokens"], steps, rounds),
        None if counts[0] is None else np.array(counts, np.int64),
        summary.corpora,
        summary.notes,
        summary.stopped,
        row["seconds"],
        row["unicode_version"],
        summary.origin,
        changes,
    )


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rows(db: Database, columns: str, table: str, run_id: int, order: str) -> list[Any]:
    return [row for rows in _batches(db, columns, table, run_id, order) for row in rows]


def _batches(db: Database, columns: str, table: str, run_id: int, order: str) -> Iterator[Any]:
    """So that no step over a large vocabulary keeps the window waiting."""
    query = f"select {columns} from {table} where run_id = ? order by {order}"
    rows = cancellable(db.execute(query, [run_id]))
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield batch


def _insert(db: Database, table: str, run_id: int, first: int, columns: list[Any]) -> None:
    """Rows that begin with the run's id and a number counting from `first`."""
    for start in range(0, len(columns[0]) if columns else 0, _ROWS_AT_ONCE):
        parts = [column[start : start + _ROWS_AT_ONCE] for column in columns]
        parts = [part.tolist() if isinstance(part, np.ndarray) else part for part in parts]
        if not current_progress().keeping:
            current_progress().check()
        insert_columns(db, table, run_id, parts, first + start)
