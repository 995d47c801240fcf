"""Marking corpora as translations of each other."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QHeaderView, QTreeWidgetItem, QWidget

from workbench.core import WorkbenchError, counted
from workbench.corpus import Corpus, check_parallel
from workbench.gui.widgets.basics import button, column, label, plain_list, row
from workbench.gui.work.session import Session
from workbench.project import ParallelSet

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ParallelDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Parallel corpora")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._corpora = session, session.state.contents.parallel_first()
        self.list, self.reference = plain_list("Corpora"), QComboBox()
        self.list.setColumnCount(2)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setStretchLastSection(False)
        self.reference.setAccessibleName("Reference")
        self._sets, self.set = session.state.contents.parallel_sets, QComboBox()
        self.set.setAccessibleName("Set")
        self.set.addItems([*(each.name for each in self._sets), "A new set"])
        self._items = [
            QTreeWidgetItem(self.list, [corpus.name, counted(corpus.sizes.lines, "line")])
            for corpus in self._corpora
        ]
        self.problem = label(role="warning", wrap=True)
        self.mark = button("Mark", self._mark, "primary")
        self.mark.setProperty("default", True)
        about = label(
            "Tick the corpora in which line n is the same sentence. The audit then shows the "
            "premium: how many times more tokens each needs than the reference.",
            wrap=True,
        )
        self.setLayout(
            column(
                about,
                self.set,
                self.list,
                row(label("Reference"), self.reference, grow=self.reference),
                self.problem,
                row(None, button("Cancel", self.reject), self.mark),
                grow=self.list,
                margin=14,
            )
        )
        self.resize(400, 440)
        self.list.itemChanged.connect(self._check)
        self.set.setVisible(bool(self._sets))
        self.set.currentIndexChanged.connect(self._show_set)
        session.leaving.connect(self.reject)
        self._show_set()

    def _edited(self) -> ParallelSet | None:
        return dict(enumerate(self._sets)).get(self.set.currentIndex())

    def _show_set(self) -> None:
        """The corpora of other sets are not offered."""
        edited = self._edited()
        others = {key for each in self._sets if each != edited for key in each.ids}
        free = [corpus for corpus in self._corpora if corpus.id not in others]
        marked = edited.ids if edited else likely_parallel(free)
        self.list.blockSignals(True)
        for corpus, item in zip(self._corpora, self._items, strict=True):
            item.setCheckState(0, _CHECKED if corpus.id in marked else _UNCHECKED)
            item.setHidden(corpus.id in others)
        self.list.blockSignals(False)
        self.reference.clear()
        self._check()

    def _ticked(self) -> list[Corpus]:
        pairs = zip(self._corpora, self._items, strict=True)
        return [corpus for corpus, item in pairs if item.checkState(0) == _CHECKED]

    def _check(self) -> None:
        ticked, reference = self._ticked(), self.reference.currentText()
        self.reference.clear()
        self.reference.addItems([corpus.name for corpus in ticked])
        self.reference.setCurrentText(reference)
        problem = "Tick at least two, or none." if len(ticked) == 1 else ""
        try:
            check_parallel(ticked)
        except WorkbenchError as error:
            problem = str(error)
        self.problem.setText(problem)
        self.mark.setText("Mark" if ticked else "Mark none")
        self.mark.setEnabled(not problem)

    def _mark(self) -> None:
        names, first = [corpus.name for corpus in self._ticked()], self.reference.currentText()
        mark = self._session.state.project.corpora.mark_parallel
        replaced = edited.name if (edited := self._edited()) else ""
        self._session.edit(mark, sorted(names, key=lambda name: name != first), replaced)
        self.accept()


def likely_parallel(corpora: Sequence[Corpus]) -> tuple[int, ...]:
    """The largest group of corpora with equally many lines."""
    groups = [[c.id for c in corpora if c.sizes.lines == each.sizes.lines > 0] for each in corpora]
    largest = max(groups, key=len, default=[])
    return tuple(largest) if len(largest) > 1 else ()
