"""The words that a tokenizer cuts worst, beside the merges or entries that are to blame."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.analysis.morphology import Attempt, Culprit, ScoreLine, cut_everywhere
from workbench.core import Flags, Table
from workbench.corpus import cut_at
from workbench.gui.widgets.basics import ShortLabel, button, column, row, split
from workbench.gui.widgets.table import Index, TableView
from workbench.gui.work.session import Session
from workbench.render import draw_aligned

_DRAWN_IN_THE_FIRST = (1, 2)  # columns
_PADDING = 4


class _Aligned(QStyledItemDelegate):
    def __init__(self, table: TableView) -> None:
        super().__init__(table)
        self._table = table
        self.attempts: Sequence[Attempt] = ()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, area = self._table.view, option.rect
        view.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, view)
        painter.save()
        painter.setClipRect(area)
        painter.translate(area.left() + _PADDING + 3, area.top() + _PADDING + 1)
        draw_aligned(self.attempts[self._table.model.order.item(index.row())]).paint(painter)
        painter.restore()


class Errors(QWidget):
    removal_wanted = Signal(int, int)  # a run's id, and its entry's

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._line: ScoreLine | None = None
        self._culprit: Culprit | None = None
        self.words = TableView(session.workers, session.jobs, "Worst words")
        self.blame = TableView(session.workers, session.jobs, "Most to blame")
        self._aligned, self._hint = _Aligned(self.words), ShortLabel("muted")
        self.words.view.setItemDelegateForColumn(0, self._aligned)
        height = draw_aligned(cut_everywhere(cut_at("a", ()))).height + 2 * _PADDING
        self.words.view.verticalHeader().setDefaultSectionSize(round(height))
        self.everything = button("All words", self._show_all, "quiet")
        about = "Preview the tokenizer without it, in Mend."
        self.remove = button("Try without it…", self._ask_to_remove, "quiet", about)
        footer = row(self._hint, self.everything, None, self.remove, gap=0)
        self._hint.setMinimumHeight(self.remove.sizeHint().height())
        self._hint.setText("Select one to see its words.")
        self.blame.body.addLayout(footer)
        self.setLayout(column(split((self.words, 3), (self.blame, 2))))
        self.words.arranged.connect(self._hide_columns)
        self.words.row_selected.connect(self._inspect)
        self.blame.row_selected.connect(self._narrow)
        self._offer(None)

    def show_line(self, line: ScoreLine | None) -> None:
        before, self._line = self._line, line
        sheet = line.sheet if line else None
        self.words.title.setText(f"Worst words of {line.name}" if line and sheet else "Worst words")
        if line and before and (sheet, line.unguided) == (before.sheet, before.unguided):
            return
        self._aligned.attempts = sheet.found.worst if sheet else ()
        self._offer(None)
        if sheet is None:
            self.words.show_data(Table(), "Select a tokenizer's scores above.")
            self.blame.show_data(Table())
            return
        scored = sheet.found.scores.rows > sheet.found.scores.left_out
        nothing = "It cuts every word as the gold does." if scored else "No row can be compared."
        self.words.show_data(sheet.words, nothing, self._allowed())
        self._hide_columns()
        self.blame.show_data(sheet.blame, "It misses no boundary.")

    def _allowed(self) -> Flags | None:
        line, attempts = self._line, self._aligned.attempts
        guided = line.sheet.found.guided if line and line.sheet and line.unguided else None
        if not (guided or self._culprit):
            return None
        allowed = np.ones(len(attempts), np.bool_)
        if self._culprit:
            own = {attempt.analysis for attempt in self._culprit.words}
            allowed &= np.array([attempt.analysis in own for attempt in attempts], np.bool_)
        if guided:
            allowed &= np.array([a.analysis.word not in guided.words for a in attempts], np.bool_)
        return allowed

    def _offer(self, culprit: Culprit | None) -> None:
        self._culprit = culprit
        sheet = self._line.sheet if self._line else None
        self._hint.setVisible(culprit is None and bool(sheet and sheet.found.blame))
        for each in (self.everything, self.remove):
            each.setVisible(culprit is not None)

    def _hide_columns(self) -> None:
        for place in _DRAWN_IN_THE_FIRST:
            self.words.view.hideColumn(place)

    def _inspect(self, at: int) -> None:
        self._session.inspect_requested.emit(self._aligned.attempts[at].analysis.word)

    def _narrow(self, at: int) -> None:
        if self._line and self._line.sheet:
            culprit = self._line.sheet.found.blame[at]
            self._offer(culprit)
            self.words.arrange(allowed=self._allowed())
            self._session.inspect_requested.emit(culprit.words[0].analysis.word)

    def _show_all(self) -> None:
        self.words.view.setFocus()
        self.blame.view.selectionModel().clear()
        self._offer(None)
        self.words.arrange(allowed=self._allowed())

    def _ask_to_remove(self) -> None:
        if self._line and self._culprit:
            self.removal_wanted.emit(self._line.run_id, self._culprit.id)
