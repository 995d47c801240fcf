"""Cuts against gold morphology: the scores, and the words and merges behind them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from workbench.analysis.morphology import FIGURES, ScoreLine, scores_table, verdict
from workbench.core import Status, Table, counted
from workbench.corpus import unpacked_name
from workbench.editing import EditRequest
from workbench.gui.views.base import View
from workbench.gui.views.morphology.errors import Errors
from workbench.gui.views.morphology.gold_sets import GoldBar
from workbench.gui.views.morphology.scoring import Scoring
from workbench.gui.widgets.basics import (
    Empty,
    ShortLabel,
    button,
    column,
    dropped_paths,
    holder,
    label,
    row,
    subviews,
)
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.work.session import Session
from workbench.render import Series

_GOLD_SUFFIXES = (".tsv", ".csv", ".xlsx", ".conllu", ".gold")
_MOST_LINES = 6  # without scrolling
_GROUPS = [f"{kind} {share}" for kind in ("Boundary", "Morpheme") for share in ("P", "R", "F1")]


class MorphologyPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lines: list[ScoreLine] = []
        self._wanted: tuple[int | None, bool] | None = None  # the line that the user chose
        self.scoring, self.bar = Scoring(session, self), GoldBar(session)
        self.empty = Empty(
            "No gold morphology yet",
            "Add a list of words with their morphemes, to see how well a tokenizer's cuts follow "
            "them: a SIGMORPHON file, a table of two columns, or CoNLL-U. Or make your own, "
            "word by word.",
            button("Add a gold set…", self.bar.choose_file, "primary"),
            button("Annotate words", lambda: session.page_requested.emit("Annotate")),
        )
        self.status, self.about = ShortLabel("muted", right=True), ShortLabel("muted")
        self.stop = button("Stop", self.scoring.queue.stop, "quiet")
        self.again = button("Go on", self.scoring.go_on, "quiet")
        self.scores, self.warnings = self.table("Scores"), label(role="warning", wrap=True)
        self.scores.body.addWidget(self.warnings)
        self.scores.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.chart, self.errors, self.rows = SeriesPlot(), Errors(session), self.table("Gold rows")
        self.chart.name("Precision (P), recall (R) and F1", "", "Score (%)")
        self.details = subviews(
            (self.chart, "Chart"), (self.errors, "Worst words"), (self.rows, "Gold rows")
        )
        top = row(self.bar, self.status, self.stop, self.again, grow=self.status)
        self.verdict = label(wrap=True)
        about = "Preview it without the merges or entries that mostly cross a boundary, in Mend."
        self.knock_out = button("Fit to gold…", self._knock_out, about=about)
        answer = row(self.verdict, self.knock_out, grow=self.verdict)
        parts = (top, answer, self.about, self.scores, self.details)
        self.addWidget(self.empty)
        self.addWidget(holder(column(*parts, grow=self.details, gap=6)))
        self.setAcceptDrops(True)
        self._connect()

    def _connect(self) -> None:
        session = self.session
        session.project_changed.connect(self.scoring.forget)
        session.gold_changed.connect(self._gold_changed)
        for signal in (session.project_changed, session.compared_changed, session.corpus_changed):
            signal.connect(self.invalidate)
        self.bar.chooser.changed.connect(self.invalidate)
        self.scoring.changed.connect(self._show)
        self.scoring.queue.reported.connect(self._report)
        self.scores.arranged.connect(self._fit_scores)
        self.scores.row_selected.connect(self._choose)
        self.scores.view.clicked.connect(lambda _: self._open())
        self.scores.view.activated.connect(lambda _: self._open())
        self.chart.series_clicked.connect(self._bar_clicked)
        self.rows.row_selected.connect(self._inspect)
        self.errors.removal_wanted.connect(self._try_without)

    def refresh(self) -> None:
        self.setCurrentIndex(self.bar.chooser.chosen is not None)
        state = self.session.state
        self.scoring.ask(self.bar.chooser.chosen, state.compared(), state.corpus)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """One table or treebank is gold here. Anything else is left to the window."""
        paths = dropped_paths(event)
        if len(paths) == 1 and unpacked_name(paths[0]).suffix.lower() in _GOLD_SUFFIXES:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = dropped_paths(event)[0]
        event.acceptProposedAction()
        self.session.workers.post(lambda: self.bar.take(path))

    def _gold_changed(self) -> None:
        """Only the user's own sets change in place. Other scores stay while words are corrected."""
        if (chosen := self.bar.chooser.chosen) and not chosen.source:
            self.scoring.forget()
            self.invalidate()

    def _show(self) -> None:
        scoring, standard = self.scoring, self.scoring.standard
        rows = counted(len(standard.analyses), "row") if standard else ""
        self.status.setText(f"{scoring.doing}…" if scoring.doing else scoring.halted or rows)
        self.stop.setVisible(bool(scoring.doing))
        self.again.setVisible(bool(scoring.halted))
        notes = list(standard.warnings) if standard else []
        if not self.session.state.contents.tokenizers:
            notes.append("Train or import a tokenizer to score it against these words.")
        self.about.setText(" ".join(notes))
        self.about.setVisible(bool(notes))
        if self.rows.data is not scoring.rows:
            self.rows.show_data(scoring.rows)
        self.lines = scoring.lines
        self.scores.show_data(scores_table(self.lines) if self.lines else Table())
        self._explain(self._line)
        series = [Series(x.name, x.figures, doubtful=[x.flattered] * 6) for x in self.lines]
        self.chart.show_bars(_GROUPS, series, self._describe)

    def _report(self, status: Status) -> None:
        if self.scoring.doing:
            done = "" if status.fraction is None else f" {status.fraction:.0%}"
            self.status.setText(f"{self.scoring.doing} · {status.phase}{done}")

    def _describe(self, series: int, figure: int) -> str:
        line = self.lines[series]
        return f"{line.name}: {list(FIGURES)[figure]} {line.figures[figure]:.1f}"

    @property
    def _line(self) -> ScoreLine | None:
        """The one that the user chose, or else the selected tokenizer's."""
        summary = self.session.state.summary
        by_key = {(line.run_id, line.unguided): line for line in self.lines}
        own = [(summary.id, True), (summary.id, False)] if summary else []
        keys = (self._wanted, *own, *by_key)
        return next((by_key[key] for key in keys if key in by_key), None)

    def _fit_scores(self) -> None:
        view, header = self.scores.view, self.scores.view.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideNone)  # its titles have two lines
        for place, title in enumerate([each.title for each in self.scores.data.columns[1:]], 1):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            widest = max(map(view.fontMetrics().horizontalAdvance, title.split("\n")))
            header.resizeSection(place, widest + 16)
        rows = (
            min(max(len(self.lines), 2), _MOST_LINES) * view.verticalHeader().defaultSectionSize()
        )
        view.setMinimumHeight(
            header.sizeHint().height() + 2 * view.verticalHeader().defaultSectionSize()
        )
        view.setMaximumHeight(header.sizeHint().height() + rows + 2)
        if line := self._line:
            wanted = self._wanted
            self.scores.select(self.lines.index(line))
            self._wanted = wanted

    def _choose(self, at: int) -> None:
        line = self.lines[at]
        self._wanted = (line.run_id, line.unguided)
        self._explain(line)

    def _explain(self, line: ScoreLine | None) -> None:
        warnings = line.warnings if line else []
        self.warnings.setText(f"⚠ {line.name}: {' '.join(warnings)}" if line and warnings else "")
        self.warnings.setVisible(bool(warnings))
        self.errors.show_line(line)
        standard, corpus = self.scoring.standard, self.scoring.corpus
        said = verdict(line, standard, corpus.name if corpus else "") if line and standard else ""
        self.verdict.setText(said)
        self.knock_out.setEnabled(bool(line and line.sheet and line.sheet.found.blame))

    def _open(self) -> None:
        line = self._line
        self.details.setCurrentWidget(self.errors if line and line.sheet else self.rows)

    def _bar_clicked(self, series: int, _: int) -> None:
        self._choose(series)
        self.scores.select(series)
        self._open()

    def _inspect(self, at: int) -> None:
        if self.scoring.standard:
            self.session.inspect_requested.emit(self.scoring.standard.analyses[at].word)

    def _try_without(self, run_id: int, token_id: int) -> None:
        self._select(run_id)
        self.session.removal_requested.emit([token_id])

    def _knock_out(self) -> None:
        if (line := self._line) and (gold := self.bar.chooser.chosen):
            self._select(line.run_id)
            self.session.edit_requested.emit(EditRequest(knock_out_against=(gold.name,)))

    def _select(self, run_id: int | None) -> None:
        state = self.session.state
        state.select_run(next(each for each in state.contents.tokenizers if each.id == run_id))
