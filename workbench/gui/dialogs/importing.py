"""Importing a published tokenizer: choose it, see what it does, and settle what it leaves open."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QStackedWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from workbench.analysis.inspection import describe
from workbench.core import Progress, free_name, printable, without_flags
from workbench.formats import FORMATS, NAMED, Cached, Choices, Unsettled, list_cached
from workbench.gui.dialogs.import_models import ModelsPage
from workbench.gui.widgets.basics import (
    Panel,
    ShortLabel,
    button,
    column,
    dropped_paths,
    field,
    holder,
    label,
    plain_list,
    row,
    scrolling,
    set_role,
    tip,
)
from workbench.gui.widgets.facts import Facts
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import Opened, open_tokenizer, suggested_name
from workbench.render import cut_text, draw_chips
from workbench.tokenizer import REGEX_PREFIX, TokenSpan

_FILES = (
    "Or drop it here: tokenizer.json, vocab.json, vocab.txt, .model, tekken.json, GGUF, tiktoken "
    "ranks or subword-nmt codes."
)
_ASKING = "The file does not store these. Correct them if the model does otherwise."


class ImportDialog(QDialog):
    imported = Signal(list)  # the names of the new tokenizers, once they are in the project

    def __init__(self, parent: QWidget, session: Session, path: Path | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a tokenizer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, 580)
        self.setAcceptDrops(True)
        self._session, self._path, self._choices = session, path, Choices()
        self._filled = False  # whether the questions show what the file gave
        self._reading = TaskQueue(session.workers, self)
        self._aside = TaskQueue(session.workers, self)
        self.opened: Opened | None = None
        self.name, self.status = field("Name", False), label(wrap=True)
        self.save = button("Import", self._save, "primary")
        cancel = button("Cancel", self.reject)
        self.models, self._pages = ModelsPage(session), QStackedWidget()
        self.download = button("Download and Import", self.models.download, "primary")
        self._naming = holder(row(label("Name"), self.name, grow=self.name))
        room = row(self._naming, None, grow=self._naming)
        closing = row(room, cancel, self.save, self.download, grow=room)
        self._pages.addWidget(self.models)
        self._pages.addWidget(self._details())
        both = row(self._sources(), self._pages, grow=self._pages, gap=12)
        self.setLayout(column(both, closing, grow=both, gap=12, margin=16))
        self._reading.reported.connect(lambda status: self._say(status, "muted"))
        session.project_changed.connect(self.reject)
        self.finished.connect(self._reading.drop)
        self._look()
        self.finished.connect(self.models.queue.drop)
        self.models.changed.connect(lambda: self.download.setEnabled(self.models.ready))
        self.models.fetched.connect(self._finish)
        if path:
            self.choose(path)
        else:
            self.show_models()

    def show_models(self, ticked: Sequence[str] = ()) -> None:
        """Turn to the well-known models. `ticked` are names such as `openai-community/gpt2`."""
        self._reading.drop()
        self.cached.clearSelection()
        self._refuse("")
        self._turn(to_models=True)
        self.models.tick(ticked)
        self.download.setEnabled(self.models.ready)

    def _turn(self, to_models: bool) -> None:
        self._pages.setCurrentWidget(self.models if to_models else self._panel)
        self._naming.setVisible(not to_models)
        self.save.setVisible(not to_models)
        self.download.setVisible(to_models)
        (self.download if to_models else self.save).setProperty("default", True)

    def _finish(self, names: list[str], complete: bool = True) -> None:
        """The jobs run in order, so this one ends once the tokenizers are saved."""

        def saved(_: None) -> None:
            if not isValid(self):
                return
            if kept := [name for name in names if name in self._taken()]:
                self.imported.emit(kept)
            if complete:
                self.accept()
            else:
                self._look()

        if complete:
            self.hide()
        self._session.jobs.add(Task(lambda _: None, saved, title="Importing", kernels=False))

    def _sources(self) -> QWidget:
        self.cached = plain_list("On this computer")
        self.cached.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.cached.itemSelectionChanged.connect(self._choose_cached)
        self._cache_note = label("Looking…", "muted", 0.92, wrap=True)
        buttons = row(button("File…", self._choose_file), button("Folder…", self._choose_folder))
        parts = (label("On this computer", bold=True), self._cache_note, self.cached)
        self.by_name = button("Well-Known Models", lambda: self.show_models(self.models.names))
        own = column(
            label("From a file", bold=True), buttons, label(_FILES, "muted", 0.92, wrap=True), gap=4
        )
        side = holder(column(self.by_name, own, column(*parts, gap=2), gap=14))
        side.setFixedWidth(self.fontMetrics().height() * 15)
        return side

    def _details(self) -> QWidget:
        self._panel, self._source = Panel(), ShortLabel("muted", right=True)
        self._panel.header.addWidget(self._source, 1)
        self.facts, self._questions = Facts(), QFormLayout()
        self.split, self.pattern = QComboBox(), field("A regular expression", False)
        for name, (models, _) in NAMED.items():
            self.split.addItem(models if name == "none" else f"As in {models}", name)
        self.split.setPlaceholderText("Choose one")
        self.split.addItem("By a pattern of my own", REGEX_PREFIX)
        self.lowercase = QCheckBox("Uncased: lowercase the text and strip its accents")
        self.specials = field("With spaces between them. TOKEN=ID names an id", False)
        self.specials.setMaxLength(1 << 24)
        self._asking = label(_ASKING, "muted", wrap=True)
        self._questions.addRow(self._asking)
        self._questions.addRow("Split", self.split)
        self._questions.addRow("Pattern", self.pattern)
        self._questions.addRow("Casing", self.lowercase)
        self._questions.addRow("Special tokens", self.specials)
        self.trial, self.figure = field("Try a word or a sentence"), Figure()
        parts = (self.status, self.facts, self._questions, self.trial, self.figure, None)
        self._panel.body.addWidget(scrolling(holder(column(*parts, gap=12, margin=4))), 1)
        self.split.activated.connect(self._split_chosen)
        self.pattern.editingFinished.connect(self._split_chosen)
        self.lowercase.clicked.connect(self._casing_chosen)
        self.specials.textEdited.connect(lambda text: self._settle(specials=tuple(text.split())))
        self.trial.textChanged.connect(self._try)
        self._ask(Choices())
        return self._panel

    def _look(self) -> None:
        self._aside.add(Task(lambda _: list_cached(), self._list, kernels=False))

    def _list(self, found: list[Cached]) -> None:
        self.cached.clear()
        for each in found:
            item = QTreeWidgetItem(self.cached, [printable(each.name)])
            item.setData(0, Qt.ItemDataRole.UserRole, each.path)
            item.setToolTip(0, tip(printable(f"{each.name}\n{FORMATS[each.format].label}")))
        self._cache_note.setText(
            "Downloaded earlier. They work offline." if found else "None has been downloaded yet."
        )

    def _choose_cached(self) -> None:
        for item in self.cached.selectedItems():
            self.choose(item.data(0, Qt.ItemDataRole.UserRole))

    def _choose_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "A tokenizer's file")[0]:
            self.cached.clearSelection()
            self.choose(Path(name))

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A model's folder"):
            self.cached.clearSelection()
            self.choose(Path(name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.cached.clearSelection()
        self.choose(dropped_paths(event)[0])

    def choose(self, path: Path) -> None:
        self._path, self._choices, self._filled = path, Choices(), False
        self._turn(to_models=False)
        self.name.setText(free_name(suggested_name(path), self._taken()))
        self._panel.title.setText("")
        self._source.setText(printable(path.name))
        self._ask(Choices())
        self._refuse("Reading…", "muted")
        self._read(path)

    def _taken(self) -> set[str]:
        return {run.name for run in self._session.state.contents.tokenizers}

    def _split_chosen(self) -> None:
        own = self.split.currentData() == REGEX_PREFIX
        self._questions.setRowVisible(self.pattern, own)
        self._settle(split=self.split.currentData() + self.pattern.text() * own)

    def _casing_chosen(self, lowers: bool) -> None:
        self.lowercase.setTristate(False)
        self._settle(lowercase=lowers)

    def _settle(self, **choice: object) -> None:
        choices = replace(self._choices, **choice)  # type: ignore[arg-type]
        if self._path and choices != self._choices:
            self._choices, self.opened = choices, None
            self.save.setEnabled(False)
            self._read(self._path)

    def _read(self, path: Path) -> None:
        given = (path, None, self._choices, self._session.state.contents.corpora)

        def work(progress: Progress) -> Opened:
            return open_tokenizer(*given, progress)

        def done(opened: Opened) -> None:
            self._show(opened)
            if not self._filled:
                self._filled = True
                # A maker's own special tokens stay, so only the user's are listed.
                self._ask(replace(opened.chosen, specials=()) if opened.maker else opened.chosen)

        def failed(error: Exception) -> None:
            if not isinstance(error, Unsettled):
                self._refuse(error)
                return
            self._refuse(error.question)
            if error.setting == "split":
                self.split.setCurrentIndex(-1)
                self._questions.setRowVisible(self.split, True)
            else:
                self.lowercase.setCheckState(Qt.CheckState.PartiallyChecked)
                self._questions.setRowVisible(self.lowercase, True)

        self._reading.replace(Task(work, done, failed, kernels=False))

    def _ask(self, chosen: Choices) -> None:
        split = chosen.split or "gpt2"
        self.split.setCurrentIndex(self.split.findData(split if split in NAMED else REGEX_PREFIX))
        self.pattern.setText("" if split in NAMED else split.removeprefix(REGEX_PREFIX))
        self.lowercase.setTristate(False)
        self.lowercase.setChecked(bool(chosen.lowercase))
        self.specials.setText(" ".join(chosen.specials or ()))
        for widget, asked in (
            (self._asking, chosen != Choices()),
            (self.split, chosen.split is not None),
            (self.pattern, split not in NAMED),
            (self.lowercase, chosen.lowercase is not None),
            (self.specials, chosen.specials is not None),
        ):
            self._questions.setRowVisible(widget, asked)

    def _show(self, opened: Opened) -> None:
        self._refuse(" ".join(opened.run.notes))
        self.opened = opened
        self._panel.title.setText(opened.kind.label)
        self.facts.show_facts(describe(opened.run.tokenizer))
        self.trial.show()
        self.save.setEnabled(True)
        self._try()

    def _try(self) -> None:
        if self.opened is None:
            return
        tokenizer, text = self.opened.run.tokenizer, self.trial.text()

        def show(tokens: list[TokenSpan]) -> None:
            self.figure.show_drawing(
                lambda width: draw_chips(cut_text(tokenizer, text, tokens), width)
            )

        self._aside.add(Task(lambda _: tokenizer.place(text), show, self._say, kernels=False))

    def _refuse(self, reason: object, role: str = "warning") -> None:
        self.opened = None
        self.facts.show_facts([])
        self.trial.hide()
        self.figure.show_drawing(None)
        self.save.setEnabled(False)
        self._say(reason, role)

    def _say(self, text: object, role: str = "warning") -> None:
        self.status.setText(printable(without_flags(str(text))))
        self.status.setVisible(bool(str(text)))
        set_role(self.status, role)

    def _save(self) -> None:
        name = self.name.text().strip()
        if not name or name in self._taken():
            self._say("Give it a name that no other tokenizer in the project has.")
        elif self.opened:
            self._session.save_run(name, self.opened.run)
            self._finish([name])
