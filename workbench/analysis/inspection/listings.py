"""A vocabulary and its merges as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from workbench.analysis.inspection.entries import ENTRY_KINDS, EntryTable
from workbench.analysis.inspection.history import merge_table, served_column
from workbench.analysis.inspection.marks import VERDICTS, MarkedEntry, MarkTable
from workbench.core.arrays import Flags, Ints
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Column, Numbers, Table, Words
from workbench.core.unicode.display import isolated, plain_text
from workbench.tokenizer.columns import token_column
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import SavedTokenizer

Columns = dict[str, Sequence[Any]]


def entry_columns(table: EntryTable, marked: Sequence[MarkedEntry] = ()) -> Columns:
    """Tokens are spelled as in a tokenizer.json."""
    run = table.run
    columns: Columns = {
        "id": range(run.size),
        "token": run.tokenizer.vocabulary.tokens,
        "count": [None] * run.size if run.counts is None else run.counts.tolist(),
        "length": table.lengths.tolist(),
        "script": [table.script_names[script] for script in table.scripts.tolist()],
        "kind": [ENTRY_KINDS[kind].lower() for kind in table.kinds.tolist()],
    }
    if table.log_probs is not None:
        columns["log_prob"] = table.log_probs.tolist()
    elif run.learned_by_merges:
        columns["rank"] = [rank or None for rank in table.ranks.tolist()]
    verdicts: list[str | None] = [None] * run.size
    notes = verdicts.copy()
    for entry in marked:
        verdicts[entry.id], notes[entry.id] = entry.verdict or None, entry.note or None
    return columns | {"verdict": verdicts, "note": notes}


def merge_columns(run: SavedTokenizer) -> Columns:
    """Merges that were typed or imported have no count or score."""
    steps, spell = run.history.steps, run.tokenizer.spell
    counted = run.origin.counted
    return {
        "rank": range(1, len(steps) + 1),
        "left": spell(steps["left"].tolist()),
        "right": spell(steps["right"].tolist()),
        "token": spell(steps["result"].tolist()),
        **{k: steps[k].tolist() if counted else [None] * len(steps) for k in ("count", "score")},
        "tied": steps["tied"].tolist(),
        "twin": steps["transliterated"].tolist(),
    } | (
        {"language": list(map(served.value, range(len(steps))))} if (served := _served(run)) else {}
    )


def _served(run: SavedTokenizer) -> Words | None:
    steps, names = run.history.steps, [use.name for use in run.balanced]
    return served_column(names, steps) if names and steps["language"].any() else None


def why_no_merges(run: SavedTokenizer) -> str:
    return "" if len(run.history.steps) else "This tokenizer has no merges."


def vocabulary_columns(entries: EntryTable, counts: Ints | None, where: str) -> list[Column]:
    run, names = entries.run, entries.script_names
    columns: list[Column] = [
        Numbers("Id", "Its number in the exported file.", np.arange(run.size), "{}"),
        token_column("Token", "▁ or ␣ stands for a space.", run.tokenizer, entries.texts),
    ]
    if counts is not None:
        columns.append(Numbers("Count", f"Its uses in {where}.", counts))
    columns += [
        Numbers("Length", "In characters, without the boundary mark.", entries.lengths),
        Words(
            "Script",
            "",
            Strings.of(names),
            entries.scripts,
            None,
            names.__getitem__,
            "Special token",
        ),
    ]
    if entries.log_probs is not None:
        about = "The natural logarithm of its probability. Special tokens and bytes have none."
        learned = np.where(entries.of_kind("Learned", "Alphabet"), entries.log_probs, -np.inf)
        columns.append(Numbers("Log prob.", about, learned, "{:.2f}", -np.inf))
    elif entries.ranks.any():
        columns.append(Numbers("Rank", "The merge that made it.", entries.ranks, blank=0))
    return columns


def mark_columns(marks: MarkTable) -> list[Column]:
    tags, notes = marks.verdict_texts, marks.note_texts

    def note(code: int) -> str:
        return isolated(" ".join(notes[code][:200].split())) if code else ""

    about = "Yours. It shows in every tokenizer that has this token."
    return [
        Words(
            "Verdict", about, Strings.of(tags), marks.verdicts, None, tags.__getitem__, "morpheme"
        ),
        Words("Note", about, lambda: Strings.of(notes), marks.notes, note, notes.__getitem__),
    ]


@dataclass(frozen=True, eq=False)
class EntryListing(Result):
    entries: EntryTable
    marked: Sequence[MarkedEntry]
    shown: Flags

    def tables(self) -> list[Table]:
        run = self.entries.run
        columns = vocabulary_columns(self.entries, run.counts, "the encoded training text")
        if self.marked:
            tags = sorted({each.verdict for each in self.marked} - {"", *VERDICTS})
            columns += mark_columns(MarkTable.of(run.size, self.marked, tags))
        return [Table(run.size, columns, shown=self.shown)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        rows = _as_rows(entry_columns(self.entries, self.marked))
        return list(compress(rows, self.shown.tolist()))


@dataclass(frozen=True, eq=False)
class MergeListing(Result):
    run: SavedTokenizer

    def sentences(self) -> list[str]:
        return [] if len(self.run.history.steps) else ["It has no merges."]

    def tables(self) -> list[Table]:
        return [
            merge_table(self.run.settings, self.run.history, self.run.tokenizer, _served(self.run))
        ]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return list(_as_rows(merge_columns(self.run)))


def _as_rows(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def csv_rows(columns: Columns, tokenizer: Tokenizer, progress: Progress) -> Iterator[list[object]]:
    """With a heading, and a last column that shows each token as a person reads it."""
    tokens = columns["token"]
    yield [*columns, "text"]
    for number, row in enumerate(zip(*columns.values(), strict=True)):
        if not number % 2000:
            progress.update("Writing rows", number / len(tokens))
        yield [*row, plain_text(tokenizer.word_surface(tokens[number]))]
