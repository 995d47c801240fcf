"""What the pages of the Compare view share: an answer in a sentence, over a table with tabs."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QTabBar

from workbench.core import (
    Cancelled,
    Progress,
    Status,
    Table,
    is_right_to_left,
    isolated,
    without_flags,
)
from workbench.gui.views.base import View
from workbench.gui.views.compare.cuts import CutsDelegate
from workbench.gui.widgets.basics import (
    ShortLabel,
    button,
    column,
    holder,
    label,
    literal,
    row,
    tip,
)
from workbench.gui.widgets.table import TableView
from workbench.gui.widgets.working import ProgressMeter
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.training import TokenizerSummary

_SHORT_NAME = 12


def shortened(name: str) -> str:
    """For a tab or a button. Names often differ only in their ends."""
    half = _SHORT_NAME // 2
    short = name if len(name) <= _SHORT_NAME else f"{name[: half - 1]}…{name[-half:]}"
    return f"{isolated(short)}\u200e" if is_right_to_left(short) else short


class Answer(QFrame):
    """A sentence, the figures behind it, and what to know about them; or the work under way."""

    def __init__(self, stop: Callable[[], object], again: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.sentence = label(scale=1.08, bold=True, wrap=True)
        self.notes, self.warnings = label(role="muted", wrap=True), label(role="warning", wrap=True)
        for text in (self.sentence, self.notes, self.warnings):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setMinimumWidth(1)
        self.figures = [(label(scale=1.25, bold=True), ShortLabel("muted")) for _ in range(3)]
        self._tiles = [holder(column(*figure, gap=0)) for figure in self.figures]
        tiles = row(*self._tiles, gap=14)
        for place in range(len(self._tiles)):
            tiles.setStretch(place, 1)
        self.status, self._bar = ShortLabel("muted"), ProgressMeter()
        self.stop, self.again = button("Stop", stop, "quiet"), button("Try again", again, "quiet")
        self._work = holder(row(self._bar, self.stop, self.status, grow=self.status))
        self.heading = row(self.sentence, self.again, grow=self.sentence)
        layout = column(self.heading, tiles, self.notes, self.warnings, self._work, gap=5)
        layout.setContentsMargins(10, 8, 10, 8)
        self.setLayout(layout)
        self.say("")

    def say(
        self,
        sentence: str,
        figures: Sequence[tuple[str, str, str]] = (),
        notes: Sequence[str] = (),
        warnings: Sequence[str] = (),
    ) -> None:
        """A figure is its value, its name, and what it means."""
        texts = (sentence, " ".join(filter(None, notes)), "\n".join(warnings))
        for widget, text in zip((self.sentence, self.notes, self.warnings), texts, strict=True):
            widget.setText(text)
            widget.setVisible(bool(text))
        for place, tile in enumerate(self._tiles):
            tile.setVisible(place < len(figures))
        for (value, name), (*shown, meaning) in zip(self.figures, figures, strict=False):
            for widget, text in zip((value, name), shown, strict=True):
                widget.setText(text)
                widget.setToolTip(tip(meaning))
        self._work.hide()
        self.again.hide()

    def report(self, status: Status) -> None:
        self._work.show()
        self.status.setText(str(status))
        self._bar.show_fraction(status.fraction)


class Ticks:
    """Ticks tokenizers for the inspector, and unticks them again; never those of the user."""

    def __init__(self, session: Session) -> None:
        self._session, self._own = session, set[int]()
        session.project_changed.connect(self._own.clear)

    def keep_only(self, summaries: Sequence[TokenizerSummary | None]) -> None:
        session = self._session
        wanted = {s.id for s in summaries if s and s != session.state.summary}
        for run_id in self._own - wanted:
            session.state.tick(run_id, False)
        self._own &= wanted
        for run_id in sorted(wanted.difference(session.state.ticked)):
            self._own.add(run_id)
            session.state.tick(run_id, True)


class ComparePage(View):
    """It works out its answer while it can be seen, and starts again if it was left too early."""

    def __init__(self, session: Session, ticks: Ticks, title: str) -> None:
        super().__init__(session)
        self._ticks = ticks
        self._queue, self._unfinished = self.queue(), False
        self.answer = Answer(self._queue.stop, self.invalidate)
        self._queue.reported.connect(self.answer.report)
        self.rows, self.tabs = self.table(title), QTabBar(drawBase=False, expanding=False)
        self.about = ShortLabel("muted")
        self.tabs.setAccessibleName(title)
        self.tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.tabs.setUsesScrollButtons(False)
        _build(self.rows, self.tabs)

    def ask(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        def finished(result: Any) -> None:
            self._unfinished = False
            done(result)

        def failed(error: Exception) -> None:
            self._unfinished, stopped = False, isinstance(error, Cancelled)
            self.answer.say("Stopped." if stopped else without_flags(str(error)))
            self.answer.again.setVisible(stopped)

        self._unfinished = True
        self.answer.say(f"{title}…")
        self.answer.report(Status("Starting", None, "", None))
        self._queue.replace(Task(work, finished, failed))

    def forget(self) -> None:
        self._queue.drop()
        self._unfinished = False
        self.rows.show_data(Table())
        self.about.setText("")

    def name_tabs(self, titles: Sequence[str]) -> None:
        self.tabs.blockSignals(True)
        for place, title in enumerate(titles):
            if place == self.tabs.count():
                self.tabs.addTab("")
            self.tabs.setTabText(place, literal(title))
        self.tabs.blockSignals(False)

    def inspect(self, text: str, *summaries: TokenizerSummary | None) -> None:
        self._ticks.keep_only(summaries)
        self.session.inspect_requested.emit(text)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._unfinished and not event.spontaneous():
            self.forget()
            self.invalidate()


def _build(table: TableView, tabs: QTabBar) -> None:
    table.view.setAccessibleName(table.title.text())
    table.title.hide()
    table.header.insertWidget(0, tabs)
    table.filter.setMaximumWidth(110)
    table.view.setItemDelegate(CutsDelegate(table.view))
    rows = table.view.verticalHeader()
    rows.setDefaultSectionSize(rows.defaultSectionSize() + 3)
