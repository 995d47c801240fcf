"""The project's corpora and tokenizers: select, tick, rename and remove."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from workbench.gui.shell.corpus_list import CorpusList
from workbench.gui.shell.name_list import NameList, describe
from workbench.gui.widgets.basics import (
    column,
    confirm,
    holder,
    label,
    menu_button,
    row,
    split,
)
from workbench.gui.work.session import Session

_Check = Qt.CheckState


class _TickList(NameList):
    def fill(self, rows: Sequence[tuple[str, str, str, bool]], current: int) -> None:
        """Each row is a name, its figure, its tip, and whether it is ticked."""
        self.blockSignals(True)
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        for index, (name, figure, about, ticked) in enumerate(rows):
            item = self.topLevelItem(index) or QTreeWidgetItem(self)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            describe(item, name, figure, about)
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
        self.corpora, self.runs = CorpusList(session), _TickList("Tokenizers")
        self.evaluation = self.corpora.evaluation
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
        parts = (
            column(upper, self.corpora.filter, self.corpora, gap=4),
            column(lower, self.runs, self._hint, gap=4),
        )
        self.setLayout(column(split(*((holder(part), 1) for part in parts), vertical=True)))
        self.setFocusProxy(self.corpora)
        self.runs.currentItemChanged.connect(self._run_chosen)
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
        runs = session.state.contents.tokenizers
        self.corpora.refresh()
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
        self._hint.setText("Check measures what is ticked or selected." if len(runs) > 1 else "")

    def _run_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._session.state.select_run(
                self._session.state.contents.tokenizers[self.runs.indexOfTopLevelItem(item)]
            )

    def _run_edited(self, item: QTreeWidgetItem) -> None:
        run = self._session.state.contents.tokenizers[self.runs.indexOfTopLevelItem(item)]
        if item.text(0) != run.name:
            self._session.rename(self._session.state.project.tokenizers, run.id, item.text(0))
        else:
            self._session.state.tick(run.id, item.checkState(0) == _Check.Checked)

    def _remove_run(self) -> None:
        run = self._session.state.summary
        if run and confirm(self, f"Remove the tokenizer “{run.name}”?", "Remove"):
            self._session.remove(self._session.state.project.tokenizers, run.id, run.name)
