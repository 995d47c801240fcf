"""Typing a vocabulary by hand, with a word to try it on."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QFormLayout, QPlainTextEdit, QWidget

from workbench.core import free_name
from workbench.gui.widgets.basics import button, column, field, label, row, set_role
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import cut_text, draw_chips
from workbench.tokenizer import TokenSpan
from workbench.training import (
    BOUNDARY_NAMES,
    LIST_KINDS,
    SavedTokenizer,
    read_list,
    typed_tokenizer,
)

_MARKS = "Mark words as you like: ▁a or ##a or a</w>, or not at all."


class TypedDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Type a vocabulary")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(540, 520)
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._run: SavedTokenizer | None = None
        taken = {run.name for run in session.state.contents.tokenizers}
        self.name, self.kind = field(free_name("by-hand", taken), False), QComboBox()
        for name, kind in LIST_KINDS.items():
            self.kind.addItem(kind.label, name)
        self.list = QPlainTextEdit()
        self.letters = field("Single letters to add to the list", False)
        self.list.setAccessibleName("The list")
        self.list.setTabChangesFocus(True)
        self.trial, self.figure, self.status = field("A word to try"), Figure(), label(wrap=True)
        self.save = button("Save", self._save, "primary")
        inserts = [
            button(text, lambda c=character: self.list.insertPlainText(c), "quiet", "Insert it.")  # type: ignore[misc]
            for text, character in (("▁", "▁"), ("ZWNJ", "\u200c"))
        ]
        for each in inserts:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        form, lower = QFormLayout(), QFormLayout()
        form.addRow("Name", self.name)
        form.addRow(
            "List of",
            row(self.kind, *inserts, button("Open a file…", self._open, "quiet"), grow=self.kind),
        )
        lower.addRow("Letters", self.letters)
        lower.addRow("Try it", self.trial)
        buttons = row(None, button("Cancel", self.reject), self.save)
        self.setLayout(
            column(
                form, self.list, lower, self.figure, self.status, buttons, grow=self.list, margin=16
            )
        )
        for signal in (
            self.kind.activated,
            self.list.textChanged,
            self.letters.textChanged,
            self.trial.textChanged,
        ):
            signal.connect(lambda *_: self._try())
        self._try()

    def _open(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Open a list")[0]:
            task = Task(
                lambda _: read_list(Path(name)),
                self.list.setPlainText,
                self._refuse,
                kernels=False,
            )
            self._queue.replace(task)

    def _try(self) -> None:
        # Not `toPlainText`, which would turn a no-break space into a space.
        text = self.list.document().toRawText().replace("\u2029", "\n")
        kind, trial = self.kind.currentData(), self.trial.text()
        given = {"alphabet": "".join(self.letters.text().split())}
        self.list.setPlaceholderText(LIST_KINDS[kind].example)
        self.save.setEnabled(False)
        self._queue.drop()
        if not text.strip():
            self._refuse(_MARKS, "muted")
            return

        def work(_: object) -> tuple[SavedTokenizer, list[TokenSpan]]:
            run = typed_tokenizer(text, kind, given)
            return run, run.tokenizer.place(trial)

        def show(result: tuple[SavedTokenizer, list[TokenSpan]]) -> None:
            run, tokens = result
            self._run = run
            self.save.setEnabled(True)
            self.figure.show_drawing(
                lambda width: draw_chips(cut_text(run.tokenizer, trial, tokens), width)
            )
            boundary = BOUNDARY_NAMES[run.settings.boundary].meaning
            self.status.setText(" ".join([f"{run.size:,} entries. {boundary}", *run.notes]))
            set_role(self.status, "muted")

        self._queue.add(Task(work, show, self._refuse, kernels=False))

    def _refuse(self, reason: object, role: str = "warning") -> None:
        self.figure.show_drawing(None)
        self.status.setText(str(reason))
        set_role(self.status, role)

    def _save(self) -> None:
        name = self.name.text().strip() or self.name.placeholderText()
        if name in {run.name for run in self._session.state.contents.tokenizers}:
            self._refuse(f"A tokenizer named “{name}” exists already. Choose another name.")
        elif self._run:
            self._session.save_run(name, self._run)
            self.accept()
