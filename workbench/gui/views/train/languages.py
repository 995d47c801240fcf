"""What each language of a run pays: while it grows, and beside an unbalanced run afterwards."""

from collections.abc import Callable
from typing import cast

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.analysis.fairness import Fairness, FairnessStudy, LanguageMeter, why_no_fairness
from workbench.core import MAX_VOCABULARY, Floats, Ints, Progress
from workbench.gui.widgets.basics import column, holder, row, split
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.working import Working
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import languages_in
from workbench.render import Series
from workbench.training import SavedTokenizer, Snapshot

_LIVE_TEXTS = 20_000  # of each corpus, so that watching takes little from training
_LARGEST_LIVE = 4  # times the size; Unigram's first rounds are far larger, and slow to spell


class LanguageWatch(QObject):
    """It measures on another thread. `meter` is None for a run with one language."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self.queue = session, TaskQueue(session.workers, self)
        self._viewing = TaskQueue(session.workers, self)
        self.halted: Callable[[Exception], None] = lambda _: None
        self.clear()

    def clear(self) -> None:
        self.queue.drop()
        self._viewing.drop()
        self.meter: LanguageMeter | None = None
        self.curve: dict[int, Floats] = {}  # each language's cost, by size
        self.owners: Ints | None = None
        self.fairness: Fairness | None = None
        self._study: FairnessStudy | None = None
        self._run: SavedTokenizer | None = None
        self._attempt, self._waiting = 0, cast(Snapshot | None, None)
        self.changed.emit()

    def follow(self, snapshot: Snapshot) -> None:
        """Snapshots come faster than they are measured, so only the newest waits."""
        self._waiting = snapshot
        if len(snapshot.corpora) > 1 and not self._viewing.busy:
            self._measure_live()

    def _measure_live(self) -> None:
        snapshot, self._waiting = self._waiting, None
        if snapshot is None:
            return
        contents, known, settings = self._session.state.contents, self.meter, snapshot.settings

        def work(progress: Progress) -> tuple[LanguageMeter, Floats | None, Ints | None] | None:
            corpora, pipeline = snapshot.corpora, snapshot.speller.pipeline
            if len(languages := languages_in(contents, corpora)) < 2:
                return None
            meter = known or LanguageMeter(
                pipeline, corpora, languages, settings.hold_out, progress, _LIVE_TEXTS
            )
            if snapshot.size > _LARGEST_LIVE * (settings.size or MAX_VOCABULARY):
                return meter, None, None
            tokenizer, steps = snapshot.tokenizer_for(None), snapshot.history.steps
            unowned = (steps["language"] == 0).any()
            owners = meter.owners(tokenizer, steps, progress) if unowned else None
            return meter, meter.costs(tokenizer, progress), owners

        def done(found: tuple[LanguageMeter, Floats | None, Ints | None] | None) -> None:
            if found is None:
                return
            self.meter, costs, self.owners = found
            if snapshot.attempt != self._attempt:
                self._attempt, self.curve = snapshot.attempt, {}
            if costs is not None:
                self.curve[snapshot.size] = costs
            self.changed.emit()
            self._measure_live()

        self._viewing.add(Task(work, done))

    def study(self, run: SavedTokenizer | None) -> None:
        """A saved run: first its own figures, then those of the unbalanced one."""
        if run is self._run and run is not None:
            return
        self.clear()
        contents = self._session.state.contents
        if run is None or why_no_fairness(run):
            return
        corpora = [corpus for corpus in run.training_corpora(contents.corpora) if corpus]
        if len(corpora) < len(run.corpora):
            return
        self._run = run

        def work(progress: Progress) -> tuple[FairnessStudy, dict[int, Floats], Fairness] | None:
            if len(languages := languages_in(contents, corpora)) < 2:
                return None
            study = FairnessStudy(run, languages, contents.corpora, progress)
            return study, study.curve(progress), study.measure(progress)

        def done(found: tuple[FairnessStudy, dict[int, Floats], Fairness] | None) -> None:
            if found:
                self._study, self.curve, self.fairness = found
                self.meter, self.owners = self._study.meter, self.fairness.paid.owners
                self.changed.emit()
                self.compare()

        self.queue.add(Task(work, done, self._failed))

    def compare(self) -> None:
        """Train the unbalanced run, also after a Stop."""
        study, run = self._study, self._run
        if study is None:
            self._run = None
            self.study(run)
        elif study.run.balanced:
            self.queue.add(Task(study.train_unbalanced, lambda _: self.view(), self._failed))
        else:
            self.view()

    def view(self) -> None:
        """At the size that the slider shows."""
        study, viewed = self._study, self._session.state.viewed
        if not (study and viewed and self._session.state.run is study.run):
            return

        def done(fairness: Fairness) -> None:
            self.fairness = fairness
            self.changed.emit()

        self._viewing.replace(Task(lambda progress: study.measure(progress, viewed), done))

    def _failed(self, error: Exception) -> None:
        self.halted(error)


def plot_costs(plot: SeriesPlot, meter: LanguageMeter, curve: dict[int, Floats]) -> None:
    sizes = np.array(sorted(curve), np.int64)
    costs = np.array([curve[size] for size in sizes.tolist()]).reshape(-1, len(meter.names)).T
    plot.name("Each language's tokens", "Entries", f"Per {meter.unit}", "xy")
    plot.show_curves(
        [Series(name, own, sizes) for name, own in zip(meter.names, costs, strict=True)],
        lambda k, at: f"{meter.names[k]} at {sizes[at]:,}: {costs[k, at]:.2f}",
    )


class WhoPays(QWidget):
    def __init__(self, watch: LanguageWatch, table: TableView) -> None:
        super().__init__()
        self.table, self.costs, self.entries = table, SeriesPlot(), SeriesPlot()
        table.filter.hide()
        self.working = Working(watch.queue, watch.compare)
        watch.halted = self.working.halt
        parts = split((holder(row(self.costs, self.entries)), 1), (table, 1), vertical=True)
        self.setLayout(column(self.working, parts, grow=parts, gap=4))

    def show_fairness(self, fairness: Fairness) -> None:
        names, paid, before = fairness.meter.names, fairness.paid, fairness.unbalanced

        def show(plot: SeriesPlot, now: Floats, then: Floats | None, pattern: str) -> None:
            series = [Series("this run", now)]
            if then is not None:
                series.append(Series("unbalanced", then, reference=True))
            plot.show_bars(
                names,
                series,
                lambda k, at: f"{names[at]}, {series[k].name}: {pattern.format(series[k].y[at])}",
                pattern=pattern,
            )

        self.costs.name("Cost", "", f"Tokens per {fairness.meter.unit}")
        show(self.costs, paid.costs, before.costs if before else None, "{:.1f}")
        self.entries.name("Share of the entries", "", "% of entries")
        show(self.entries, 100 * paid.shares, 100 * before.shares if before else None, "{:.1f}%")
        self.table.title.setText(fairness.basis)
        self.table.show_data(fairness.tables()[0])
