"""Tokenizers in the project file. What is read is validated before a kernel relies on it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from sqlite_utils import Database

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.names import find_named
from workbench.core.progress import cancellable, current_progress
from workbench.core.validation import Invalid, parse, require
from workbench.core.version import VERSION
from workbench.project.storage.file import check_name, insert_columns, insert_row, now
from workbench.project.storage.gold import guide_names, read_guide, save_guide
from workbench.tokenizer.configuration import dump_configuration, load_configuration
from workbench.tokenizer.models import MODELS
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.serialize import dump_pipeline, load_pipeline
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.validation import validate_tokenizer
from workbench.training.choices import (
    BASES,
    BOUNDARY_NAMES,
    NORMALIZERS,
    SCORES_BY_NAME,
    TIES,
    WORD_COUNTS,
)
from workbench.training.history import STEP, Round, TrainingHistory
from workbench.training.origin import REASONS, CorpusUse, EntryChange, Origin
from workbench.training.saved import SavedTokenizer, TokenizerSummary
from workbench.training.settings import Settings
from workbench.training.steering import LanguageUse
from workbench.training.trainers import TRAINERS

_ROWS_AT_ONCE = 10_000
# As in STEP.
_MERGE_COLUMNS = "left_id, right_id, token_id, tied, twin, count, score, tokens, tier, language"
# An import has no preset and no split of these, and its own rewrites instead of `normalize`.
_CHOSEN = {
    "base": BASES,
    "boundary": BOUNDARY_NAMES,
    "score": SCORES_BY_NAME,
    "ties": TIES,
    "word_counts": WORD_COUNTS,
}


@dataclass(frozen=True)
class _ModelColumn:
    """The JSON in `runs.model`."""

    unknown: str | None
    byte_fallback: bool
    boundary: str
    options: dict[str, Any]
    inert: Sequence[int] = ()
    # Not with the origin, which is read whenever tokenizers are listed.
    changes: tuple[EntryChange, ...] = ()


def list_tokenizers(db: Database) -> list[TokenizerSummary]:
    # Without the pipeline, whose character map may be large.
    listed = "id, name, algorithm, size, settings, notes, stopped, parent_id, created, origin"
    rows = list(db.table("runs").rows_where(select=f"{listed}, balanced", order_by="id"))
    names, guides = {row["id"]: row["name"] for row in rows}, guide_names(db)
    return [_summary(db, row, names.get(row["parent_id"]), guides.get(row["id"])) for row in rows]


def _summary(
    db: Database, row: dict[str, Any], parent: str | None, guide: str | None
) -> TokenizerSummary:
    with _naming(row["name"]):
        settings = Settings.from_json(parse(row["settings"], dict[str, Any]))
        require(
            row["algorithm"] in MODELS and settings.algorithm in TRAINERS,
            "its algorithm is unknown",
        )
        require(set(settings.normalize) <= NORMALIZERS.keys(), "a normalizer is unknown")
        for name, choices in _CHOSEN.items():
            require(settings[name] in choices, f"its {name} is unknown")
        uses = _rows(db, "name, sha256, weight", "run_corpora", row["id"], "position")
        balanced: tuple[LanguageUse, ...] = parse(row["balanced"], tuple[LanguageUse, ...])
        for use in balanced:
            placed = use.places and all(0 <= place < len(uses) for place in use.places)
            require(placed and 0 < use.factor <= 1e6, "a language's weight is out of range")
        return TokenizerSummary(
            row["id"],
            row["name"],
            row["algorithm"],
            row["size"],
            settings,
            tuple(CorpusUse(*use) for use in uses),
            parse(row["notes"], tuple[str, ...]),
            bool(row["stopped"]),
            parent,
            row["created"],
            Origin.from_json(parse(row["origin"], dict[str, Any])),
            guide,
            balanced,
        )


def save_tokenizer(
    db: Database, name: str, run: SavedTokenizer, parent_id: int | None = None
) -> TokenizerSummary:
    check_name(db, "runs", name)
    tokenizer, history, model = run.tokenizer, run.history, run.tokenizer.model
    entries = model.vocabulary
    column = _ModelColumn(
        entries.unknown,
        entries.byte_fallback,
        entries.boundary,
        model.to_dict(),
        entries.inert,
        run.changes,
    )
    row = {
        "name": name,
        "parent_id": parent_id,
        "algorithm": model.algorithm,
        "size": run.size,
        "settings": _json(run.settings.to_json()),
        "pipeline": _json(dump_pipeline(tokenizer.pipeline, tokenizer.decoder)),
        "model": _json(vars(column)),
        "configuration": dump_configuration(tokenizer.configuration),
        "origin": _json(run.origin.to_json()),
        "balanced": _json(list(map(vars, run.balanced))),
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
    counts, scores = ([None] * run.size if a is None else a for a in (run.counts, model.scores))
    uses = [(use.name, use.sha256, use.weight) for use in run.corpora]
    rounds = [(r.size, r.log_likelihood, r.tokens, _json(r.pruned)) for r in history.rounds]
    _insert(db, "entries", run_id, 0, [entries.tokens, counts, scores])
    _insert(db, "merges", run_id, 1, [history.steps[field] for field in STEP.names or ()])
    _insert(db, "run_corpora", run_id, 0, list(zip(*uses, strict=True)))
    _insert(db, "rounds", run_id, 1, list(zip(*rounds, strict=True)))
    if run.guide:
        save_guide(db, run_id, run.guide)
    return find_named("tokenizer", name, list_tokenizers(db))


def read_tokenizer(db: Database, summary: TokenizerSummary) -> SavedTokenizer:
    with _naming(summary.name):
        row = db.table("runs").get(summary.id)
        tokens, counts, scores = _entries(db, summary.id)
        require(len(tokens) == summary.size, "entries are missing")
        history = _history(db, row)
        turns = history.steps["language"]
        require((turns >= 0).all(), "a merge names no language")
        column: _ModelColumn = parse(row["model"], _ModelColumn)
        require(all(change.reason in REASONS for change in column.changes), "an edit is unknown")
        vocabulary = Vocabulary(
            tokens, column.unknown, column.byte_fallback, column.boundary, column.inert
        )
        model = MODELS[summary.algorithm].from_dict(
            column.options, vocabulary, history.steps, scores
        )
        pipeline, decoder = load_pipeline(row["pipeline"])
        tokenizer = Tokenizer(pipeline, model, decoder, load_configuration(row["configuration"]))
        try:
            validate_tokenizer(tokenizer)
        except WorkbenchError as error:
            raise Invalid(str(error)) from error
        return SavedTokenizer(
            summary.settings,
            tokenizer,
            history,
            counts,
            summary.corpora,
            summary.notes,
            summary.stopped,
            row["seconds"],
            row["unicode_version"],
            summary.origin,
            column.changes,
            read_guide(db, summary.id),
            summary.balanced,
        )


def _entries(db: Database, run_id: int) -> tuple[list[str], Ints | None, Floats | None]:
    tokens, counts, scores = columns = list[Any](), list[Any](), list[Any]()
    for entries in _batches(db, "token, count, log_prob", "entries", run_id, "id"):
        for column, values in zip(columns, zip(*entries, strict=True), strict=True):
            column += values
    require(tokens, "it has no entries")
    uses = None if counts[0] is None else _array(counts, np.int64)
    require(uses is None or (uses >= 0).all(), "a count is negative")
    return tokens, uses, None if scores[0] is None else _array(scores, np.float64)


def _history(db: Database, row: dict[str, Any]) -> TrainingHistory:
    parts = [
        _array(rows, STEP) for rows in _batches(db, _MERGE_COLUMNS, "merges", row["id"], "rank")
    ]
    steps = np.concatenate([np.zeros(0, STEP), *parts], dtype=STEP)
    ids = np.stack([steps[part] for part in ("left", "right", "result")])
    require(((ids >= 0) & (ids < row["size"])).all(), "a merge names an entry that is not there")
    require(not steps["transliterated"][:1].any(), "its first merge repeats none")
    require(0 <= row["start_size"] <= row["size"], "it begins larger than it ends")
    listed = _rows(db, "size, log_likelihood, tokens, pruned", "rounds", row["id"], "round")
    rounds = tuple(
        Round(size, likelihood, tokens, parse(pruned, tuple[tuple[str, float], ...]))
        for size, likelihood, tokens, pruned in listed
    )
    return TrainingHistory(row["words"], row["start_size"], row["start_tokens"], steps, rounds)


def _array(values: list[Any], kind: Any) -> Any:
    try:
        return np.array(values, kind)
    except (TypeError, ValueError, OverflowError):
        raise Invalid("a number is missing or out of range") from None


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """The damage of one tokenizer names it, since the others can still be used."""
    try:
        yield
    except Invalid as error:
        raise Invalid(f"in the tokenizer “{name}”: {str(error)[:200]}") from error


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
