"""The widget that shows any `Drawing`, as tall as the drawing needs."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolButton, QToolTip

from workbench.gui.widgets.basics import menu_button, tip
from workbench.gui.widgets.saving import ask_and_save, copy_picture
from workbench.render import Drawing, Spot, on_paper

Draw = Callable[[float], Drawing]
_MARGIN = 1
_HINT = "Right-click to copy or save this picture."


class Figure(QAbstractScrollArea):
    """It draws again for each width and colour scheme, and scrolls sideways if it must."""

    clicked = Signal(object)  # a spot's target

    def __init__(self) -> None:
        super().__init__()
        self.drawing = Drawing()
        self._draw: Draw | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        self.setFixedHeight(0)
        copy, save = QAction("Copy as a picture", self), QAction("Save as PDF, SVG or PNG…", self)
        copy.triggered.connect(lambda: copy_picture(self.picture()))
        save.triggered.connect(self._ask_and_save)
        self.addActions([copy, save])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._redraw()

    def show_drawing(self, draw: Draw | None) -> None:
        self._draw = draw
        self._redraw()

    def picture(self) -> Drawing:
        """As on the screen, but in the colours for paper and no wider than it needs."""
        with on_paper():
            return self._draw(self.width() - 2 * _MARGIN).trimmed() if self._draw else Drawing()

    def menu(self) -> QToolButton:
        """Its context menu as a button, for a heading."""
        return menu_button(self.actions(), name="Copy or save the picture")

    def _ask_and_save(self) -> None:
        ask_and_save(self, self.picture(), "Picture")

    def minimumSizeHint(self) -> QSize:
        return QSize(40, 0)

    def _redraw(self) -> None:
        room = self.width() - 2 * _MARGIN
        self.drawing = self._draw(room) if self._draw else Drawing()
        bar, excess = self.horizontalScrollBar(), max(0, int(self.drawing.width - room))
        bar.setRange(0, excess + (_MARGIN if excess else 0))
        bar.setPageStep(room)
        bar.setSingleStep(20)
        height = int(self.drawing.height) + 2 * _MARGIN + 1 if self._draw else 0
        self.setFixedHeight(height + (bar.sizeHint().height() if excess else 0))
        self.setAccessibleDescription(" ".join(self.drawing.texts))
        for action in self.actions():
            action.setEnabled(bool(self.drawing.height))
        self.viewport().update()

    def _origin(self) -> QPointF:
        return QPointF(_MARGIN - self.horizontalScrollBar().value(), _MARGIN)

    def _spot(self, position: QPoint) -> Spot | None:
        point = QPointF(position) - self._origin()
        return next((s for s in reversed(self.drawing.spots) if s.area.contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self.viewport())
        painter.translate(self._origin())
        self.drawing.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._redraw()
        super().changeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            spot = self._spot(event.pos())
            QToolTip.showText(event.globalPos(), tip(spot.tip if spot else _HINT), self)
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().x():
            super().wheelEvent(event)
        else:
            event.ignore()  # the pane around it scrolls

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, shape = self._spot(event.position().toPoint()), Qt.CursorShape
        active = spot is not None and spot.target is not None
        self.viewport().setCursor(shape.PointingHandCursor if active else shape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self._spot(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and spot and spot.target is not None:
            self.clicked.emit(spot.target)
