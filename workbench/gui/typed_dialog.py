"""Typing a vocabulary by hand, with a word to try it on."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QFormLayout, QPlainTextEdit, QWidget

from workbench.actions import importing
from workbench.actions.catalog import free_name
from workbench.gui.session import Session
from workbench.gui.tasks import Lane, Task
from workbench.gui.widgets.basics import button, column, field, label, row, set_role
from workbench.gui.widgets.figure import Figure
from workbench.render.chips import draw_chips
from workbench.render.tokens import cut_text
from workbench.tokenizer.settings import CHOICES
from workbench.tokenizer.tokenizer import Placed
from workbench.training.run import Run

_KINDS = {
    "pieces": (
        "Pieces, cut by longest match",
        "Pieces with spaces or lines between them:\n▁un believ able",
    ),
    "merges": ("Merges, applied in order", "One merge on each line:\ne s\nes t"),
}
_MARKS = "Mark words as you like: ▁a or ##a or a</w>, or not at all."


class TypedDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Type a vocabulary")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(540, 520)
        self._session, self._lane = session, Lane(session.workers, self)
        self._run: Run | None = None
        taken = {run.name for run in session.contents.tokenizers}
        self.name, self.kind = field(free_name("by-hand", taken), False), QComboBox()
        for kind, (text, _) in _KINDS.items():
            self.kind.addItem(text, kind)
        self.list, self.letters = (
            QPlainTextEdit(),
            field("Single letters to add to the list", False),
        )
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
                lambda _: importing.read_list(Path(name)),
                self.list.setPlainText,
                self._refuse,
                kernels=False,
            )
            self._lane.replace(task)

    def _try(self) -> None:
        # Not `toPlainText`, which would turn a no-break space into a space.
        text = self.list.document().toRawText().replace("\u2029", "\n")
        kind, trial = self.kind.currentData(), self.trial.text()
        given = {"alphabet": "".join(self.letters.text().split())}
        self.list.setPlaceholderText(_KINDS[kind][1])
        self.save.setEnabled(False)
        self._lane.drop()
        if not text.strip():
            self._refuse(_MARKS, "muted")
            return

        def work(_: object) -> tuple[Run, list[Placed]]:
            run = importing.typed_run(text, kind, given)
            return run, run.tokenizer.place(trial)

        def show(result: tuple[Run, list[Placed]]) -> None:
            run, tokens = result
            self._run = run
            self.save.setEnabled(True)
            self.figure.show_drawing(
                lambda width: draw_chips(cut_text(run.tokenizer, trial, tokens), width)
            )
            boundary = CHOICES["boundary"][run.settings.boundary].meaning
            self.status.setText(" ".join([f"{run.size:,} entries. {boundary}", *run.notes]))
            set_role(self.status, "muted")

        self._lane.add(Task(work, show, self._refuse, kernels=False))

    def _refuse(self, reason: object, role: str = "warning") -> None:
        self.figure.show_drawing(None)
        self.status.setText(str(reason))
        set_role(self.status, role)

    def _save(self) -> None:
        name = self.name.text().strip() or self.name.placeholderText()
        if name in {run.name for run in self._session.contents.tokenizers}:
            self._refuse(f"A tokenizer named “{name}” exists already. Choose another name.")
        elif self._run:
            self._session.save_run(name, self._run)
            self.accept()
