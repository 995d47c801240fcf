"""The table that shows figures with their bars, tags and warnings."""

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from workbench.analysis.audit import UNREADABLE, Estimate
from workbench.core import WARNING_SIGN, FigureCell, Figures, Table
from workbench.gui.widgets.basics import tip
from workbench.gui.widgets.table import Index, TableView
from workbench.gui.work.session import Session
from workbench.render import RIGHT, Drawing, faded, font_for, series_colour, text_width, theme

_MOST_FITTED = 6  # columns


class FigureTable(TableView):
    """One cell is selected at a time."""

    cell_selected = Signal(int, int)  # a row of the data, and a column

    def __init__(self, session: Session, title: str) -> None:
        super().__init__(session.workers, session.jobs, title)
        self.view.setAccessibleName(title)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.setItemDelegate(_Painter(self))
        self.view.selectionModel().currentChanged.connect(self._cell_moved)
        self.arranged.connect(self._spread)
        self._wanted: tuple[int, int] | None = None

    def show_figures(self, data: Table, row: int, column: int) -> None:
        """With that cell selected, silently."""
        self._wanted = (row, column)
        self.show_data(data)

    def _cell_moved(self, current: QModelIndex) -> None:
        if current.isValid():
            place = (self.model.order.item(current.row()), current.column())
            if place != self._wanted:
                self._wanted = place
                self.cell_selected.emit(*place)

    def _spread(self) -> None:
        """The tokenizers' columns share the width, as long as their figures fit."""
        header, columns = self.view.horizontalHeader(), self.model.table.columns
        figures = {k: each for k, each in enumerate(columns) if isinstance(each, Figures)}
        barred = [each.series is not None for each in figures.values()]
        # Names often differ only at their ends.
        elide = Qt.TextElideMode
        header.setTextElideMode(elide.ElideMiddle if all(barred) else elide.ElideRight)
        if any(barred):
            for place in figures:
                if len(figures) <= _MOST_FITTED:
                    header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
                else:
                    header.resizeSection(place, self.fontMetrics().height() * 6)
        if self._wanted:
            for shown in np.flatnonzero(self.model.order == self._wanted[0]).tolist():
                self.view.setCurrentIndex(self.model.index(shown, self._wanted[1]))
        self.view.horizontalScrollBar().setValue(0)  # or the rows' names might be out of view


class _Painter(QStyledItemDelegate):
    def __init__(self, table: FigureTable) -> None:
        super().__init__(table)
        self._model = table.model

    def _at(self, index: Index) -> tuple[Figures, int] | None:
        column = self._model.table.columns[index.column()] if index.isValid() else None
        return (
            (column, self._model.order.item(index.row())) if isinstance(column, Figures) else None
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (found := self._at(index)):
            super().paint(painter, option, index)
            return
        (column, row), colours, drawing = found, theme(), Drawing()
        cell, area = column.cells[row], QRectF(option.rect).adjusted(2, 2, -1, -2)
        if column.series is not None and cell.value and column.longest:
            length = max(1.0, area.width() * min(1.0, abs(cell.value) / column.longest))
            bar = area.adjusted(area.width() - length, 0, 0, 0)
            drawing.box(
                bar, faded(series_colour(column.series), 0.1 if cell.warnings else 0.32), radius=3
            )
        if option.state & QStyle.StateFlag.State_Selected:
            drawing.box(area.adjusted(-0.5, -0.5, 0.5, 0.5), "transparent", colours.accent)
        font, small, inner = font_for(), font_for(scale=0.78), area.adjusted(5, 0, -6, 0)
        text = cell.figure if isinstance(cell, Estimate) else cell.text
        if cell.warnings and text != UNREADABLE:
            text = f"{WARNING_SIGN} {text}"
        before = inner.adjusted(0, 0, -text_width(text, font) - 4, 0)
        fitting = (each for each in _remarks(cell) if text_width(each, small) < before.width())
        drawing.text(before, next(fitting, ""), small, colours.muted, RIGHT)
        ink = colours.warning if cell.warnings else colours.text
        drawing.text(inner, text, font, ink, RIGHT)
        painter.save()
        drawing.paint(painter)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if event.type() != QEvent.Type.ToolTip or not (found := self._at(index)):
            return super().helpEvent(event, view, option, index)
        cell = found[0].cells[found[1]]
        QToolTip.showText(event.globalPos(), tip("\n".join([cell.about, *cell.warnings])), view)
        return True


def _remarks(cell: FigureCell) -> list[str]:
    """What may stand before a figure, the fullest first."""
    if not (isinstance(cell, Estimate) and (bounds := cell.bounds)):
        return [cell.tag]
    intervals = [f"[{bounds.text()}]", f"±{(bounds.high - bounds.low) / 2:.2f}"]
    return [*(f"{cell.tag} {each}".strip() for each in intervals), cell.tag]
