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
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue, Workers
from workbench.render import Drawing, draw_context, font_for, theme
from workbench.tokenizer import Tokenizer, TokenSpan

_BREAKS = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}]")
_VISIBLE = regex.compile(r"[^\s\p{C}]")
_AT_ONCE = 3  # rows whose cuts are drawn in one turn
_Align = Qt.AlignmentFlag


class _Before(Words):
    """Sorts by the letters nearest to the match."""

    def sort_keys(self) -> Ints:
        return np.argsort(Strings.of(text[::-1] for text in self.strings).sort_order())


class _ContextDelegate(QStyledItemDelegate):
    """Paints the last three columns, clipped away from the match rather than elided."""

    mirrored = False
    sample = ""

    def __init__(self, table: "HitsTable") -> None:
        super().__init__(table.view)
        self._table = table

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
        if drawn := self._table.cuts_of(index.row()):
            drawing, area = drawn[2 - place if self.mirrored else place], QRectF(option.rect)
            slack = area.width() - drawing.width
            painter.translate(area.left() + (slack, slack / 2, 0)[place], area.top() + 1)
            drawing.paint(painter)
        else:
            painter.setFont(font_for(self.sample, bold=place == 1))
            painter.setPen(QColor(theme().accent if place == 1 else theme().text))
            painter.drawText(QRectF(option.rect), index.data(), layout)
        painter.restore()

    def _place(self, index: Index) -> int:
        return index.column() - (index.model().columnCount() - 3)


class HitsTable(TableView):
    def __init__(self, workers: Workers, jobs: TaskQueue, title: str) -> None:
        super().__init__(workers, jobs, title)
        self.hits: list[Hit] = []
        self.drawn: dict[int, list[Drawing]] = {}  # by hit: before, the match, and after
        self._tokenizer: Tokenizer | None = None
        self._colours, self._cutting = theme(), TaskQueue(workers, self)
        self._delegate = _ContextDelegate(self)
        self.view.setItemDelegate(self._delegate)
        self._cutting.changed.connect(self.view.viewport().update)

    def follow_tokenizer(self, session: Session) -> None:
        """From now on, the lines show the cuts of the selected tokenizer."""

        def changed() -> None:
            self._tokenizer = session.state.viewed.tokenizer if session.state.viewed else None
            self._forget_cuts()

        session.view_changed.connect(changed)

    def show_hits(self, found: Concordance | None, nothing: str) -> None:
        hits = self.hits = found.hits if found else []
        mirrored = sum(starts_right_to_left(h.match + h.after + h.before) for h in hits[:50])
        self._delegate.mirrored = 2 * mirrored > len(hits[:50])
        self._delegate.sample = "".join(hit.after for hit in hits[:10])
        self._forget_cuts()
        self.show_data(_table(hits, self._delegate.mirrored), nothing)

    def cuts_of(self, shown: int) -> list[Drawing] | None:
        """For a row on the screen. If they are not drawn yet, that is started."""
        if self._colours != theme():
            self._colours, self.drawn = theme(), {}
        rows = self.model.order[shown : shown + _AT_ONCE].tolist()
        if (tokenizer := self._tokenizer) and rows[0] not in self.drawn and not self._cutting.busy:
            hits, mirrored = {row: self.hits[row] for row in rows}, self._delegate.mirrored

            def work(_: object) -> dict[int, list[TokenSpan]]:
                return {k: tokenizer.place(h.before + h.match + h.after) for k, h in hits.items()}

            def done(found: dict[int, list[TokenSpan]]) -> None:
                for row, tokens in found.items():
                    self.drawn[row] = draw_context(tokenizer, hits[row], tokens, mirrored)

            self._cutting.add(Task(work, done, kernels=False))
        return self.drawn.get(rows[0])

    def _forget_cuts(self) -> None:
        self._cutting.drop()
        self.drawn = {}
        self.view.viewport().update()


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
