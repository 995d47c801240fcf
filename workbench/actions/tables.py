"""A vocabulary and its merges as tables."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from workbench.actions.overwriting import guard_project
from workbench.actions.verdicts import MarkedEntry, marked_entries
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.file import Project
from workbench.studies.entries import KINDS, EntryTable, entry_table
from workbench.text.csv_writer import write_csv
from workbench.text.display import plain_text
from workbench.training.run import Run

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
        "kind": [KINDS[kind].lower() for kind in table.kinds.tolist()],
    }
    if table.log_probs is not None:
        columns["log_prob"] = table.log_probs.tolist()
    elif run.settings.learns_merges:
        columns["rank"] = [rank or None for rank in table.ranks.tolist()]
    verdicts: list[str | None] = [None] * run.size
    notes = verdicts.copy()
    for entry in marked:
        verdicts[entry.id], notes[entry.id] = entry.verdict or None, entry.note or None
    return columns | {"verdict": verdicts, "note": notes}


def merge_columns(run: Run) -> Columns:
    """Merges that were typed or imported have no count or score."""
    steps, spell = run.history.steps, run.tokenizer.spell
    counted = run.origin.kind == "trained"
    return {
        "rank": range(1, len(steps) + 1),
        "left": spell(steps["left"].tolist()),
        "right": spell(steps["right"].tolist()),
        "token": spell(steps["result"].tolist()),
        **{k: steps[k].tolist() if counted else [None] * len(steps) for k in ("count", "score")},
        **{flag: steps[flag].tolist() for flag in ("tied", "twin")},
    }


def why_no_merges(run: Run) -> str:
    return "" if len(run.history.steps) else "This tokenizer has no merges."


def write_table(project: Project, run: Run, merges: bool, out: Path, progress: Progress) -> int:
    """As CSV, with a last column that shows each token as a person reads it. Returns the rows."""
    guard_project(project, out)
    if merges and why_no_merges(run):
        raise WorkbenchError(f"{why_no_merges(run)} Export its vocabulary instead.")
    progress.update("Listing the entries")
    if merges:
        columns = merge_columns(run)
    else:
        columns = entry_columns(entry_table(run), marked_entries(project, run.tokenizer))
    tokens = columns["token"]

    def rows() -> Iterator[Iterable[object]]:
        yield [*columns, "text"]
        for number, row in enumerate(zip(*columns.values(), strict=True)):
            if not number % 2000:
                progress.update("Writing rows", number / len(tokens))
            yield [*row, plain_text(run.tokenizer.word_surface(tokens[number]))]

    write_csv(out, map(list, rows()))
    return len(tokens)
