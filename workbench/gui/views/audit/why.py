"""What a figure opens to: its ranked causes, and the characters and words that cost most."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QToolButton, QTreeWidgetItem

from workbench.analysis.audit import TOPICS, Cell, Evidence, evidence, evidence_tables, topics_for
from workbench.core import counted
from workbench.gui.views.audit.state import AuditResult
from workbench.gui.views.base import View
from workbench.gui.widgets.basics import (
    Panel,
    ShortLabel,
    button,
    label,
    plain_list,
    row,
    tip,
)
from workbench.gui.widgets.figure import Figure
from workbench.gui.widgets.table import TableView
from workbench.render import COLOURS, draw_causes, swatch


class Why(Panel):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._session = view.session
        self._shown: tuple[AuditResult, Cell] | None = None
        self._found: list[Evidence] = []
        self._text = ""
        self.cuts, self.meaning = ShortLabel("muted"), label(role="muted", wrap=True)
        self.bar, self.causes = Figure(), plain_list("Causes")
        self.causes.setProperty("role", "inset")
        self.causes.setColumnCount(2)
        self.causes.header().setStretchLastSection(False)
        self.causes.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.causes.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.causes.setFixedWidth(self.fontMetrics().horizontalAdvance("n" * 27))
        self.causes.setMinimumHeight(60)
        self.items, self.words = _inset(view, "Characters"), _inset(view, "Words")
        about = "Show the lines that hold the selected character or word."
        self.lines = button("Show in the corpus", self._find, "quiet", about)
        self.header.addWidget(self.cuts, 1)
        self.header.addWidget(self.lines)
        self.body.addWidget(self.bar)
        lists = row(self.causes, self.items, self.words, gap=10)
        lists.setStretchFactor(self.items, 2)
        lists.setStretchFactor(self.words, 3)
        self.body.addLayout(lists, 1)
        self.body.addWidget(self.meaning)
        self.causes.currentItemChanged.connect(self._show_topic)
        self.bar.clicked.connect(self._choose)
        self.items.row_selected.connect(lambda k: self._inspect(self._current.items[k].text))
        self.words.row_selected.connect(lambda k: self._inspect(self._current.words[k].text))
        for table in (self.items, self.words):
            table.view.activated.connect(self._find)

    def explain(self, result: AuditResult, cell: Cell, topic: str) -> None:
        """Without a topic, it opens at the largest cause."""
        measured, self._shown = cell.measured, (result, cell)
        self.title.setText(f"Why {cell.tokenizer} cuts {cell.corpus} so")
        self.cuts.setText(f"{counted(measured.totals['cuts'], 'cut')} inside words")
        self.bar.show_drawing(lambda width: draw_causes(measured.totals, width))
        self._found = []
        self.causes.clear()
        every = [evidence(measured, each) for each in topics_for(measured, topic)]
        self._found = [each for each in every if each.total or each.topic == topic] or every
        for found in self._found:
            item = QTreeWidgetItem(self.causes, [TOPICS[found.topic].title, f"{found.total:,}"])
            item.setIcon(0, swatch(COLOURS.get(found.topic)))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(0, tip(TOPICS[found.topic].meaning))
        self._choose(topic or self._found[0].topic)

    @property
    def _current(self) -> Evidence:
        return self._found[self.causes.currentIndex().row()]

    def _choose(self, topic: str) -> None:
        place = [found.topic for found in self._found].index(topic)
        self.causes.setCurrentIndex(self.causes.model().index(place, 0))

    def _show_topic(self) -> None:
        if not self._found:
            return
        found = self._current
        items, words = evidence_tables(found)
        self.meaning.setText(TOPICS[found.topic].meaning)
        self.items.show_data(items, "None.")
        self.words.show_data(words, "None.")
        self.words.setVisible(found.topic not in ("entries", "lines"))
        self._text = ""
        self.lines.setEnabled(False)

    def _inspect(self, text: str) -> None:
        if self._shown and text:
            result, cell = self._shown
            self._text = text
            self.lines.setEnabled(not result.corpus(cell).counts_table)
            self._session.inspect_with(result.summary(cell), text)

    def _find(self) -> None:
        if self._shown and self.lines.isEnabled():
            self._session.find_in(self._shown[0].corpus(self._shown[1]), self._text)


def _inset(view: View, title: str) -> TableView:
    """Without a frame or a heading. Copying and saving are in its context menu."""
    table = view.table(title)
    table.setProperty("role", "")
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.body.setContentsMargins(0, 0, 0, 0)
    table.body.setSpacing(0)
    for part in (table.title, table.filter, *table.findChildren(QToolButton)):
        part.hide()
    table.view.setAccessibleName(title)
    return table
