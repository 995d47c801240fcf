"""Concordance lines in a table, aligned on the match, in either reading direction."""

import numpy as np
import regex
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextOption
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.core import (
    ZWJ,
    Column,
    Ints,
    Numbers,
    Strings,
    Table,
    Words,
    display_text,
    joins,
    starts_right_to_left,
)
from workbench.corpus import Concordance, Hit
from workbench.gui.widgets.table import Index, TableView
from workbench.render import font_for, theme

_BREAKS = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}]")
_VISIBLE = regex.compile(r"[^\s\p{C}]")
_Align = Qt.AlignmentFlag


class _Before(Words):
    """Sorts by the letters nearest to the match."""

    def sort_keys(self) -> Ints:
        return np.argsort(Strings.of(text[::-1] for text in self.strings).sort_order())


class _ContextDelegate(QStyledItemDelegate):
    """Paints the last three columns, clipped away from the match rather than elided."""

    mirrored = False
    sample = ""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._place(index) >= 0:
            option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if (place := self._place(index)) < 0:
            return
        side = (_Align.AlignRight, _Align.AlignHCenter, _Align.AlignLeft)[place]
        layout = QTextOption(side | _Align.AlignAbsolute | _Align.AlignVCenter)
        layout.setWrapMode(QTextOption.WrapMode.NoWrap)
        layout.setFlags(QTextOption.Flag.IncludeTrailingSpaces)
        direction = Qt.LayoutDirection
        layout.setTextDirection(direction.RightToLeft if self.mirrored else direction.LeftToRight)
        painter.save()
        painter.setClipRect(option.rect.adjusted(8 if place == 0 else 0, 0, 0, 0))
        painter.setFont(font_for(self.sample, bold=place == 1))
        painter.setPen(QColor(theme().accent if place == 1 else theme().text))
        painter.drawText(QRectF(option.rect), index.data(), layout)
        painter.restore()

    def _place(self, index: Index) -> int:
        return index.column() - (index.model().columnCount() - 3)


class HitsTable(TableView):
    hits: list[Hit]

    def show_hits(self, found: Concordance | None, nothing: str) -> None:
        hits = self.hits = found.hits if found else []
        if not isinstance(delegate := self.view.itemDelegate(), _ContextDelegate):
            self.view.setItemDelegate(delegate := _ContextDelegate(self.view))
        mirrored = sum(starts_right_to_left(h.match + h.after + h.before) for h in hits[:50])
        delegate.mirrored = 2 * mirrored > len(hits[:50])
        delegate.sample = "".join(hit.after for hit in hits[:10])
        self.show_data(_table(hits, delegate.mirrored), nothing)


def _table(hits: list[Hit], mirrored: bool) -> Table:
    def before(row: int) -> str:
        hit = hits[row]
        return _BREAKS.sub(" ", hit.before) + ZWJ * joins(hit.before, hit.match)

    def match(row: int) -> str:
        hit = hits[row]
        if not _VISIBLE.search(hit.match):
            return display_text(hit.match)
        text = _BREAKS.sub(" ", hit.match)
        return ZWJ * joins(hit.before, hit.match) + text + ZWJ * joins(hit.match, hit.after)

    def after(row: int) -> str:
        hit = hits[row]
        return ZWJ * joins(hit.match, hit.after) + _BREAKS.sub(" ", hit.after)

    widest = max((match(row) for row in range(min(len(hits), 50))), key=len, default="")[:30]
    context = [
        _Before(
            "Before",
            "Sorts from the match outwards.",
            Strings.of(h.before for h in hits),
            None,
            before,
        ),
        Words("Match", "", Strings.of(h.match for h in hits), None, match, sample=widest or " "),
        Words("After", "", Strings.of(h.after for h in hits), None, after),
    ]
    columns: list[Column] = [
        Numbers("Line", "Its number in the corpus.", np.array([h.line for h in hits]))
    ]
    if len(names := {hit.corpus for hit in hits}) > 1:
        corpora = Strings.of(hit.corpus for hit in hits)
        columns.insert(0, Words("Corpus", "", corpora, sample=max(names, key=len)[:14]))
    return Table(len(hits), [*columns, *context[:: -1 if mirrored else 1]] if hits else [])
