"""The project's corpora and tokenizers: select, tick, rename and remove."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.core import counted, file_size
from workbench.gui.widgets.basics import (
    column,
    confirm,
    holder,
    label,
    menu_button,
    row,
    split,
    tip,
)
from workbench.gui.work.session import Session
from workbench.render import theme

_Check = Qt.CheckState


class _List(QTreeWidget):
    """Names that can be edited in place, each with a figure beside it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.doubleClicked.connect(self.rename)

    def offer(self, text: str, action: Callable[[], object], key: str = "") -> QAction:
        offered = QAction(text, self)
        offered.setShortcut(QKeySequence(key))
        offered.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        offered.triggered.connect(lambda: action())
        self.addAction(offered)
        return offered

    def rename(self, _: QModelIndex | None = None) -> None:
        if item := self.currentItem():
            self.editItem(item, 0)

    def fill(self, rows: Sequence[tuple[str, str, str, bool | None]], current: int) -> None:
        """Each row is a name, its figure, its tip, and whether it is ticked."""
        self.blockSignals(True)
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for index, (name, figure, about, ticked) in enumerate(rows):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            for place, text in enumerate((name, figure)):
                item.setText(place, text)
                item.setToolTip(place, tip(f"{name}\n{about}"))
            item.setForeground(1, QColor(theme().muted))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if ticked is not None:
                item.setCheckState(0, _Check.Checked if ticked else _Check.Unchecked)
            if index == current:
                self.setCurrentItem(item)
        self.blockSignals(False)
        for action in self.actions():
            action.setEnabled(bool(rows))


class Sidebar(QWidget):
    def __init__(
        self,
        session: Session,
        adding: Sequence[QAction],
        making: Sequence[QAction],
        export: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session = session
        self.corpora, self.runs = _List("Corpora"), _List("Tokenizers")
        self.corpora.offer("Rename", self.corpora.rename, "F2")
        self.evaluation = self.corpora.offer("For evaluation only", self._mark)
        self.evaluation.setCheckable(True)
        self.corpora.offer("Remove…", self._remove_corpus, "Del")
        self.runs.offer("Rename", self.runs.rename, "F2")
        self.runs.offer("Export…", export)
        self.runs.offer("Remove…", self._remove_run, "Del")
        self._hint = label(role="muted", scale=0.92, wrap=True)
        add = menu_button(adding, "Add…", "Add a corpus")
        new = menu_button(making, "New…", "Make a tokenizer")
        upper = row(
            label("Corpora", bold=True), None, add, menu_button(self.corpora.actions()), gap=0
        )
        lower = row(
            label("Tokenizers", bold=True), None, new, menu_button(self.runs.actions()), gap=0
        )
        for heading in (upper, lower):
            heading.setContentsMargins(3, 3, 0, 0)
        parts = (column(upper, self.corpora, gap=4), column(lower, self.runs, self._hint, gap=4))
        self.setLayout(column(split(*((holder(part), 1) for part in parts), vertical=True)))
        self.setFocusProxy(self.corpora)
        self.corpora.currentItemChanged.connect(self._corpus_chosen)
        self.runs.currentItemChanged.connect(self._run_chosen)
        self.corpora.itemChanged.connect(self._corpus_edited)
        self.runs.itemChanged.connect(self._run_edited)
        for signal in (session.contents_changed, session.corpus_changed, session.run_changed):
            signal.connect(self._refresh)
        session.ticks_changed.connect(self._refresh)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()
        super().changeEvent(event)

    def _refresh(self) -> None:
        session = self._session
        corpora, runs = session.state.contents.corpora, session.state.contents.tokenizers
        self.corpora.fill(
            [
                (
                    c.name,
                    "evaluation" if c.evaluation else file_size(c.sizes.bytes),
                    counted(c.sizes.lines, "line"),
                    None,
                )
                for c in corpora
            ],
            corpora.index(session.state.corpus) if session.state.corpus in corpora else -1,
        )
        self.runs.fill(
            [
                (
                    r.name,
                    f"{r.size:,}",
                    f"From {r.source}",
                    r.id in session.state.ticked,
                )
                for r in runs
            ],
            runs.index(session.state.summary) if session.state.summary in runs else -1,
        )
        self.evaluation.setChecked(bool(session.state.corpus and session.state.corpus.evaluation))
        self._hint.setText(
            "Tick tokenizers to compare them in the inspector." if len(runs) > 1 else ""
        )

    def _corpus_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._session.state.select_corpus(
                self._session.state.contents.corpora[self.corpora.indexOfTopLevelItem(item)]
            )

    def _run_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._session.state.select_run(
                self._session.state.contents.tokenizers[self.runs.indexOfTopLevelItem(item)]
            )

    def _corpus_edited(self, item: QTreeWidgetItem) -> None:
        corpus = self._session.state.contents.corpora[self.corpora.indexOfTopLevelItem(item)]
        if item.text(0) != corpus.name:
            self._session.rename(self._session.state.project.corpora, corpus.id, item.text(0))

    def _run_edited(self, item: QTreeWidgetItem) -> None:
        run = self._session.state.contents.tokenizers[self.runs.indexOfTopLevelItem(item)]
        if item.text(0) != run.name:
            self._session.rename(self._session.state.project.tokenizers, run.id, item.text(0))
        else:
            self._session.state.tick(run.id, item.checkState(0) == _Check.Checked)

    def _mark(self) -> None:
        if corpus := self._session.state.corpus:
            self._session.edit(
                self._session.state.project.corpora.mark, corpus.name, not corpus.evaluation
            )

    def _remove_corpus(self) -> None:
        corpus, after = self._session.state.corpus, "Its files, and tokenizers trained on it, stay."
        if corpus and confirm(self, f"Remove the corpus “{corpus.name}”? {after}", "Remove"):
            self._session.remove(self._session.state.project.corpora, corpus.id, corpus.name)

    def _remove_run(self) -> None:
        run = self._session.state.summary
        if run and confirm(self, f"Remove the tokenizer “{run.name}”?", "Remove"):
            self._session.remove(self._session.state.project.tokenizers, run.id, run.name)
