"""Any number of rows of any height, which are fetched and drawn only as they come into view."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolButton, QToolTip

from workbench.gui.widgets.basics import menu_button, tip
from workbench.gui.widgets.saving import ask_and_save, copy_picture
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import Drawing, Spot, on_paper, stack

Fetch = Callable[[int, int], Sequence[Any]]  # on another thread: from the first row, so many
Draw = Callable[[Any, float], Iterator[Drawing]]  # a row for a width, in parts that are quick
_PAGE = 16  # rows fetched together
_TURN_SECONDS = 0.01
_STEP = 60  # pixels for a key, or a notch of the wheel
_MARGIN = 4
_MOST_SAVED_PARTS = 12  # of a row


@dataclass
class _Row:
    rest: Iterator[Drawing] | None  # None once it is complete
    parts: list[Drawing] = field(default_factory=list)
    height: float = 0.0


class DrawnRows(QAbstractScrollArea):
    """The scroll bar counts rows. Keys and the wheel move by pixels."""

    clicked = Signal(object)  # a spot's target
    moved = Signal(int)  # the first row in view

    def __init__(self, queue: TaskQueue, name: str) -> None:
        super().__init__()
        self._queue, self._count = queue, 0
        self._fetch: Fetch = lambda *_: ()
        self._draw: Draw = lambda *_: iter(())
        self._pages: dict[int, Sequence[Any]] = {}
        self._rows: dict[int, _Row] = {}
        self._asked: int | None = None  # the page that is being fetched
        self._top, self._offset = 0, 0.0  # the first row in view, and how much of it is above
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._work)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAutoFillBackground(False)
        copy, save = QAction("Copy as a picture", self), QAction("Save as PDF, SVG or PNG…", self)
        copy.triggered.connect(lambda: copy_picture(self.picture()))
        save.triggered.connect(lambda: ask_and_save(self, self.picture(), name))
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def busy(self) -> bool:
        return self._turn.isActive() or self._queue.busy

    def show_rows(self, count: int, fetch: Fetch, draw: Draw, top: int = 0) -> None:
        self._count, self._fetch, self._draw = count, fetch, draw
        self._queue.drop()
        self._pages, self._asked, self._offset = {}, None, 0.0
        self._top = max(0, min(top, count - 1))
        with QSignalBlocker(bar := self.verticalScrollBar()):
            bar.setRange(0, max(0, count - 1))
            bar.setValue(self._top)
        bar.setPageStep(max(1, min(8, count // 4)))
        self._redraw()

    def clear(self) -> None:
        self.show_rows(0, lambda *_: (), lambda *_: iter(()))

    def in_view(self) -> Drawing:
        """The parts that can be seen, where they stand."""
        whole, y, number = Drawing(), -self._offset, self._top
        while (row := self._rows.get(number)) and y < self.viewport().height():
            for part in row.parts:
                if -part.height < y < self.viewport().height():
                    whole.include(part, _MARGIN, y)
                y += part.height
            if row.rest:
                break
            number += 1
        return whole

    def picture(self) -> Drawing:
        """The rows in view, whole, in the colours for paper."""
        parts, y, number = list[Drawing](), -self._offset, self._top
        with on_paper():
            while (row := self._rows.get(number)) and y < self.viewport().height():
                parts += islice(self._parts_of(number), _MOST_SAVED_PARTS)
                y, number = y + row.height, number + 1
        return stack(parts, 0)

    def menu(self) -> QToolButton:
        """Its context menu as a button, for a heading."""
        return menu_button(self.actions(), name="Copy or save the picture")

    def scroll_by(self, pixels: float) -> None:
        if pixels > 0 and (room := self._height_to_end()) is not None:
            pixels = min(pixels, max(0.0, room - self.viewport().height()))
        self._offset += pixels
        self._turn.start()

    def _height_to_end(self) -> float | None:
        """From the top of the view, if all that is left has been drawn."""
        height = -self._offset
        for number in range(self._top, self._count):
            if not (row := self._rows.get(number)) or row.rest:
                return None
            height += row.height
        return height

    def _work(self) -> None:
        """Draw a little in each turn of the event loop, until the view is full."""
        if not self.isVisible():
            return
        deadline = time.monotonic() + _TURN_SECONDS
        while (wanted := self._wanted()) is not None:
            if wanted // _PAGE not in self._pages:
                self._ask(wanted // _PAGE)
                break
            if time.monotonic() > deadline:
                self._turn.start()
                break
            self._draw_part(wanted)
        self._forget_distant()
        with QSignalBlocker(bar := self.verticalScrollBar()):
            bar.setValue(self._top)
        for action in self.actions():
            action.setEnabled(self._top in self._rows)
        self.moved.emit(self._top)
        self.viewport().update()

    def _wanted(self) -> int | None:
        above = self._settle()
        return self._first_unfinished() if above is None else above

    def _settle(self) -> int | None:
        """Bring the offset inside the top row. Returns a row whose height that waits for."""
        while self._offset < 0 and self._top > 0:
            if not (above := self._rows.get(self._top - 1)) or above.rest:
                return self._top - 1
            self._top, self._offset = self._top - 1, self._offset + above.height
        self._offset = max(0.0, self._offset)
        while (row := self._rows.get(self._top)) and not row.rest and self._offset >= row.height:
            if self._top == self._count - 1:
                self._offset = max(0.0, row.height - self.viewport().height())
                break
            self._top, self._offset = self._top + 1, self._offset - row.height
        return None

    def _first_unfinished(self) -> int | None:
        y = -self._offset
        for number in range(self._top, self._count):
            row = self._rows.get(number)
            y += row.height if row else 0
            if y > self.viewport().height() + 2 * _STEP:
                break
            if not row or row.rest:
                return number
        return None

    def _draw_part(self, number: int) -> None:
        if number not in self._rows:
            self._rows[number] = _Row(self._parts_of(number))
        row = self._rows[number]
        if row.rest and (part := next(row.rest, None)):
            row.parts.append(part)
            row.height += part.height
        else:
            row.rest = None

    def _parts_of(self, number: int) -> Iterator[Drawing]:
        data = self._pages[number // _PAGE][number % _PAGE]
        return self._draw(data, self.viewport().width() - 2 * _MARGIN)

    def _ask(self, page: int) -> None:
        if page == self._asked:
            return
        self._asked, fetch, first = page, self._fetch, page * _PAGE
        count = min(_PAGE, self._count - first)

        def done(rows: Sequence[Any]) -> None:
            self._pages[page], self._asked = rows, None
            self._work()

        self._queue.replace(Task(lambda _: fetch(first, count), done))

    def _forget_distant(self) -> None:
        """Drawings are many small objects, which would make each garbage collection slow."""
        first, end, y = self._top - 2, self._top, -self._offset
        while end in self._rows and y < 1.5 * self.viewport().height() + 2 * _STEP:
            end, y = end + 1, y + self._rows[end].height
        self._rows = {k: row for k, row in self._rows.items() if first <= k < end}
        pages = range(first // _PAGE - 1, end // _PAGE + 2)
        self._pages = {k: rows for k, rows in self._pages.items() if k in pages}

    def _redraw(self) -> None:
        self._rows = {}
        self._turn.start()

    def _spot(self, position: QPoint) -> Spot | None:
        return next((s for s in self.in_view().spots if s.area.contains(QPointF(position))), None)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._top, self._offset = self.verticalScrollBar().value(), 0.0
        self._turn.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._turn.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.in_view().paint(QPainter(self.viewport()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._redraw()
        self._turn.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self._rows:
            self._redraw()
        super().changeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.pixelDelta().y() or event.angleDelta().y() / 120 * _STEP))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page, bar = Qt.Key, self.viewport().height() - _STEP, self.verticalScrollBar()
        moves = {
            key.Key_Down: _STEP,
            key.Key_Up: -_STEP,
            key.Key_PageDown: page,
            key.Key_PageUp: -page,
        }
        if (pressed := event.key()) in moves:
            self.scroll_by(moves[key(pressed)])
        elif pressed in (key.Key_Home, key.Key_End):
            bar.setValue(0 if pressed == key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            spot = self._spot(event.pos())
            QToolTip.showText(event.globalPos(), tip(spot.tip) if spot else "", self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self._spot(event.position().toPoint())
        if spot and spot.target is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(spot.target)
