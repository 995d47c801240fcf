"""Listing, loading, renaming and removing what a project holds. None of it needs a kernel."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.names import as_stored
from workbench.base.names import free_name as free_name
from workbench.base.shapes import shaped
from workbench.project import corpora, gold, parallel, runs, soundness
from workbench.project.connection import interruptible
from workbench.project.corpora import Corpus
from workbench.project.file import Project, names_in, rename_row
from workbench.project.gold import GoldSet
from workbench.project.runs import RunSummary
from workbench.training.run import Run

_PREFERENCES = {
    "ticked": list[int],
    "audited": list[int],
    "unaudited corpora": list[int],
    "size": int,
    "watched": list[str],
    "inspected": str,
}


@dataclass(frozen=True)
class Contents:
    corpora: tuple[Corpus, ...] = ()
    tokenizers: tuple[RunSummary, ...] = ()
    gold_sets: tuple[GoldSet, ...] = ()
    parallel: tuple[int, ...] = ()  # the ids of the parallel corpora, their reference first

    def parallel_first(self) -> list[Corpus]:
        order = [*self.parallel, *(corpus.id for corpus in self.corpora)]
        return sorted(self.corpora, key=lambda corpus: order.index(corpus.id))

    def training_corpora_of(self, run: Run | RunSummary) -> list[Corpus | None]:
        """Found by their text, whatever they are now called; None for one that was removed."""

        def find(name: str, sha256: str) -> Corpus | None:
            same = [corpus for corpus in self.corpora if corpus.sha256 == sha256]
            return min(same, key=lambda corpus: corpus.name != name, default=None)

        return [find(use.name, use.sha256) for use in run.corpora]

    def weights_of(self, run: Run | RunSummary) -> dict[str, float]:
        """The corpora that a run was trained on, by their present names."""
        weights = {}
        for use, corpus in zip(run.corpora, self.training_corpora_of(run), strict=True):
            if corpus is None:
                raise WorkbenchError(
                    f"This tokenizer was trained on the corpus “{use.name}”, which is no longer "
                    "in the project. Add it again, or choose other corpora."
                )
            weights[corpus.name] = use.weight
        return weights


@contextmanager
def opened_or_created(path: Path) -> Iterator[Project]:
    """A new project appears only when the block has ended well."""
    if os.path.exists(path):  # noqa: PTH110 (`Path.exists` raises in a folder that is closed to us)
        yield Project.open(path)
        return
    with Project.building(path) as project:
        yield project


def list_contents(project: Project) -> Contents:
    with project.read() as db:
        listed = tuple(map(soundness.checked_summary, runs.list_runs(db)))
        gold_sets, marked = tuple(gold.list_gold(db)), parallel.parallel_ids(db)
        return Contents(tuple(corpora.list_corpora(db)), listed, gold_sets, marked)


def preferences(project: Project) -> dict[str, Any]:
    """Without those of the wrong kind, which a damaged file may hold."""
    sound = {}
    for key, value in project.preferences().items():
        with suppress(ValueError):
            sound[key] = shaped(_PREFERENCES.get(key, object), value)
    return sound


def find_corpus(project: Project, name: str) -> Corpus:
    with project.read() as db:
        return corpora.find_corpus(db, name)


def find_run(project: Project, name: str) -> RunSummary:
    with project.read() as db:
        return runs.find_run(db, as_stored(name, names_in(db, "runs")))


def load_run(project: Project, name: str) -> Run:
    with project.read() as db:
        return soundness.load_checked(db, runs.find_run(db, as_stored(name, names_in(db, "runs"))))


def rename_corpus(project: Project, name: str, new_name: str) -> None:
    with project.write() as db:
        rename_row(db, "corpora", name, new_name)


def mark_corpus(project: Project, name: str, evaluation: bool) -> None:
    with project.write() as db:
        corpora.mark_corpus(db, name, evaluation)


def remove_corpus(project: Project, name: str) -> None:
    """Tokenizers that were trained on it stay."""
    with project.write() as db, interruptible(db):
        corpora.remove_corpus(db, name)
    project.give_back_space()


def rename_run(project: Project, name: str, new_name: str) -> None:
    with project.write() as db:
        rename_row(db, "runs", name, new_name)


def remove_run(project: Project, name: str) -> None:
    with project.write() as db, interruptible(db):
        runs.remove_run(db, as_stored(name, names_in(db, "runs")))
    project.give_back_space()
