"""The Health page: a vocabulary's classes of entries, and its scripts against a corpus's."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout

from workbench.analysis.health import CLASSES, Health, Members, ScriptShare, check_health
from workbench.analysis.inspection import PARTIAL
from workbench.core import Table, counted, percent
from workbench.gui.views.base import View
from workbench.gui.views.vocabulary.filters import SCRIPT_PREFIX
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
    tip,
)
from workbench.gui.widgets.figure import Figure
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.project import fetch_weights
from workbench.render import Series, draw_entry_line
from workbench.tokenizer import Tokenizer
from workbench.training import published_name, weights_at_hand

_CHARTED = 4
_SHORT_NAMES = {"Punctuation": "Punct.", PARTIAL: "Partial"}


class ClassRow:
    """One class: its count, its name to click, some of its entries, and what it means."""

    def __init__(self, session: Session, key: str) -> None:
        self._kind = CLASSES[key]
        request = partial(session.class_requested.emit, key)
        self.open = button(self._kind.title, request, "quiet", "List them under Vocabulary.")
        self.count, self.share = label(bold=True), label(role="muted", scale=0.92)
        self.meaning, self.examples = ShortLabel("muted"), Figure()
        self.meaning.setFont(self.share.font())
        self.examples.setAccessibleName(f"Examples: {self._kind.title}")
        self.examples.clicked.connect(session.entry_requested.emit)

    def add_to(self, grid: QGridLayout, top: int) -> None:
        grid.addWidget(self.count, top, 0, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.share, top + 1, 0, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.open, top, 1, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self.examples, top, 2)
        indented = row(self.meaning)
        indented.setContentsMargins(10, 0, 0, 0)  # as far as the button's text
        grid.addLayout(indented, top + 1, 1, 1, 2)

    def wait(self) -> None:
        self.count.setText("…")
        self.share.clear()
        self.meaning.setText(self._kind.meaning)
        self.open.setEnabled(False)
        self.examples.show_drawing(None)

    def show(self, tokenizer: Tokenizer, found: Members) -> None:
        count = found.count
        self.count.setText("–" if count is None else f"{count:,}")
        self.share.setText(percent(count / len(found.flags)) if count else "")
        self.share.setToolTip(tip("Of all entries."))
        self.meaning.setText(found.why_unknown or found.meaning)
        self.open.setEnabled(bool(count))
        self.examples.show_drawing(partial(draw_entry_line, tokenizer, found.examples))


class HealthPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._queue, self._shares = self.queue(), list[ScriptShare]()
        self.classes, self.status = Panel(), ShortLabel("muted", right=True)
        self.rows = {key: ClassRow(session, key) for key in CLASSES}
        self.scripts, self.chart = self.table("Scripts"), SeriesPlot()
        about = "They show which entries may be under-trained, and can take gigabytes."
        self.download = button("Download the Weights", self._download, "quiet", about)
        self._lay_out()
        self._queue.reported.connect(lambda status: self.status.setText(f"{status}…"))
        self.scripts.view.clicked.connect(self._open_current_script)
        self.scripts.view.activated.connect(self._open_current_script)
        self.chart.series_clicked.connect(lambda _, place: self._open_script(place))
        session.view_changed.connect(self.invalidate)
        session.corpus_changed.connect(self.invalidate)

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("000,000") + 4)
        for number, each in enumerate(self.rows.values()):
            each.add_to(grid, 3 * number)
            grid.setRowMinimumHeight(3 * number, round(self.fontMetrics().height() * 1.4))
            grid.setRowMinimumHeight(3 * number + 2, 3 if number + 1 < len(self.rows) else 0)
        self.classes.header.addWidget(self.status, 1)
        self.classes.body.addLayout(grid)
        self.classes.header.addWidget(self.download)
        lower = split((self.scripts, 11), (self.chart, 9))
        lower.setMinimumHeight(self.fontMetrics().height() * 9)
        advice = "Train or import a tokenizer, and its entries are checked here."
        self.addWidget(Empty("No vocabulary yet", advice))
        self.addWidget(scrolling(holder(column(self.classes, lower, grow=lower))))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._queue.busy and not self.isVisible():
            self._queue.drop()
            self.invalidate()

    def refresh(self) -> None:
        run = self.session.state.viewed
        summary = self.session.state.summary
        corpus = self.session.state.corpus
        self._queue.drop()
        self.setCurrentIndex(summary is not None)
        self.classes.title.setText(summary.name if summary else "")
        self.status.setText("Checking…")
        self.download.setVisible(
            bool(run and published_name(run.origin)[0] and not weights_at_hand(run.origin))
        )
        for each in self.rows.values():
            each.wait()
        self.scripts.show_data(Table())
        self.chart.clear()
        if run:
            given = (run, [corpus] if corpus else [])
            show = partial(self._show, run.tokenizer)
            self._queue.add(Task(lambda progress: check_health(*given, progress), show))

    def _download(self) -> None:
        if run := self.session.state.viewed:
            work = partial(fetch_weights, run.origin)
            self.session.work_requested.emit()
            self.session.jobs.add(
                Task(work, lambda _: self.invalidate(), title="Weights", kernels=False)
            )

    def _show(self, tokenizer: Tokenizer, health: Health) -> None:
        size = counted(health.size, "entry", "entries")
        self.status.setText(
            f"{size}, against “{health.corpora[0]}”, the corpus selected in the sidebar"
            if health.corpora
            else f"{size}. Add a corpus to see which are used."
        )
        for key, each in self.rows.items():
            each.show(tokenizer, health.classes[key])
        self._shares = health.scripts
        self.scripts.show_data(health.tables()[0])
        self._draw(health.scripts[:_CHARTED], bool(health.corpora))

    def _draw(self, shares: Sequence[ScriptShare], measured: bool) -> None:
        def describe(series: int, place: int) -> str:
            share = shares[place]
            if series:
                return f"{share.script}: {percent(share.character_share or 0)} of the characters"
            return f"{share.script}: {percent(share.entry_share)} of the entries"

        series = [
            Series("Vocabulary", np.array([100 * s.entry_share for s in shares])),
            Series("Corpus", 100 * np.array([s.character_share for s in shares], np.float64)),
        ]
        self.chart.name("Share by script, in per cent", "", "")
        names = [_SHORT_NAMES.get(s.script, s.script) for s in shares]
        self.chart.show_bars(names, series[: 1 + measured], describe)

    def _open_current_script(self) -> None:
        self._open_script(self.scripts.model.order.item(self.scripts.view.currentIndex().row()))

    def _open_script(self, place: int) -> None:
        if self._shares[place].entries:
            self.session.class_requested.emit(SCRIPT_PREFIX + self._shares[place].script)
