"""Painting a column of cuts, with each word's tokens side by side."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.core import (
    Column,
    Surface,
    display_texts,
    is_right_to_left,
)
from workbench.gui.widgets.table import Index, TableModel
from workbench.render import font_for, theme
from workbench.tokenizer import Cuts, cut_surfaces

_PAD, _GAP = 3.0, 2.0


class CutsDelegate(QStyledItemDelegate):
    """Paints tokens as chips in reading order. Those that do not fit give way to …"""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if isinstance(_column(index), Cuts):
            option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not isinstance(cuts := _column(index), Cuts):
            return
        row = cast(TableModel, index.model()).order.item(index.row())
        word, area = cuts.strings[row][:200], QRectF(option.rect).adjusted(6, 2, -2, -2)
        font, colours = font_for(word), theme()
        metrics = QFontMetricsF(font)
        chips = _chips(cuts, row, area.width(), lambda s: metrics.horizontalAdvance(s) + 2 * _PAD)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(option.rect)
        painter.setFont(font)
        left = area.left()
        for text, width, fill in chips[:: -1 if is_right_to_left(word) else 1]:
            box = QRectF(left, area.top(), width, area.height())
            if fill:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(box, 4, 4)
            painter.setPen(QColor(colours.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            left += width + _GAP
        painter.restore()


def _column(index: Index) -> Column:
    return cast(TableModel, index.model()).table.columns[index.column()]


def _chips(
    cuts: Cuts, row: int, room: float, measure: Callable[[str], float]
) -> list[tuple[str, float, str]]:
    """Each one's text, width and colour."""
    ids, colours, chips = cuts.ids[row], theme(), list[tuple[str, float, str]]()
    surfaces = cut_surfaces(cuts.tokenizer, ids)
    shown: zip[tuple[int, Surface, str]] = zip(ids, surfaces, display_texts(surfaces), strict=False)
    for place, (token_id, surface, text) in enumerate(shown):
        room -= (width := measure(text)) + _GAP
        if place and room < (measure("…") if place < len(ids) - 1 else 0) - _GAP:
            return [*chips, ("…", measure("…"), "")]
        broken = surface.partial or token_id == cuts.tokenizer.vocabulary.unknown_id
        chips.append((text, width, colours.broken if broken else colours.fills[place % 3]))
    return chips
