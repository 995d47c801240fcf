"""The one table: it sorts, filters, copies and saves as CSV, with millions of rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from workbench.core import (
    Arrangement,
    Flags,
    Ints,
    Numbers,
    Progress,
    Table,
    Words,
    contained,
)
from workbench.gui.widgets.basics import (
    Panel,
    ask_save_path,
    field,
    label,
    menu_button,
    set_role,
    tip,
)
from workbench.gui.widgets.saving import announcer, suggested_path
from workbench.gui.widgets.table_copies import (
    STYLE_NAMES,
    Copy,
    put_on_clipboard,
    raw_copy,
    save_csv,
    styled_copy,
)
from workbench.gui.work.tasks import Task, TaskQueue, Workers

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_NUMBER = _Align.AlignRight | _Align.AlignVCenter
_TEXT = _Align.AlignLeft | _Align.AlignAbsolute | _Align.AlignVCenter
_DISPLAY, _ALIGNMENT, _TIP = map(
    int, (_Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole)
)
_MEASURED_ROWS = 20


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.order = Table(), np.empty(0, np.int64)

    def show(self, table: Table, order: Ints) -> None:
        self.beginResetModel()
        self.table, self.order = table, order
        self.endResetModel()

    def extend(self, table: Table) -> None:
        self.beginInsertRows(_ROOT, len(self.order), table.rows - 1)
        self.table, self.order = table, np.arange(table.rows)
        self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _TIP):
            return None
        column, row = self.table.columns[index.column()], self.order.item(index.row())
        if role == _DISPLAY:
            return column.text(row)
        if role == _ALIGNMENT:
            return _NUMBER if isinstance(column, Numbers) else _TEXT
        return (
            tip(column.tip(column.code(row))) if isinstance(column, Words) and column.tip else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == _ALIGNMENT:
            return _NUMBER if isinstance(column, Numbers) else _TEXT
        if role == _DISPLAY:
            return contained(column.title)
        return tip(column.about) if role == _TIP else None


class _View(QTableView):
    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row on the window's thread. The filter does this job."""


class TableView(Panel):
    row_selected = Signal(int)  # a row of the data, whatever the order on screen
    arranged = Signal()
    selection_changed = Signal()

    def __init__(
        self, workers: Workers, jobs: TaskQueue, title: str, placeholder: str = "Filter"
    ) -> None:
        super().__init__(title)
        self.data, self._how = Table(), Arrangement()
        self._queue, self._jobs = TaskQueue(workers, self), jobs
        self._copying = TaskQueue(workers, self)
        self._at_end = True  # as last scrolled, for a view that shrinks leaves the end by itself
        self._nothing = self._sorted_by = ""
        self.model, self.view = TableModel(), _View()
        self.filter, self.notice = field(placeholder), label(role="muted", wrap=True)
        self.filter.setMaximumWidth(150)
        self.filter.setMinimumWidth(60)
        self.filter.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.filter.textChanged.connect(lambda text: self.arrange(query=text))
        self.view.setAccessibleName(title)
        self._set_up_view()
        self.header.addStretch(1)
        self.header.addWidget(self.filter, 3)
        self.header.addWidget(menu_button(self.view.actions()))
        self.body.addWidget(self.notice)
        self.body.addWidget(self.view, 1)
        self.say("")

    def _set_up_view(self) -> None:
        view, header = self.view, self.view.horizontalHeader()
        view.setModel(self.model)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setAlternatingRowColors(True)
        view.setTabKeyNavigation(False)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setMinimumHeight(60)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(round(view.fontMetrics().height() * 1.36))
        # With the view's own selection, the header walks every selected row on each repaint.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        header.setMinimumSectionSize(30)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        view.selectionModel().currentRowChanged.connect(self._moved)
        view.selectionModel().selectionChanged.connect(self.selection_changed)
        view.verticalScrollBar().valueChanged.connect(self._scrolled)
        copy, save = QAction("Copy", view), QAction("Save as CSV…", view)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        save.triggered.connect(self.save)
        view.addActions([copy, save])
        for style, name in STYLE_NAMES.items():
            view.addAction(name).triggered.connect(lambda _=False, style=style: self.copy_as(style))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_data(self, data: Table, nothing: str = "", allowed: Flags | None = None) -> None:
        """`nothing` is said if there are no rows."""
        self.data, self._nothing = data, nothing
        self.view.setAccessibleName(self.title.text() or self.view.accessibleName())
        titles, header = [column.title for column in data.columns], self.view.horizontalHeader()
        if titles and self._how.sort_column >= 0:  # the order goes with a column, not its place
            place = titles.index(self._sorted_by) if self._sorted_by in titles else -1
            self._how = replace(self._how, sort_column=place, allowed=allowed)
            header.setSortIndicator(place, header.sortIndicatorOrder())
        self.arrange(allowed=allowed)

    def grow(self, data: Table) -> None:
        """Show data that begins with the present rows, following its end unless scrolled away."""
        following = self._at_end or not self.data.rows
        if self._how.natural and 0 < len(self.model.order) == self.data.rows < data.rows:
            self.data = data
            self.model.extend(data)
            self._size_columns()
        elif data.rows != self.data.rows or not data.rows:
            self.show_data(data)
        if following and self._how.natural:
            self.view.scrollToBottom()
            self._at_end = True

    def revise(self, data: Table, allowed: Flags | None, select: int | None = None) -> None:
        """Show new values in the same rows and columns, without losing the reader's place."""
        how = self._how = replace(self._how, allowed=allowed)
        self.data = self.model.table = data
        self.view.viewport().update()

        def done(order: Ints) -> None:
            if not np.array_equal(order, self.model.order):
                self._show_in_place(order)
            if select is not None:
                self.select(select)

        self._queue.replace(Task(lambda _: data.arranged(how), done, self._failed, kernels=False))

    def arrange(self, **changes: Any) -> None:
        how = self._how = replace(self._how, **changes)
        data = self.data
        if how.natural or not data.rows:
            self._queue.drop()
            self._show(np.arange(data.rows))
            return
        if self.model.table is not data:
            self.model.show(data, np.empty(0, np.int64))
        self._queue.replace(
            Task(lambda _: data.arranged(how), self._show, self._failed, kernels=False)
        )

    def select(self, row: int) -> None:
        for shown in np.flatnonzero(self.model.order == row).tolist():
            self._move_to(shown)
            self.view.scrollTo(self.model.index(shown, 0), QTableView.ScrollHint.PositionAtCenter)

    def select_next(self) -> None:
        following = self.model.index(self.view.currentIndex().row() + 1, 0)
        if following.isValid():
            self._move_to(following.row())

    def selected_rows(self) -> Ints:
        """Rows of the data, in the order on the screen."""
        selection = self.view.selectionModel().selection()
        ranges = sorted(
            (r.top(), r.bottom() + 1) for r in map(selection.at, range(selection.size()))
        )
        order = self.model.order
        return np.concatenate([order[:0], *(order[top:end] for top, end in ranges)])

    def scroll_to(self, row: int) -> None:
        for shown in np.flatnonzero(self.model.order == row).tolist():
            self.view.scrollTo(self.model.index(shown, 0), QTableView.ScrollHint.PositionAtBottom)

    def say(self, text: str, role: str = "muted") -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        set_role(self.notice, role)

    def copy(self) -> None:
        """The selected rows, or all if none is."""
        selected = self.selected_rows()
        self._copy(
            partial(raw_copy, self.model.table, selected if len(selected) else self.model.order)
        )

    def copy_as(self, style: str) -> None:
        """The whole table, unless several rows are selected: one is nearly always."""
        selected, data, title = self.selected_rows(), self.model.table, self.title.text()
        rows = selected if len(selected) > 1 else self.model.order
        if data.columns:
            self._copy(lambda _: styled_copy(data, rows, title, style))

    def _copy(self, work: Callable[[Progress], Copy]) -> None:
        # In the status bar if that is free, but never behind a training run.
        (self._copying if self._jobs.busy else self._jobs).add(
            Task(work, put_on_clipboard, title="Copying", kernels=False)
        )

    def save(self) -> None:
        suggestion = suggested_path(self, self.title.text() or "Table", ".csv")
        if path := ask_save_path(self, "Save the table", suggestion, {".csv": "CSV"}):
            work = partial(save_csv, self.model.table, self.model.order, path)
            self._jobs.add(Task(work, announcer(self), title=path.name, kernels=False))

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.view.horizontalHeader().setSortIndicatorShown(column >= 0)
        self._sorted_by = self.data.columns[column].title if column >= 0 else ""
        self.arrange(sort_column=column, descending=order == Qt.SortOrder.DescendingOrder)

    def _show(self, order: Ints) -> None:
        self.model.show(self.data, order)
        self._size_columns()
        self.view.scrollToTop()
        self.say("" if len(order) else "Nothing matches." if self.data.rows else self._nothing)
        self.selection_changed.emit()
        self.arranged.emit()

    def _show_in_place(self, order: Ints) -> None:
        """The current row stays so; if it is gone, the row that takes its place does."""
        at, scrolled = self.view.currentIndex().row(), self.view.verticalScrollBar().value()
        still = np.flatnonzero(order == self.model.order[at]).tolist() if at >= 0 else []
        with QSignalBlocker(self):
            self._show(order)
            self.view.verticalScrollBar().setValue(scrolled)
            if still:
                self._move_to(still[0])
        if at >= 0 and len(order) and not still:
            self._move_to(min(at, len(order) - 1))
        self.selection_changed.emit()
        self.arranged.emit()

    def _move_to(self, shown: int) -> None:
        flag = QItemSelectionModel.SelectionFlag  # `selectRow` would heed the keys that are held
        index = self.model.index(shown, 0)
        self.view.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)

    def _failed(self, error: Exception) -> None:
        self.say(str(error), "warning")

    def _scrolled(self, value: int) -> None:
        self._at_end = value == self.view.verticalScrollBar().maximum()

    def _moved(self, current: QModelIndex) -> None:
        if current.isValid():
            self.row_selected.emit(self.model.order.item(current.row()))

    def _size_columns(self) -> None:
        header, metrics = self.view.horizontalHeader(), self.view.fontMetrics()
        for index, column in enumerate(self.model.table.columns):
            samples = [column.sample] if isinstance(column, Words) and column.sample else []
            if isinstance(column, Numbers):
                extremes = (
                    (column.values.argmin(), column.values.argmax()) if self.data.rows else ()
                )
                # Among fractions the extremes need not be the longest.
                rows = (*extremes, *range(min(self.data.rows, _MEASURED_ROWS)))
                samples = ["0", *(column.text(int(row)) for row in rows)]
            mode = QHeaderView.ResizeMode
            header.setSectionResizeMode(index, mode.Interactive if samples else mode.Stretch)
            if samples:
                widest = max(map(metrics.horizontalAdvance, [column.title, *samples]))
                header.resizeSection(index, widest + 17)
