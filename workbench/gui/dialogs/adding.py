"""The question asked before files are added: as how many corpora, and read how. With a preview."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QWidget

from workbench.core import (
    Column,
    Numbers,
    Strings,
    Table,
    Words,
    free_name,
    isolated,
    look_alike,
    printable,
    with_controls_named,
    without_flags,
)
from workbench.corpus import (
    DEFAULT_FIELD,
    READERS,
    TITLES,
    CorpusReader,
    FilePreview,
    Given,
    NoSuchField,
    Reading,
    default_name,
    encoding_title,
    preview_file,
)
from workbench.gui.widgets.basics import (
    ShortLabel,
    button,
    column,
    field,
    label,
    row,
    set_role,
    tip,
)
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue

_RECOGNISED = "Recognised from the file"
_MOST_FILES = 500


def _choice(options: Mapping[str, str]) -> QComboBox:
    box = QComboBox(maxVisibleItems=16)
    box.addItem(_RECOGNISED, None)
    for value, text in options.items():
        box.addItem(text, value)
    return box


class AddDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, paths: Sequence[Given]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._paths = session, list(paths)
        self._queue = TaskQueue(session.workers, self)
        self.name, self.text_field = field(self._free_name(), False), field(DEFAULT_FIELD, False)
        self.language = field("Optional: a tag such as tr, quc or sr-Latn", False)
        self._problem, self.notes = label(role="warning"), label(wrap=True)
        self.separately = QCheckBox("A corpus for each, such as one for each language")
        self.evaluation = QCheckBox("For evaluation only: never train on it unless chosen")
        self.format, self.encoding = (
            _choice({name: reader.label for name, reader in READERS.items()}),
            _choice(TITLES),
        )
        self.replace = QCheckBox("Replace bad bytes")
        self.replace.setToolTip(
            tip("Bytes that spell nothing become \ufffd instead of being refused.")
        )
        self.fields, self.file = QComboBox(placeholderText="Choose…"), QComboBox()
        self.fields.setAccessibleName("Fields of the file")
        self.file.setAccessibleName("File to preview")
        self.lines, self.read_as = (
            TableView(session.workers, session.jobs, "Preview"),
            ShortLabel("muted"),
        )
        self.add = button("Add", self.accept, "primary")
        self.add.setProperty("default", True)
        self._lay_out()
        self.separately.toggled.connect(self.name.setDisabled)
        self.name.textChanged.connect(self._check_name)
        self.separately.toggled.connect(self._check_name)
        self.fields.textActivated.connect(self.text_field.setText)
        self.format.currentIndexChanged.connect(self.text_field.clear)
        for changed in (
            self.format.currentIndexChanged,
            self.encoding.currentIndexChanged,
            self.text_field.textChanged,
            self.replace.toggled,
            self.file.activated,
        ):
            changed.connect(self._preview)
        self.accepted.connect(self._add)
        self.finished.connect(self._queue.drop)
        session.project_changed.connect(self.reject)
        self._preview()

    def _lay_out(self) -> None:
        paths, names = self._paths, ShortLabel(bold=True)
        more = f" and {len(paths) - 6:,} more" if len(paths) > 6 else ""
        names.setText(", ".join(f"\u2066{printable(path.name)}\u2069" for path in paths[:6]) + more)
        form = QFormLayout()
        form.addRow("Name", self.name)
        if len(paths) > 1:
            form.addRow("", self.separately)
        form.addRow("", self.evaluation)
        form.addRow("Language", self.language)
        form.addRow("Format", self.format)
        form.addRow("Field or column", row(self.text_field, self.fields, grow=self.text_field))
        form.addRow("Encoding", row(self.encoding, self.replace, grow=self.encoding))
        self.lines.header.insertWidget(1, self.read_as)
        self.lines.header.insertWidget(self.lines.header.count() - 1, self.file)
        self.file.setFixedWidth(180)
        self.fields.setFixedWidth(140)
        for unwanted in (self.lines.filter, self.file, self.fields, self.notes):
            unwanted.hide()
        buttons = row(self._problem, None, button("Cancel", self.reject), self.add)
        parts = (names, form, self.notes, self.lines, buttons)
        self.setLayout(column(*parts, grow=self.lines, gap=12, margin=16))
        self.resize(700, 620)

    def _taken(self) -> set[str]:
        return {corpus.name for corpus in self._session.state.contents.corpora}

    def _free_name(self) -> str:
        return free_name(default_name(self._paths), self._taken())

    def _check_name(self) -> None:
        taken = self.name.isEnabled() and bool(look_alike(self.name.text(), self._taken()))
        self._problem.setText("This name is taken." if taken else "")
        self.add.setEnabled(not taken)

    def _reading(self) -> Reading:
        chosen = self.text_field.text().strip() or None
        encoding, replace = self.encoding.currentData(), self.replace.isChecked()
        language = self.language.text().strip() or None
        return Reading(self.format.currentData(), chosen, encoding, replace, language)

    def _preview(self) -> None:
        given = (self._paths, self._reading(), max(0, self.file.currentIndex()))
        self.read_as.setText("Reading…")
        self._queue.replace(Task(lambda p: preview_file(*given, p), self._show, kernels=False))

    def _show(self, shown: FilePreview) -> None:
        reader, lines = READERS.get(shown.format), shown.lines
        counts = bool(reader and reader.gives_counts and shown.counts)
        how = [reader.label if reader else "", shown.encoding and encoding_title(shown.encoding)]
        self.read_as.setText(" · ".join(filter(None, how)))
        notes = [str(shown.problem)] if shown.problem else shown.notes
        told = without_flags("\n".join([*notes[:4], *self._already(shown)]))
        for folder in {path.parent for path in self._paths if isinstance(path, Path)}:
            told = told.replace(f"{folder}{os.sep}", "") if folder.name else told
        self.notes.setText(told)
        self.notes.setVisible(bool(self.notes.text()))
        set_role(self.notes, "warning" if shown.problem else "muted")
        columns: list[Column] = [
            Numbers("Row" if counts else "Line", "", np.arange(1, len(lines) + 1)),
            Words(
                "Word" if counts else "Text",
                "",
                Strings.of(lines),
                None,
                lambda k: isolated(with_controls_named(lines[k])),
            ),
            Numbers("Count", "", np.array(shown.counts, np.int64)),
        ]
        self.lines.show_data(
            Table(len(lines), columns[: 2 + counts] if lines else []), "No text to show."
        )
        self._offer(shown, reader)

    def _already(self, shown: FilePreview) -> list[str]:
        places = set(shown.places)
        corpora = self._session.state.contents.corpora
        names = [f"“{c.name}”" for c in corpora if any(file.path in places for file in c.files)]
        which = "This file was" if len(places) == 1 else "Some of these files were"
        return [f"{which} added before, to {', '.join(names)}."] if names else []

    def _offer(self, shown: FilePreview, reader: CorpusReader | None) -> None:
        """The files to preview, and the fields to choose from."""
        names = [Path(place).name for place in shown.places[:_MOST_FILES]]
        if names != [self.file.itemText(k) for k in range(self.file.count())]:
            self.file.clear()
            self.file.addItems(names)
        self.file.setVisible(len(names) > 1)
        if isinstance(shown.problem, NoSuchField):
            self.fields.clear()
            self.fields.addItems(shown.problem.fields[:100])
        hint = reader.field_hint if reader else ""
        self.fields.setVisible(self.fields.count() > 0 and hint == DEFAULT_FIELD)
        self.text_field.setPlaceholderText(hint or DEFAULT_FIELD)
        self.text_field.setEnabled(bool(hint) or bool(self.text_field.text()))

    def _add(self) -> None:
        separately = self.separately.isChecked()
        for paths in [[path] for path in self._paths] if separately else [self._paths]:
            name = "" if separately else self.name.text().strip()
            self._session.add_corpus(paths, name, self._reading(), self.evaluation.isChecked())
