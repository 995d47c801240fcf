"""Try several at once: tick algorithms, sizes and balances, and compare the runs."""

from collections.abc import Mapping
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QStackedWidget

from workbench.analysis.compare import Trials, plan_trials
from workbench.core import Numbers, Progress, WorkbenchError, counted, without_flags
from workbench.gui.views.base import View
from workbench.gui.views.compare.page import Answer
from workbench.gui.views.train.settings_form import SettingsForm
from workbench.gui.views.train.settings_page import SettingsPage
from workbench.gui.widgets.basics import (
    Empty,
    button,
    check_box,
    column,
    holder,
    label,
    row,
    set_role,
    split,
)
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.work.session import Session
from workbench.project import languages_in, run_trials
from workbench.render import Series
from workbench.training import BALANCES, TRAINERS, Settings, name_stem, short_size, why_no_parity

_SIZES = (1000, 2000, 4000, 8000, 16_000, 32_000, 64_000)
_ADVICE = "Each combination is trained and saved, with the corpora and other settings of Train."


class TrialsPage(View):
    def __init__(self, session: Session, form: SettingsForm, page: SettingsPage) -> None:
        super().__init__(session)
        self._form, self._page = form, page
        self.result: Trials | None = None
        self._running: object = None  # the project in which runs are being trained
        subword = {name: trainer for name, trainer in TRAINERS.items() if trainer.model.subword}
        self.algorithms = {name: check_box(each.label, True) for name, each in subword.items()}
        self.sizes = {size: check_box(short_size(size), size == 8000) for size in _SIZES}
        self.balances = {name: check_box(c.label, name == "none") for name, c in BALANCES.items()}
        self.gold = QComboBox()
        self.gold.setAccessibleName("Gold set")
        self.start = button("Train them", self.train, "primary")
        self.hint = label(role="muted", wrap=True)
        self.answer = Answer(session.jobs.stop, self.train)
        self.plots, self.rows = [SeriesPlot() for _ in range(3)], self.table("Runs")
        self.rows.filter.hide()
        self._lay_out()
        for boxes in (self.algorithms, self.sizes, self.balances):
            for box in boxes.values():
                box.toggled.connect(self.invalidate)
        for signal in (form.changed, page.corpora.changed, session.contents_changed):
            signal.connect(self.invalidate)
        session.project_changed.connect(self._reset)
        self.rows.row_selected.connect(self._select)

    def _lay_out(self) -> None:
        grid = QGridLayout()
        self._balance_row = (label("Balances"), holder(row(*self.balances.values(), None)))
        rows = [
            (label("Algorithms"), holder(row(*self.algorithms.values(), None))),
            (label("Sizes"), holder(row(*self.sizes.values(), None))),
            self._balance_row,
        ]
        for line, (title, boxes) in enumerate(rows):
            grid.addWidget(title, line, 0)
            grid.addWidget(boxes, line, 1)
        grid.setColumnStretch(1, 1)
        grid.setVerticalSpacing(3)
        last = row(self.hint, self.gold, self.start, grow=self.hint)
        choices = holder(column(grid, last, gap=5, margin=10), "panel")
        figures = split((holder(row(*self.plots)), 1), (self.rows, 1), vertical=True)
        self._below = QStackedWidget()
        self._below.addWidget(Empty("Which suits your text?", f"Tick what to try. {_ADVICE}"))
        self._below.addWidget(holder(column(self.answer, figures, grow=figures)))
        self.addWidget(holder(column(choices, self._below, grow=self._below)))

    def _reset(self) -> None:
        self.result, self._running = None, None
        self._below.setCurrentIndex(0)
        self.invalidate()

    def _planned(self) -> list[tuple[str, Settings]]:
        """Raises if the ticks make no runs, and says why."""
        contents, weights = self.session.state.contents, self._page.corpora.weights
        corpora = [corpus for corpus in contents.corpora if corpus.name in weights]
        languages = languages_in(contents, corpora) if corpora[1:] else []
        for widget in self._balance_row:
            widget.setVisible(len(languages) > 1)
        balances = _ticked(self.balances) if languages[1:] else ["none"]
        algorithms, sizes = _ticked(self.algorithms), _ticked(self.sizes)
        if not corpora:
            raise WorkbenchError("Add a corpus to train on first.")
        if not (algorithms and sizes and balances):
            raise WorkbenchError("Tick at least one in each row.")
        if "parity" in balances and (needed := why_no_parity(languages, corpora)):
            raise WorkbenchError(needed)
        return plan_trials(self._form.settings, algorithms, sizes, balances)

    def refresh(self) -> None:
        chosen, gold_sets = self.gold.currentData(), self.session.state.contents.gold_sets
        chosen = chosen if self.gold.count() > 1 else None
        self.gold.clear()
        for gold in gold_sets:
            self.gold.addItem(gold.name, gold.name)
        self.gold.addItem("No gold set", "")
        self.gold.setCurrentIndex(max(0, self.gold.findData(chosen)))
        self.gold.setVisible(bool(gold_sets))
        try:
            count, problem = len(self._planned()), ""
        except WorkbenchError as error:
            count, problem = 0, without_flags(str(error))
        source = counted(len(self._page.corpora.weights), "corpus", "corpora")
        self.hint.setText(problem or f"{counted(count, 'run')} on {source}, as chosen under Train.")
        set_role(self.hint, "warning" if problem else "muted")
        self.start.setEnabled(not problem and self._running is None)

    def train(self) -> None:
        if not self.start.isEnabled():
            return
        session, project, planned = self.session, self.session.state.project, self._planned()
        weights, gold = self._page.corpora.weights, self.gold.currentData()
        load_guide = self._page.guide.loader()

        def show(trials: Trials) -> None:
            if self._running is project:
                self._show(trials, len(planned))

        def work(progress: Progress) -> Trials:
            def observe(trials: Trials) -> None:
                session.workers.post(partial(show, trials))

            guide = load_guide() if load_guide else None
            return run_trials(project, planned, weights, progress, gold, guide, observe)

        def ended(trials: Trials | None = None) -> None:
            self._running = None
            if result := trials or self.result:
                self._show(result)
            self.invalidate()

        self._reset()
        self._running = project
        self.invalidate()
        session.change(session.jobs, "Trying several", work, ended, True, ended)

    def _show(self, trials: Trials, awaited: int = 0) -> None:
        self.result = trials
        if awaited:
            self.answer.say(f"{len(trials.trials)} of {awaited} trained so far…")
        else:
            self.answer.say(" ".join(trials.sentences()), warnings=trials.cautions())
        self._below.setCurrentIndex(1)
        self.rows.show_data(trials.tables()[0])
        for plot, figure in zip_longest(self.plots, trials.figures()):
            plot.setVisible(figure is not None)
            if figure is not None:
                _plot(plot, trials, figure)

    def _select(self, at: int) -> None:
        name = self.result.trials[at].name if self.result else ""
        for summary in self.session.state.contents.tokenizers:
            if summary.name == name:
                self.session.state.select_run(summary)


def _ticked(boxes: Mapping[Any, QCheckBox]) -> list[Any]:
    return [value for value, box in boxes.items() if box.isChecked()]


def _plot(plot: SeriesPlot, trials: Trials, figure: Numbers) -> None:
    """A group for each size, and in each a bar for each algorithm and balance."""
    sizes = sorted({trial.settings.size or 0 for trial in trials.trials})
    kinds = [name_stem(trial.settings) for trial in trials.trials]
    values = {kind: np.full(len(sizes), np.nan) for kind in kinds}
    for kind, trial, value in zip(kinds, trials.trials, figure.values, strict=True):
        values[kind][sizes.index(trial.settings.size or 0)] = value
    series = [Series(kind, own) for kind, own in values.items()]
    plot.name(figure.title, "Size", "")
    plot.show_bars(
        [f"{size:,}" for size in sizes],
        series,
        lambda k, at: f"{series[k].name} at {sizes[at]:,}: {series[k].y[at]:.3f}",
        pattern="{:.3f}",
    )
