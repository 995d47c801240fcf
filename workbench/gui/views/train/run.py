"""A run as it grows or as it was saved, with the slider that cuts it to any size."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QSpinBox

from workbench.analysis.inspection import (
    describe,
    entry_list,
    lineage,
    merge_table,
    pruned_pieces,
    pruned_table,
    served_column,
)
from workbench.core import Table
from workbench.editing import ChangeListing, change_table
from workbench.gui.state.settings_draft import kind_of, method_of
from workbench.gui.views.base import View, text_of_entry
from workbench.gui.views.train import history as figures
from workbench.gui.views.train.languages import LanguageWatch, WhoPays, plot_costs
from workbench.gui.views.train.watched import Watched
from workbench.gui.widgets.basics import (
    Empty,
    Panel,
    ShortLabel,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    split,
    subviews,
)
from workbench.gui.widgets.facts import Facts
from workbench.gui.widgets.plot import Plot
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.tokenizer import Tokenizer
from workbench.training import (
    TRAINERS,
    SavedTokenizer,
    Settings,
    Snapshot,
    TrainingHistory,
    import_facts,
    name_stem,
)


class RunView(View):
    reuse_requested = Signal()
    export_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: tuple[Settings, TrainingHistory, Tokenizer] | None = None
        self._live: Snapshot | None = None
        self._changes: ChangeListing | None = None
        self._listing = self.queue()
        self._notes: tuple[str, ...] = ()
        self._served: object = None  # what the list of merges says of languages
        self.name, self.about = ShortLabel(bold=True), ShortLabel("muted")
        self.notes = label(role="warning", wrap=True)
        self.steps, self.watched = self.table("Merges"), Watched(session)
        self.upper_plot, self.lower_plot = Plot(), Plot()
        self.languages, self.language_plot = LanguageWatch(session, self), SeriesPlot()
        self.who_pays = WhoPays(self.languages, self.table("Who pays"))
        self.verdict = label(bold=True, wrap=True)
        self.slider, self.size_box = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        self.slider.setAccessibleName("Size")
        self.size_box.setAccessibleName("Size")
        self.size_box.setGroupSeparatorShown(True)
        self.size_box.setKeyboardTracking(False)
        self.keep = button(
            "Save this size", self._keep, about="Save the run as it stood at this size."
        )
        about = "Put this run's settings and corpora above, to train again."
        self.reuse = button("Use its settings", self.reuse_requested.emit, "quiet", about)
        self.export = button(
            "Export…",
            self.export_requested.emit,
            "quiet",
            "Write it in a format that other tools load.",
        )
        self._sizer = holder(
            row(label("Size"), self.slider, self.size_box, self.keep, grow=self.slider)
        )
        self.to_parent = button("Its parent", self._select_parent, "quiet", "Select it.")
        heading = row(
            self.name, self.about, self.to_parent, self.reuse, self.export, grow=self.about
        )
        heading.setContentsMargins(2, 0, 0, 0)
        self._plots = subviews(
            (self.language_plot, "By language"),
            (holder(column(self.upper_plot, self.lower_plot)), "All text"),
        )
        self._plots.tabBar().setAccessibleName("Plots")
        self.stages, self.facts = Panel("What it does to text"), Facts(stacked=True)
        self.stages.body.addWidget(scrolling(holder(column(self.facts, None))), 1)
        self.stages.hide()
        middle = split((self.steps, 5), (self._plots, 3), (self.stages, 4))
        self.pages = subviews(
            (holder(column(middle, self.watched, grow=middle, gap=6)), "Training"),
            (self.who_pays, "Who pays"),
        )
        self.empty = Empty("Nothing trained yet", "")
        self.addWidget(self.empty)
        self.addWidget(
            holder(
                column(
                    heading,
                    self.verdict,
                    self.notes,
                    self.pages,
                    self._sizer,
                    grow=self.pages,
                    gap=6,
                )
            )
        )
        self.slider.valueChanged.connect(self._slid)
        self.size_box.valueChanged.connect(self.slider.setValue)
        self.steps.row_selected.connect(self._step_selected)
        self.upper_plot.point_clicked.connect(self._merge_clicked)
        self.lower_plot.point_clicked.connect(self._size_clicked)
        session.training_changed.connect(self._forget_live)
        for signal in (session.run_changed, session.training_changed):
            signal.connect(self.invalidate)
        session.view_changed.connect(self._show_viewed)
        session.snapshot_taken.connect(self._show_live)
        session.contents_changed.connect(self._restudy)
        self.languages.changed.connect(self._show_languages)
        self.language_plot.series_clicked.connect(self._curve_clicked)
        self._paired: object = None  # what the languages were found from
        self._show_languages()

    def refresh(self) -> None:
        session = self.session
        run, summary = (
            (None, None) if session.state.training else (session.state.run, session.state.summary)
        )
        self.setCurrentIndex(bool(session.state.training or summary))
        self.name.setText(session.state.training or (summary.name if summary else ""))
        self._changes = None
        self._listing.drop()
        edited = bool(summary and summary.origin.edits)
        self.to_parent.setVisible(edited and self._parent_name is not None)
        self.reuse.setVisible(not edited)
        # An edit's first note is its summary, which stands in the panel.
        self._notes = run.notes[edited:] if run else ()
        if not self._live:
            self.languages.study(run)
        self._show_verdict()
        for widget in (self.reuse, self.export, self._sizer):
            widget.setEnabled(run is not None)
        if self._live:
            if session.state.training:  # or else it has just ended, and is about to be forgotten
                self._show_live(self._live)
            return
        if run is None:
            self._shown = None
            self.stages.hide()
            self.about.setText("Starting…" if session.state.training else "Loading…")
            self.steps.show_data(Table())
            self.upper_plot.clear()
            self.lower_plot.clear()
            self.watched.follow(None)
            return
        self.reuse.setEnabled(bool(run.corpora))
        self._show(run.settings, run.history, run.tokenizer, live=False)
        for control in (self.slider, self.size_box):
            control.blockSignals(True)
            control.setRange(run.smallest or run.size, run.size)
            control.setValue((session.state.viewed or run).size)
            control.blockSignals(False)
        self.slider.setPageStep(max(1, run.size // 20))
        self._show_viewed()

    def _forget_live(self) -> None:
        """Also empties the table, which would take the next run for a sequel."""
        self._live = None
        self.steps.show_data(Table())
        self.languages.clear()
        if self.session.state.training:
            self.pages.setCurrentIndex(0)

    def _restudy(self) -> None:
        """A corpus may have got its language, or a parallel set may have come."""
        contents = self.session.state.contents
        paired, self._paired = self._paired, (contents.corpora, contents.parallel_sets)
        if paired != self._paired and not self.session.state.training:
            self.languages.clear()
            self.invalidate()

    def _show_languages(self) -> None:
        watch = self.languages
        growing = len(watch.curve) > (0 if self._live else 1)
        if growing != self._plots.isTabVisible(0):
            self._plots.setTabVisible(0, growing)
            self._plots.setCurrentIndex(0 if growing else 1)
        self._plots.tabBar().setVisible(growing)
        if growing and watch.meter:
            plot_costs(self.language_plot, watch.meter, watch.curve)
            state = self.session.state
            if state.viewed and state.viewed is not state.run and not self._live:
                self.language_plot.mark(state.viewed.size)
        self.pages.tabBar().setVisible(watch.meter is not None)
        self.pages.setTabEnabled(1, watch.fairness is not None)
        if watch.fairness:
            self.who_pays.show_fairness(watch.fairness)
        self._show_verdict()
        served, self._served = self._served, (watch.meter, id(watch.owners))
        listed = self._shown and figures.by_merges(*self._shown[:2]) and not self._live
        if served != self._served and watch.meter and self._shown and listed:
            self._list_merges(*self._shown, live=False)

    def _show_verdict(self) -> None:
        fairness = self.languages.fairness
        compared = fairness is not None and bool(fairness.meter.lines)
        self.verdict.setText(
            f"{fairness.verdict} {fairness.price}" if fairness and compared else ""
        )
        self.verdict.setVisible(compared)
        cautions = fairness.cautions() if fairness and compared else []
        self.notes.setText(" ".join([*self._notes, *cautions]))
        self.notes.setVisible(bool(self.notes.text()))

    def _list_merges(
        self, settings: Settings, history: TrainingHistory, tokenizer: Tokenizer, live: bool
    ) -> None:
        meter = self.languages.meter
        served = served_column(meter.names, history.steps, self.languages.owners) if meter else None
        data = merge_table(settings, history, tokenizer, served)
        if live and len(data.columns) == len(self.steps.data.columns):
            self.steps.grow(data)
        elif live:
            self.steps.show_data(Table())
            self.steps.grow(data)
        else:
            self.steps.show_data(data, "This run has no merges.")

    def _show_live(self, snapshot: Snapshot) -> None:
        if self._live and self._live.attempt != snapshot.attempt:
            self.steps.show_data(Table())
        self._live, history, kind = snapshot, snapshot.history, method_of(snapshot.settings).label
        if snapshot.attempt:
            kind += f" · round {snapshot.attempt} of fitting weights"
        self.about.setText(figures.summary_line(kind, snapshot.settings, history, snapshot.size))
        if self.isVisible():
            self.languages.follow(snapshot)
        self._show(snapshot.settings, history, snapshot.speller, live=True)
        self.watched.follow(snapshot.tokenizer_for)

    def _show(
        self, settings: Settings, history: TrainingHistory, tokenizer: Tokenizer, live: bool
    ) -> None:
        self._shown = (settings, history, tokenizer)
        run = None if live else self.session.state.run
        imported = run is not None and not run.origin.made_here
        edited = run is not None and bool(run.origin.edits)
        sizable = figures.by_merges(settings, history) if run is None else run.smallest is not None
        self._sizer.setVisible(sizable)
        self.stages.setVisible(imported or edited)
        self.stages.title.setText("How it was made" if edited else "What it does to text")
        if run and (imported or edited):
            self.facts.show_facts(
                [
                    *lineage(run.origin, self._parent_name),
                    *describe(tokenizer),
                    *import_facts(run.origin),
                ]
            )
        self._plots.setVisible(bool(history.words))
        if run and edited:
            self._show_changes(run)
        elif run and not (history.rounds or figures.by_merges(settings, history)):
            self.steps.title.setText("Entries")
            self.steps.show_data(entry_list(run))
            if run.counts is not None:
                figures.plot_counts(self.upper_plot, self.lower_plot, run, run.counts)
        elif TRAINERS[settings.algorithm].learns_merges:
            self.steps.title.setText("Merges")
            self._list_merges(settings, history, tokenizer, live)
            figures.plot_merges(self.upper_plot, self.lower_plot, history)
        else:
            self.steps.title.setText("Pieces just pruned" if live else "Pruned pieces")
            nothing = "Estimating the seeds…" if live else "Nothing was pruned."
            self.steps.show_data(pruned_table(history, tokenizer), nothing)
            figures.plot_rounds(self.upper_plot, self.lower_plot, history)

    @property
    def _parent_name(self) -> str | None:
        return self.session.state.summary.parent if self.session.state.summary else None

    def _show_changes(self, run: SavedTokenizer) -> None:
        def done(listing: ChangeListing) -> None:
            self._changes = listing
            self.steps.show_data(change_table(listing), "Only its ids changed.")

        self.steps.title.setText("Changes")
        self.steps.show_data(Table(), "Loading…")
        self._listing.replace(Task(lambda _: ChangeListing.of(run), done, kernels=False))

    def _select_parent(self) -> None:
        for summary in self.session.state.contents.tokenizers:
            if summary.name == self._parent_name:
                self.session.state.select_run(summary)
                return

    def _show_viewed(self) -> None:
        run, viewed = self.session.state.run, self.session.state.viewed
        if self.session.state.training or not (run and viewed):
            return
        cut = viewed is not run
        text = figures.summary_line(
            kind_of(viewed), viewed.settings, viewed.history, viewed.entries
        )
        self.about.setText(text if cut or run.seconds < 0.1 else f"{text} · {run.seconds:,.1f} s")
        self.keep.setEnabled(cut)
        self.watched.follow(lambda _: viewed.tokenizer)
        self.upper_plot.mark(len(viewed.history.steps) if cut else None)
        for plot in (self.lower_plot, self.language_plot):
            plot.mark(viewed.size if cut else None)
        self.languages.view()
        if cut:
            self.steps.scroll_to(len(viewed.history.steps) - 1)

    def _slid(self, size: int) -> None:
        self.size_box.setValue(size)
        self.session.cut_to(size)

    def _keep(self) -> None:
        state = self.session.state
        if state.viewed and state.summary:
            here = state.viewed.origin.made_here
            stem = name_stem(state.viewed.settings) if here else state.summary.name
            self.session.keep_viewed(state.free_run_name(stem, state.viewed.size))

    def _curve_clicked(self, _: int, at: int) -> None:
        if not self.session.state.training:
            self.slider.setValue(sorted(self.languages.curve)[at])

    def _merge_clicked(self, index: int) -> None:
        if self._shown and figures.by_merges(*self._shown[:2]):
            self.steps.select(index)

    def _size_clicked(self, index: int) -> None:
        if self._shown and figures.by_merges(*self._shown[:2]) and not self.session.state.training:
            self.slider.setValue(int(self._shown[1].sizes[index]))

    def _step_selected(self, row: int) -> None:
        if self._shown is None:
            return
        settings, history, tokenizer = self._shown
        token: int | str = row
        if self._changes:
            token = self._changes.tokens[row]
        elif figures.by_merges(settings, history):
            token = int(history.steps["result"][row])
        elif history.rounds:
            token = pruned_pieces(history)[row][1]
        if text := text_of_entry(tokenizer, token):
            self.session.inspect_requested.emit(text)
