"""The table that shows figures with their bars, tags and warnings."""

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QRectF, Signal
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from workbench.core import Figures, Table
from workbench.gui.widgets.basics import tip
from workbench.gui.widgets.table import Index, TableView
from workbench.gui.work.session import Session
from workbench.render import RIGHT, Drawing, faded, font_for, series_colour, text_width, theme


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
        """Columns with bars share the width, as long as their figures and tags fit."""
        header, columns = self.view.horizontalHeader(), self.model.table.columns
        barred = [
            k
            for k, each in enumerate(columns)
            if isinstance(each, Figures) and each.series is not None
        ]
        stretches = 0 < len(barred) <= 5
        for place in barred:
            if stretches:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            else:
                header.resizeSection(
                    place, max(header.sectionSize(place), self.fontMetrics().height() * 7)
                )
        if self._wanted:
            for shown in np.flatnonzero(self.model.order == self._wanted[0]).tolist():
                self.view.setCurrentIndex(self.model.index(shown, self._wanted[1]))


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
        before = inner.adjusted(0, 0, -text_width(column.text(row), font) - 6, 0)
        if text_width(cell.tag, small) < before.width():
            drawing.text(before, cell.tag, small, colours.muted, RIGHT)
        ink = colours.warning if cell.warnings else colours.text
        drawing.text(inner, column.text(row), font, ink, RIGHT)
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
