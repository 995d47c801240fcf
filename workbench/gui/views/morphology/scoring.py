"""Scores the chosen tokenizers one by one on another thread, and keeps what is still wanted."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.analysis.morphology import (
    ScoreLine,
    Sheet,
    Standard,
    audit_morphology,
    baseline_lines,
    corpus_for,
    gold_table,
    lines_of,
    sheet_of,
    standard_of,
    with_morfessor,
)
from workbench.core import Cancelled, Progress, Table
from workbench.corpus import Corpus
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import GoldSet
from workbench.training import SavedTokenizer, TokenizerSummary


class Scoring(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self.queue = session, TaskQueue(session.workers, self)
        self._gold: GoldSet | None = None
        self._selected: Corpus | None = None
        self._runs: Sequence[tuple[TokenizerSummary, SavedTokenizer]] = ()
        self.forget()

    def forget(self) -> None:
        self.queue.drop()
        self.standard: Standard | None = None
        self.corpus: Corpus | None = None  # where tokens are counted
        self.rows = Table()  # of the gold set
        self.doing = ""  # the name of what is being worked on
        self.halted = ""  # why the work was given up
        self._sheets: dict[SavedTokenizer, Sheet] = {}
        self._under_way: object = None

    @property
    def lines(self) -> list[ScoreLine]:
        lines = []
        for summary, run in self._runs:
            name = summary.name if run.size == summary.size else f"{summary.name} at {run.size:,}"
            if run in self._sheets:
                lines += lines_of(name, summary.id, self._sheets[run])
        return [*lines, *baseline_lines(self.standard)] if self.standard else []

    def ask(
        self,
        chosen: GoldSet | None,
        runs: Sequence[tuple[TokenizerSummary, SavedTokenizer]],
        corpus: Corpus | None,
    ) -> None:
        same_corpus = (corpus and corpus.id) == (self._selected and self._selected.id)
        self._selected = corpus
        if not same_corpus or _version(chosen) != _version(self._gold):
            self.forget()
        elif runs == self._runs and (self.standard or self.doing):
            self._gold = chosen  # it may have been renamed
            return
        self._gold, self._runs = chosen, runs
        self._sheets = {run: self._sheets[run] for _, run in runs if run in self._sheets}
        self.go_on()

    def go_on(self) -> None:
        self.halted = ""
        missing = [pair for pair in self._runs if pair[1] not in self._sheets]
        if self._gold and not self.standard:
            self._load(self._gold)
        elif self.standard and missing:
            self._score(self.standard, *missing[0])
        elif self.standard and not self.standard.morfessor:
            self._add_morfessor(self.standard)
        else:
            self.queue.drop()
            self.doing, self._under_way = "", None
        self.changed.emit()

    def _load(self, chosen: GoldSet) -> None:
        project, selected = self._session.state.project, self._selected
        corpora = sorted(self._session.state.contents.corpora, key=lambda each: each != selected)

        def work(progress: Progress) -> tuple[Standard, Table, Corpus | None]:
            standard = standard_of(project.gold_sets.load(chosen.name).analyses, progress)
            return standard, gold_table(standard, progress), corpus_for(standard, corpora, progress)

        def keep(loaded: tuple[Standard, Table, Corpus | None]) -> None:
            self.standard, self.rows, self.corpus = loaded

        self._start(chosen.id, chosen.name, work, keep)

    def _score(self, standard: Standard, summary: TokenizerSummary, run: SavedTokenizer) -> None:
        corpus = self.corpus

        def work(progress: Progress) -> Sheet:
            found = audit_morphology(run, standard, progress, corpus)
            return sheet_of(found, progress)

        self._start(run, summary.name, work, lambda sheet: self._sheets.update({run: sheet}))

    def _add_morfessor(self, standard: Standard) -> None:
        """Last, because it is the slowest."""

        def keep(whole: Standard) -> None:
            self.standard = whole

        self._start(standard, "Morfessor", partial(with_morfessor, standard, self.corpus), keep)

    def _start(
        self, key: object, name: str, work: Callable[[Progress], Any], keep: Callable[[Any], None]
    ) -> None:
        def done(result: Any) -> None:
            keep(result)
            self.go_on()

        def failed(error: Exception) -> None:
            self.doing, self._under_way = "", None
            self.halted = "Stopped." if isinstance(error, Cancelled) else str(error)
            self.changed.emit()

        if key != self._under_way:
            self.doing, self._under_way = name, key
            self.queue.replace(Task(work, done, failed, kernels=not isinstance(key, int)))


def _version(gold: GoldSet | None) -> tuple[int, int] | None:
    return (gold.id, gold.rows) if gold else None
