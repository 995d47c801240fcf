"""The list of verdicts, causes and findings. Each fault has a button that leads to its cure."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.analysis.audit import GOOD, MINOR, SERIOUS, Finding
from workbench.core import without_isolates
from workbench.gui.widgets.table import Index
from workbench.render import (
    Drawing,
    draw_examples,
    draw_paragraph,
    em,
    font_for,
    place_examples,
    theme,
)
from workbench.tokenizer import Tokenizer

_PADDING = 5


class Line(NamedTuple):
    """Without a level, it is a heading."""

    level: str
    lead: str
    text: str
    finding: Finding | None = None  # what it opens to, and what Fix this mends
    examples: tuple[str, ...] = ()
    folds: str = ""  # the title of the cause that a click unfolds or folds


def _fix_button(width: float) -> QRectF:
    size = em(font_for())
    return QRectF(width - size * 4.6, 0, size * 4.6, size * 1.6)


def _draw(line: Line, cutters: Mapping[str, Tokenizer], width: float) -> Drawing:
    colours, size, whole = theme(), em(font_for()), Drawing()
    left, right = 0.0, width
    if line.level:
        fills = {SERIOUS: colours.broken, MINOR: colours.window, GOOD: colours.fills[2]}
        tag = QRectF(0, 1, size * 4.2, size * 1.35)
        whole.box(tag, fills.get(line.level, colours.fills[1]))
        whole.text(tag, line.level, font_for(scale=0.84), colours.text)
        left = tag.right() + size * 0.7
    if line.level and line.finding:
        fix = _fix_button(width)
        whole.box(fix, colours.panel, colours.accent, 5)
        whole.text(fix, "Fix this", font_for(scale=0.92), colours.accent)
        right = fix.left() - size * 0.6
    colour, top = (colours.text, 0) if line.level else (colours.accent, size * 0.6)
    text = draw_paragraph(line.text, right - left, colour, lead=line.lead)
    whole.include(text, left, top)
    if line.finding and line.examples:
        cell = line.finding.cell
        examples = place_examples(cutters[cell.tokenizer], line.examples, not cell.unspaced)
        whole.include(
            draw_examples(cutters[cell.tokenizer], examples, width - left), left, text.height + 3
        )
        whole.height -= 2
    return whole


class FindingList(QListWidget):
    fix_requested = Signal()  # for the current row

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._cutters: Mapping[str, Tokenizer] = {}
        self._drawn: dict[int, Drawing] = {}
        self.setAccessibleName("Findings")
        self.setItemDelegate(_Painter(self))
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setLayoutMode(QListWidget.LayoutMode.Batched)  # shaping them all at once would stall
        self.setBatchSize(4)
        self.verticalScrollBar().setSingleStep(24)

    @property
    def _room(self) -> int:
        return self.viewport().width() - 2 * _PADDING

    def show_lines(self, lines: list[Line], cutters: Mapping[str, Tokenizer], current: int) -> None:
        self.clear()
        self.lines, self._cutters, self._drawn = lines, cutters, {}
        self.addItems([without_isolates(f"{line.lead} {line.text}") for line in lines])
        self.setCurrentRow(current)

    def fix_button(self, row: int) -> QRectF:
        top = self.visualRect(self.model().index(row, 0)).top()
        return _fix_button(self._room).translated(_PADDING, top + _PADDING)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row = self.currentRow()
        if row >= 0 and self.lines[row].level and self.fix_button(row).contains(event.position()):
            self.fix_requested.emit()
        else:
            super().mouseReleaseEvent(event)

    def drawing(self, row: int) -> Drawing:
        if row not in self._drawn:
            self._drawn[row] = _draw(self.lines[row], self._cutters, self._room)
        return self._drawn[row]

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._drawn = {}
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._drawn = {}
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.currentRow() >= 0:
            QGuiApplication.clipboard().setText(self.currentItem().text())
        elif event.key() == Qt.Key.Key_Space:
            self.fix_requested.emit()
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: FindingList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, round(self._owner.drawing(index.row()).height) + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, whole = QRectF(option.rect), Drawing()
        if option.state & QStyle.StateFlag.State_Selected:
            edge = theme().accent if self._owner.hasFocus() else theme().border
            whole.box(area.adjusted(0.5, 0.5, -0.5, -0.5), theme().stripe, edge, 6)
        whole.include(self._owner.drawing(index.row()), _PADDING, area.top() + _PADDING)
        painter.save()
        whole.paint(painter)
        painter.restore()
