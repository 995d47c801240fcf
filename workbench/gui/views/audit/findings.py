"""The findings, worst first, over the evidence for the one that is selected."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.analysis.audit import LEVELS, MINOR, SERIOUS, Finding
from workbench.core import normalized, without_isolates
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.state import AuditState
from workbench.gui.views.audit.why import Why
from workbench.gui.widgets.basics import Panel, ShortLabel, field, split
from workbench.gui.widgets.table import Index
from workbench.render import Drawing, Example, draw_examples, draw_paragraph, em, font_for, theme
from workbench.tokenizer import Tokenizer

Told = tuple[Finding, Tokenizer, list[Example]]
_PADDING = 5


def _draw(told: Told, width: float) -> Drawing:
    finding, tokenizer, examples = told
    colours, small, whole = theme(), font_for(scale=0.84), Drawing()
    size = em(font_for())
    fill = {SERIOUS: colours.broken, MINOR: colours.window}.get(finding.level, colours.fills[1])
    tag = QRectF(0, 1, size * 4.2, size * 1.35)
    whole.box(tag, fill)
    whole.text(tag, finding.level, small, colours.text)
    left = tag.right() + size * 0.7
    text = draw_paragraph(finding.detail, width - left, colours.text, lead=finding.headline)
    whole.include(text, left, 0)
    if examples:
        whole.include(draw_examples(tokenizer, examples, width - left), left, text.height + 3)
        whole.height -= 2
    return whole


class FindingList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.told: list[Told] = []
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

    def show_findings(self, told: list[Told]) -> None:
        self.clear()
        self.told, self._drawn = told, {}
        self.addItems([without_isolates(finding.sentence) for finding, *_ in told])
        self.setCurrentRow(0)

    def drawing(self, row: int) -> Drawing:
        if row not in self._drawn:
            self._drawn[row] = _draw(self.told[row], self.viewport().width() - 2 * _PADDING)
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


class FindingsPage(AuditPage):
    COMMAND = "findings"

    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        self.list, self.why, self.tally = FindingList(), Why(self), ShortLabel("muted")
        self.filter, panel = field("Filter"), Panel("Findings")
        self.filter.setMaximumWidth(150)
        panel.header.addWidget(self.tally, 1)
        panel.header.addWidget(self.filter)
        panel.body.addWidget(self.list, 1)
        self.build(split((panel, 4), (self.why, 3), vertical=True), state.queue)
        self.follow_measuring()
        self.filter.textChanged.connect(self.invalidate)
        self.list.currentRowChanged.connect(self._explain)
        self.list.clicked.connect(self._inspect)
        self.list.activated.connect(self._inspect)

    def refresh(self) -> None:
        if not self.has_result() or not (result := self.state.result):
            return
        if not result.findings:
            text = "Nothing is unknown, lost or broken, and few words are shredded."
            self.say("No fault found", f"{text} The Scorecard has the figures.")
            return
        self.say("")
        terms = _searchable(self.filter.text()).split()
        told = [
            each
            for each in result.findings
            if all(term in _searchable(f"{each[0].level} {each[0].sentence}") for term in terms)
        ]
        levels = [finding.level for finding, *_ in told]
        counts = [f"{levels.count(level)} {level}" for level in LEVELS if level in levels]
        self.tally.setText(", ".join(counts) or "Nothing matches.")
        self.list.show_findings(told)

    def _explain(self, row: int) -> None:
        if row >= 0 and (result := self.state.result):
            finding = self.list.told[row][0]
            self.why.explain(result, finding.cell, finding.topic)

    def _inspect(self, index: Index) -> None:
        finding = self.list.told[index.row()][0]
        if finding.examples and (result := self.state.result):
            self.session.inspect_with(result.summary(finding.cell), finding.examples[0])


def _searchable(text: str) -> str:
    return normalized("NFC", text.casefold())
