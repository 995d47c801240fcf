"""The preview of a cleaned copy of a corpus."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.core import Numbers, Strings, Table, Words, free_name, isolated, look_alike
from workbench.corpus import REMEDIES, Cleaning, CleaningPreview, Corpus, CorpusFault
from workbench.gui.widgets.basics import Item, button, check_box, column, field, label, row
from workbench.gui.widgets.table import TableView
from workbench.gui.work.added import tell_added
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue

_EXAMPLES = 200


class CleaningDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        corpus: Corpus,
        faults: Sequence[CorpusFault],
        chosen: CorpusFault,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("A cleaned copy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._corpus = session, corpus
        self._queue, self._changes = TaskQueue(session.workers, self), False
        self.summary, self._problem = label(bold=True, wrap=True), label(role="warning")
        self.remedies = {f.kind: check_box(REMEDIES[f.kind], f is chosen) for f in faults}
        self.examples = TableView(session.workers, session.jobs, "Changes")
        self.examples.filter.hide()
        self.name = field("The copy's name", False)
        self.name.setText(free_name(f"{corpus.name} cleaned", self._taken()))
        self.save = button("Save the copy", self.accept, "primary")
        self.save.setProperty("default", True)
        kept = "The original stays as it is. Training will take the copy in its place."
        parts: tuple[Item, ...] = (
            self.summary,
            *self.remedies.values(),
            self.examples,
            row(label("Name"), self.name, grow=self.name),
            label("" if corpus.evaluation else kept, "muted"),
            row(self._problem, None, button("Cancel", self.reject), self.save),
        )
        self.setLayout(column(*parts, grow=self.examples, margin=16))
        self.resize(860, 560)
        for box in self.remedies.values():
            box.toggled.connect(self._preview)
        self.name.textChanged.connect(self._review)
        self.accepted.connect(self._save)
        self.finished.connect(self._queue.drop)
        session.leaving.connect(self.reject)
        self._preview()

    def _taken(self) -> set[str]:
        return {corpus.name for corpus in self._session.state.contents.corpora}

    def _cleaning(self) -> Cleaning:
        return Cleaning(self._corpus, [k for k, box in self.remedies.items() if box.isChecked()])

    def _preview(self) -> None:
        self.summary.setText("Looking for what would change…")
        self._changes = False
        self._review()
        work = partial(self._cleaning().preview, _EXAMPLES)
        self._queue.replace(Task(work, self._show, kernels=False))

    def _show(self, preview: CleaningPreview) -> None:
        rows = preview.examples
        changes = [each.change for each in rows]
        widest = max(changes, key=len, default="")[:24]
        columns = [
            Numbers(
                preview.unit.capitalize(), "", np.array([each.line for each in rows], np.int64)
            ),
            Words("Change", "The first in the line.", Strings.of(changes), sample=widest),
            _texts("Before", [each.before for each in rows]),
            _texts("After", ["(left out)" if each.after is None else each.after for each in rows]),
        ]
        self.summary.setText(preview.summary)
        self.examples.show_data(Table(len(rows), columns if rows else []), "Tick a remedy above.")
        self._changes = bool(rows)
        self._review()

    def _review(self) -> None:
        taken = look_alike(self.name.text(), self._taken())
        self._problem.setText("This name is taken." if taken else "")
        self.save.setEnabled(self._changes and not taken)

    def _save(self) -> None:
        session, name = self._session, self.name.text().strip()
        work = partial(session.state.project.corpora.add_cleaned, self._cleaning(), name)
        session.change(session.jobs, f"Adding {name}", work, partial(tell_added, session), True)


def _texts(title: str, texts: list[str]) -> Words:
    return Words(title, "", Strings.of(texts), None, lambda row: isolated(texts[row]))
