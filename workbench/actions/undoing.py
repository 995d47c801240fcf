"""Renaming and removing in such a way that it can be taken back."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from workbench.base.scratch import scratch_folder
from workbench.project import corpora, gold, removed, runs
from workbench.project.connection import interruptible
from workbench.project.file import KINDS, Project, name_of, rename_row

_REMOVERS = {
    "corpora": corpora.remove_corpus,
    "runs": runs.remove_run,
    "gold_sets": gold.remove_gold,
}


@dataclass(frozen=True)
class Change:
    said: str  # what was done, as a sentence
    reverse: Callable[[], "Change"]
    discard: Callable[[], object] = lambda: None  # when it will never be reversed


def rename(project: Project, table: str, row_id: int, new_name: str) -> Change:
    with project.write() as db:
        name = name_of(db, table, row_id)
        rename_row(db, table, name, new_name)
    said = f"Renamed the {KINDS[table]} “{name}” to “{new_name}”."
    return Change(said, lambda: rename(project, table, row_id, name))


def remove(project: Project, table: str, row_id: int) -> Change:
    """It leaves the project at once. Its rows wait in a temporary file."""
    with ExitStack() as stack:
        file = stack.enter_context(scratch_folder()) / "removed"
        with project.write() as db, interruptible(db):
            name = name_of(db, table, row_id)
            removed.keep(db, table, row_id, file)
            _REMOVERS[table](db, name)
        discard = stack.pop_all().close
    project.give_back_space()

    def restore() -> Change:
        with project.write() as db, interruptible(db):
            removed.restore(db, table, row_id, file)
            said = f"The {KINDS[table]} “{name_of(db, table, row_id)}” is back."
        discard()
        return Change(said, lambda: remove(project, table, row_id))

    return Change(f"Removed the {KINDS[table]} “{name}”.", restore, discard)
