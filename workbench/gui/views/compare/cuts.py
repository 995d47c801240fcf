"""A table column that shows each word's tokens side by side."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.base.arrays import Ints
from workbench.gui.widgets.columns import Column, Words
from workbench.gui.widgets.table import Index, TableModel
from workbench.render.fonts import font_for
from workbench.render.theme import theme
from workbench.studies.comparison import cut_surfaces
from workbench.text.display import (
    Surface,
    describe_characters,
    display_text,
    display_texts,
    is_right_to_left,
    plain_text,
)
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.tokenizer import Tokenizer

_PAD, _GAP = 3.0, 2.0


def word_column(title: str, about: str, words: Strings, sample: str = "") -> Words:
    def spelled_out(row: int) -> str:
        return "\n".join(describe_characters(words[row][:20]))

    return Words(
        title, about, words, None, lambda row: display_text(words[row][:200]), spelled_out, sample
    )


@dataclass(eq=False)
class Cuts(Words):
    """Sorts by the number of tokens."""

    ids: Rows = field(kw_only=True)
    tokenizer: Tokenizer = field(kw_only=True)

    @classmethod
    def of(cls, title: str, about: str, words: Strings, ids: Rows, tokenizer: Tokenizer) -> Column:
        def shown(row: int) -> str:
            return "  ".join(map(display_text, cut_surfaces(tokenizer, ids[row])))

        return cls(title, about, words, None, shown, shown, ids=ids, tokenizer=tokenizer)

    def value(self, row: int) -> str:
        return " ".join(plain_text(self.tokenizer.surface(token_id)) for token_id in self.ids[row])

    def sort_keys(self) -> Ints:
        return self.ids.lengths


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
        if place and room < measure("…") * (place < len(ids) - 1) - _GAP:
            return [*chips, ("…", measure("…"), "")]
        broken = surface.partial or token_id == cuts.tokenizer.vocabulary.unknown_id
        chips.append((text, width, colours.broken if broken else colours.fills[place % 3]))
    return chips
