"""Choosing a size: curves, a suggestion, and a button that keeps it."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSpinBox

from workbench.analysis.sizes import (
    RARE,
    SizeRequest,
    SizeStudy,
    needs_sweep,
    rare_table,
    read_sizes,
    size_table,
    sweep_sizes,
)
from workbench.core import MAX_VOCABULARY, Ints, Progress, Table, WorkbenchError, counted, in_quotes
from workbench.corpus import Corpus
from workbench.gui.views.base import text_of_entry
from workbench.gui.views.compare import size_figures as figures
from workbench.gui.views.compare.page import ComparePage, Ticks
from workbench.gui.widgets.basics import (
    Empty,
    button,
    column,
    field,
    holder,
    label,
    literal,
    row,
    split,
    tip,
)
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.widgets.series_plot import SeriesPlot, legend_html
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.tokenizer import Tokenizer
from workbench.training import SavedTokenizer, TokenizerSummary, name_stem


@dataclass(frozen=True)
class _Gold:
    id: int
    name: str


_NO_GOLD = _Gold(-1, "No gold set")


class SizesPage(ComparePage):
    study: SizeStudy | None = None

    def __init__(self, session: Session, ticks: Ticks) -> None:
        super().__init__(session, ticks, "Sizes")
        self._at, self._listing = 0, self.queue()  # the selected size
        self._rare: tuple[Tokenizer, Ints] | None = None
        self._swept: dict[int, tuple[SavedTokenizer, ...]] = {}  # by the tokenizer's id
        self._about: int | None = None  # the tokenizer that the choices were made for
        self._picked: set[int] = set()  # corpora; none for the usual ones
        self.tokenizer = Chooser(
            session,
            "Tokenizer",
            lambda: session.state.contents.tokenizers,
            lambda: session.state.summary,
        )
        self.gold = Chooser(
            session,
            "Gold set",
            lambda: [_NO_GOLD, *(_Gold(g.id, g.name) for g in session.state.contents.gold_sets)],
        )
        self.corpora, self.menu = QPushButton(), QMenu(self)
        self.corpora.setMenu(self.menu)
        self.corpora.setAccessibleName("Corpora")
        self.rare = QSpinBox(minimum=1, maximum=9999, value=RARE)
        self.rare.setKeyboardTracking(False)
        self.rare.setAccessibleName("Rare under")
        self.rare.setToolTip(tip("An entry is rare with fewer uses than this in training."))
        self.gold.setToolTip(tip("With a gold set, a third curve shows boundary F1."))
        self.sizes = field("Sizes to train", clearable=False)
        self.start = button("Train these sizes", self._sweep, "primary", "Nothing is saved.")
        self.keep = button("Save", self._keep, "primary", "Save this size as a new tokenizer.")
        self.plots = [SeriesPlot(shows_legend=False), SeriesPlot(shows_legend=False), SeriesPlot()]
        self.plots.append(SeriesPlot(shows_legend=False))
        about = "Train it again with twice as many entries."
        self.larger = button("Try larger", self._try_larger, about=about)
        self.legend = label(scale=0.92, wrap=True)  # of the corpora, in the first two
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setMinimumWidth(1)
        self._lay_out()
        self.tokenizer.changed.connect(self._tokenizer_changed)
        session.project_changed.connect(self._project_changed)
        session.contents_changed.connect(self._contents_changed)
        for signal in (self.gold.changed, self.rare.valueChanged, session.gold_changed):
            signal.connect(self.invalidate)
        self.sizes.returnPressed.connect(self.start.click)
        self.tabs.currentChanged.connect(self._show_rows)
        self.rows.row_selected.connect(self._selected)
        for plot in self.plots:
            plot.series_clicked.connect(lambda _, at: self._choose(at))

    def _lay_out(self) -> None:
        choices = row(
            self.tokenizer, label("on"), self.corpora, self.gold, label("Rare under"), self.rare
        )
        for control in (self.tokenizer, self.gold):
            choices.setStretchFactor(control, 1)
        self._sweeping = holder(row(label("Sizes"), self.sizes, self.start, grow=self.sizes))
        self.answer.heading.addWidget(self.larger)
        self.answer.heading.addWidget(self.keep)
        self.name_tabs(["Sizes", "Rare entries"])
        plots = holder(row(*self.plots))
        self._results = split((plots, 3), (self.rows, 2), vertical=True)
        room = holder(column(self.legend, self._results, gap=4, grow=self._results))
        advice = "Train or import a tokenizer, and add a corpus to measure it on."
        self.addWidget(Empty("No sizes to choose from yet", advice))
        self.addWidget(holder(column(choices, self._sweeping, self.answer, room, grow=room)))

    def _tokenizer_changed(self) -> None:
        chosen = self.tokenizer.chosen.id if self.tokenizer.chosen else None
        if chosen != self._about:  # and not just renamed
            self._about, self._picked = chosen, set()
            self.sizes.setText(", ".join(str(run.size) for run in self._swept.get(chosen or 0, ())))
        self.invalidate()

    def _project_changed(self) -> None:
        self._swept, self._about = {}, -1
        self._tokenizer_changed()

    def _contents_changed(self) -> None:
        """Only a change of corpora matters: keeping a size must not start over."""
        known = {run.id for run in self.session.state.contents.tokenizers}
        self._swept = {run_id: runs for run_id, runs in self._swept.items() if run_id in known}
        if [action.data() for action in self.menu.actions()] != [
            repr(corpus) for corpus in self.session.state.contents.corpora
        ]:
            self.invalidate()

    def _measured(self, summary: TokenizerSummary) -> list[Corpus]:
        picked = [
            corpus for corpus in self.session.state.contents.corpora if corpus.id in self._picked
        ]
        return picked or summary.usual_corpora(self.session.state.contents.corpora)

    def _offer_corpora(self, measured: list[Corpus]) -> None:
        def toggle(corpus: Corpus) -> None:
            self._picked = {each.id for each in measured} ^ {corpus.id} or {corpus.id}
            self.invalidate()

        for action in self.menu.actions():
            self.menu.removeAction(action)
            action.deleteLater()
        for corpus in self.session.state.contents.corpora:
            action = self.menu.addAction(literal(corpus.name))
            action.setCheckable(True)
            action.setChecked(corpus in measured)
            action.setData(repr(corpus))
            action.triggered.connect(lambda _=False, corpus=corpus: toggle(corpus))
        names = ", ".join(corpus.name for corpus in measured)
        short = names if len(names) <= 20 else f"{len(measured)} corpora" if measured[1:] else ""
        self.corpora.setText(literal(short or f"{names[:19]}…"))
        self.corpora.setToolTip(tip(f"The corpora to measure: {names}"))

    def _request(self, summary: TokenizerSummary) -> SizeRequest:
        gold = self.gold.chosen
        name = gold.name if gold and gold != _NO_GOLD else ""
        return SizeRequest(tuple(self._measured(summary)), name, self.rare.value())

    def _clear(self) -> None:
        self.forget()
        self._listing.drop()
        self.study = None
        self.keep.hide()
        self.larger.hide()
        self._results.hide()
        self.legend.hide()

    def refresh(self) -> None:
        self._clear()
        summary = self.tokenizer.chosen
        self.setCurrentIndex(bool(summary and self.session.state.contents.corpora))
        self._offer_corpora(self._measured(summary) if summary else [])
        if not (summary and self.currentIndex()):
            return
        sweeps = needs_sweep(summary)
        self._sweeping.setVisible(sweeps)
        project, load = self.session.state.project, self.session.state.loader()
        swept = self._swept.get(summary.id, ())
        request = replace(self._request(summary), sizes=tuple(run.size for run in swept))
        if sweeps and not swept:
            self.ask("Loading", lambda _: sweep_sizes(load(summary)), self._offer_sweep)
            return

        def work(progress: Progress) -> SizeStudy:
            return project.study_sizes(load(summary), request, swept=swept)

        self.ask("Measuring", work, self._show)

    def _offer_sweep(self, sizes: list[int]) -> None:
        self.sizes.setText(self.sizes.text() or ", ".join(map(str, sizes)))
        advice = (
            "This method learns other entries for each size, so the curves need a sweep: the same "
            "settings and corpora, at each size above. Nothing is saved unless you keep a size."
        )
        self.answer.say("Train it at several sizes to see the curves.", notes=[advice])

    def _sweep(self) -> None:
        if not (summary := self.tokenizer.chosen):
            return
        session, swept = self.session, self._swept.get(summary.id, ())
        session.work_requested.emit()
        try:
            request = replace(self._request(summary), sizes=read_sizes(self.sizes.text()))
        except WorkbenchError as error:
            session.complain(error)
            return
        project, load = session.state.project, session.state.loader()

        def show(study: SizeStudy, finished: bool = True) -> None:
            present = (run.id for run in session.state.contents.tokenizers)
            if session.state.project is not project or summary.id not in present:
                return
            self._swept[summary.id] = study.swept
            if self._about != summary.id:
                return
            if self._request(summary) == replace(request, sizes=()):
                self.forget()
                self._show(study, finished)
            else:  # a choice that was changed meanwhile is measured afresh
                self.invalidate()

        def work(progress: Progress) -> SizeStudy:
            def observe(study: SizeStudy) -> None:
                session.workers.post(partial(show, study, False))

            return project.study_sizes(load(summary), request, observe, swept)

        def failed(error: Exception) -> None:
            session.complain(error)
            self.invalidate()

        session.jobs.add(Task(work, show, failed, title=f"Sweeping {summary.name}"))

    def _show(self, study: SizeStudy, finished: bool = True) -> None:
        self.study, curves = study, study.curves
        size, _, reason = curves.suggestion
        held_out = [in_quotes(sample.corpus) for sample in curves.samples if sample.held_out]
        which = "each corpus" if len(held_out) == len(curves.samples) > 1 else ", ".join(held_out)
        basis = f"Measured on the held-out lines of {which}." if held_out else ""
        notes = [reason, curves.fairness, curves.morphology, basis, *study.notes]
        if finished:
            self.answer.say(f"Suggested size: {size:,}", notes=notes, warnings=study.warnings)
        else:
            self.answer.say(f"Training: {counted(len(curves.points), 'size')} so far…")
        self.keep.setVisible(finished)
        self.larger.setText(f"Try {self._larger_size(study):,}")
        self.larger.setVisible(finished and not study.run.origin.why_no_steps)
        self._results.show()
        self.legend.show()
        figures.plot_curves(curves, *self.plots)
        self._show_legend()
        self._mark([point.size for point in curves.points].index(size))
        self._show_rows()

    def _show_legend(self) -> None:
        self.legend.setText(legend_html([*self.plots[0].series, *self.plots[1].series[-1:]]))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.study:
            self._show_legend()
        super().changeEvent(event)

    def _choose(self, at: int) -> None:
        self._mark(at)
        self._show_rows()

    def _mark(self, at: int) -> None:
        if self.study:
            self._at, size = at, self.study.curves.points[at].size
            own = size == self.study.run.size
            self.keep.setText(f"It has {size:,} now" if own else f"Save {size:,}")
            self.keep.setEnabled(not own)
            self.name_tabs(["Sizes", f"Rare entries at {size:,}"])
            for plot in self.plots:
                plot.mark(size)

    def _show_rows(self) -> None:
        self._listing.drop()
        self._rare = None
        if not (study := self.study):
            return
        if not self.tabs.currentIndex():
            self.rows.show_data(size_table(study.curves))
            self.rows.select(self._at)
            return
        point = study.curves.points[self._at]

        def done(run: SavedTokenizer) -> None:
            table, ids = rare_table(study.curves, point, run.tokenizer)
            self._rare = (run.tokenizer, ids)
            self.rows.show_data(table, "No learned entry is rare at this size.")

        self.rows.show_data(Table())
        self._listing.add(Task(lambda _: study.at(point.size), done, kernels=False))

    def _selected(self, at: int) -> None:
        if self._rare:
            self.inspect(
                text_of_entry(self._rare[0], self._rare[1].item(at)), self.tokenizer.chosen
            )
        else:
            self._mark(at)

    def _larger_size(self, study: SizeStudy) -> int:
        return min(2 * max(study.curves.points[-1].size, study.run.size), MAX_VOCABULARY)

    def _try_larger(self) -> None:
        session, study = self.session, self.study
        if not study or session.state.training:
            return
        size, run = self._larger_size(study), study.run
        if study.swept:
            self.sizes.setText(", ".join(map(str, [*(each.size for each in study.swept), size])))
            self._sweep()
            return
        try:
            weights = {c.name: w for c, w in run.weighted_corpora(session.state.contents.corpora)}
        except WorkbenchError as error:
            session.complain(error)
            return
        settings = replace(run.settings, size=size, merges=None)
        name = session.state.free_run_name(name_stem(settings), size)
        session.train(name, settings, weights, lambda: run.guide)
        self.tokenizer.choose(None)  # so that the page follows the selection to the new one

    def _keep(self) -> None:
        session, study, summary = self.session, self.study, self.tokenizer.chosen
        if not (study and summary):
            return
        size = study.curves.points[self._at].size
        stem = summary.algorithm if summary.origin.made_here else summary.name
        name = session.state.free_run_name(stem, size)
        keep = partial(session.state.project.keep_size, summary, study, size, name)

        def done(kept: TokenizerSummary) -> None:
            session.state.select_run(kept)
            session.told.emit(f"Saved {in_quotes(kept.name)}: {size:,} entries.", False)

        self.tokenizer.choose(summary)  # or the page would follow the selection to the new one
        session.change(session.jobs, name, lambda _: keep().summary, done, True)
