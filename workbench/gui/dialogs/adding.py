"""The question asked before files are added: as how many corpora, and read how. With a preview."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QWidget

from workbench.core import (
    Column,
    Numbers,
    Progress,
    Strings,
    Table,
    Words,
    counted,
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
    are_several_languages,
    default_name,
    encoding_title,
    one_language,
    preview_file,
)
from workbench.gui.dialogs.language import UNKNOWN, language_field, spelled, typed_language
from workbench.gui.dialogs.tier_list import TierList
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
from workbench.gui.work.added import besides_tiers, tell_added
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import Added

_RECOGNISED = "Recognised from the file"
_MOST_FILES, _MOST_SIDES = 500, 3
_ONE, _BY_LANGUAGE, _BY_FILE, _BY_ITEM = _GROUPINGS = (
    "One corpus",
    "A corpus for each language",
    "A corpus for each file",
    "A corpus for each folder or archive",
)


def _choice(options: Mapping[str, str]) -> QComboBox:
    box = QComboBox(maxVisibleItems=16)
    box.addItem(_RECOGNISED, None)
    for value, text in options.items():
        box.addItem(text, value)
    return box


def _text_column(title: str, lines: list[str]) -> Words:
    return Words(
        title, "", Strings.of(lines), None, lambda k: isolated(with_controls_named(lines[k]))
    )


class AddDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, paths: Sequence[Given]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._paths = session, list(paths)
        self._queue = TaskQueue(session.workers, self)
        self.name, self.text_field = field(self._free_name(), False), field(DEFAULT_FIELD, False)
        self.language, self.tiers = language_field(session.workers), TierList()
        self.outcome, self._shown = label(bold=True, wrap=True), FilePreview()
        self._form = QFormLayout()
        self._problem, self.notes = label(role="warning"), label(wrap=True)
        self.grouping = QComboBox()
        folders = any(isinstance(p, Path) and (p.is_dir() or p.suffix == ".zip") for p in paths)
        self.grouping.addItems(_GROUPINGS if folders and len(paths) > 1 else _GROUPINGS[:-1])
        self.parallel = QCheckBox("They are translations: line n is the same sentence in each")
        self.evaluation = QCheckBox("For evaluation only: never train on it unless chosen")
        self.format = _choice({name: reader.label for name, reader in READERS.items()})
        self.encoding = _choice(TITLES)
        self.replace = QCheckBox("Replace bad bytes")
        self.replace.setToolTip(
            tip("Bytes that spell nothing become \ufffd instead of being refused.")
        )
        self.fields, self.file = QComboBox(placeholderText="Choose…"), QComboBox()
        self.fields.setAccessibleName("Fields of the file")
        self.file.setAccessibleName("File to preview")
        self.lines = TableView(session.workers, session.jobs, "Preview")
        self.read_as = ShortLabel("muted")
        self.add = button("Add", self.accept, "primary")
        self.add.setProperty("default", True)
        self._lay_out()
        for edited in (self.name.textChanged, self.language.textChanged):
            edited.connect(self._review)
        self.grouping.currentIndexChanged.connect(self._review)
        self.parallel.toggled.connect(self.evaluation.setChecked)
        self.parallel.toggled.connect(self._review)
        self.tiers.changed.connect(self._tiers_ticked)
        self.format.currentIndexChanged.connect(self._forget_tiers)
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
        form = self._form
        form.addRow("Add as", self.grouping)
        form.addRow("Name", self.name)
        form.addRow("", self.parallel)
        form.addRow("", self.evaluation)
        form.addRow("Language", self.language)
        form.addRow("Format", self.format)
        self._field_row = row(self.text_field, self.fields, grow=self.text_field)
        form.addRow("Field or column", self._field_row)
        form.addRow("Encoding", row(self.encoding, self.replace, grow=self.encoding))
        form.addRow("Tiers", self.tiers)
        for unwanted_row in (self.grouping, self.parallel, self.tiers):
            form.setRowVisible(unwanted_row, False)
        self.lines.header.insertWidget(1, self.read_as)
        self.lines.header.insertWidget(self.lines.header.count() - 1, self.file)
        self.file.setFixedWidth(180)
        self.fields.setFixedWidth(140)
        for unwanted in (self.lines.filter, self.file, self.fields, self.notes):
            unwanted.hide()
        buttons = row(self._problem, None, button("Cancel", self.reject), self.add)
        parts = (names, self.outcome, form, self.notes, self.lines, buttons)
        self.setLayout(column(*parts, grow=self.lines, gap=12, margin=16))
        self.resize(740, 660)

    def _taken(self) -> set[str]:
        return {corpus.name for corpus in self._session.state.contents.corpora}

    def _free_name(self) -> str:
        return free_name(default_name(self._paths), self._taken())

    def _propose(self, shown: FilePreview) -> None:
        """When the files are first seen, and when they turn out to be something else."""
        before, self._shown = self._shown, shown
        if (before.places, bool(before.sides)) != (shown.places, bool(shown.sides)):
            several = are_several_languages(shown.languages) or shown.sides
            self.grouping.setCurrentText(_BY_LANGUAGE if several else _ONE)
            if shown.parallel and not shown.sides:
                self.parallel.setChecked(True)
        self._review()

    def _review(self) -> None:
        shown, grouping = self._shown, self.grouping.currentText()
        one = grouping == _ONE and not shown.sides
        self._form.setRowVisible(self.grouping, len(shown.places) > 1)
        self._form.setRowVisible(self.name, one)
        can_be_parallel = grouping in (_BY_LANGUAGE, _BY_FILE) and not shown.sides
        self._form.setRowVisible(self.parallel, can_be_parallel)
        if not can_be_parallel:
            self.parallel.setChecked(False)
        self.evaluation.setEnabled(not self.parallel.isChecked())
        self._form.setRowVisible(self.language, grouping != _BY_LANGUAGE and not shown.sides)
        if known := one_language(shown.languages):
            self.language.setPlaceholderText(f"{spelled(known)}, as the file says")
        self.outcome.setText(_outcome(shown, grouping, self.parallel.isChecked()))
        self.outcome.setVisible(bool(self.outcome.text()))
        problem = ""
        if one and look_alike(self.name.text(), self._taken()):
            problem = "This name is taken."
        elif self._language() is None:
            problem = UNKNOWN
        elif shown.tiers and not self.tiers.ticked():
            problem = "Tick a tier to read."
        self._problem.setText(problem)
        self.add.setEnabled(not problem)

    def _language(self) -> str | None:
        return typed_language(self.language) if self._form.isRowVisible(self.language) else ""

    def _tiers_ticked(self) -> None:
        if self.tiers.named:
            self._preview()
        self._review()

    def _forget_tiers(self) -> None:
        self.tiers.named = ()

    def _reading(self) -> Reading:
        chosen = self.text_field.text().strip() or None
        encoding, replaces = self.encoding.currentData(), self.replace.isChecked()
        return Reading(
            self.format.currentData(), chosen, encoding, replaces, None, self.tiers.named
        )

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
        notes = besides_tiers(notes)
        told = without_flags("\n".join([*notes[:4], *self._already(shown)]))
        for folder in {path.parent for path in self._paths if isinstance(path, Path)}:
            told = told.replace(f"{folder}{os.sep}", "") if folder.name else told
        self.notes.setText(told)
        self.notes.setVisible(bool(self.notes.text()))
        set_role(self.notes, "warning" if shown.problem else "muted")
        columns: list[Column] = [
            Numbers("Row" if counts else "Line", "", np.arange(1, len(lines) + 1)),
            _text_column("Word" if counts else "Text", lines),
            Numbers("Count", "", np.array(shown.counts, np.int64)),
        ]
        columns = columns[: 2 + counts]
        if shown.sides:
            columns[1:] = [_text_column(*side) for side in islice(shown.sides.items(), _MOST_SIDES)]
        self.lines.show_data(Table(len(lines), columns if lines else []), "No text to show.")
        self._offer(shown, reader)
        self._propose(shown)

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
        self.text_field.setPlaceholderText(hint or DEFAULT_FIELD)
        self.text_field.setEnabled(bool(hint) or bool(self.text_field.text()))
        self._form.setRowVisible(self._field_row, not shown.tiers or self.text_field.isEnabled())
        self.fields.setVisible(self.fields.count() > 0 and hint == DEFAULT_FIELD)
        self._form.setRowVisible(self.tiers, len(shown.tiers) > 1 or bool(self.tiers.named))
        self.tiers.show_tiers(shown.tiers, shown.chosen)

    def _add(self) -> None:
        grouping, parallel = self.grouping.currentText(), self.parallel.isChecked()
        # Items that are added one by one do not fail together.
        apart = grouping in (_BY_FILE, _BY_ITEM) and not parallel
        for paths in [[path] for path in self._paths] if apart else [self._paths]:
            self._add_files(paths, grouping, parallel)

    def _add_files(self, paths: Sequence[Given], grouping: str, parallel: bool) -> None:
        session, corpora = self._session, self._session.state.project.corpora
        reading = replace(self._reading(), language=self._language() or None)
        evaluation, named = self.evaluation.isChecked(), self._form.isRowVisible(self.name)
        # Before the preview has shown what the files are, a name that was not typed says nothing.
        settled = self._shown.places or self.name.text() != self._free_name()
        typed, usual = self.name.text().strip() if named and settled else "", default_name(paths)

        def work(progress: Progress) -> Added:
            name = typed or None
            if grouping == _BY_ITEM:
                name = free_name(usual, {corpus.name for corpus in corpora})
            each = grouping == _BY_FILE
            return corpora.add(
                paths, name, reading, evaluation, progress, each, parallel, rename=True
            )

        session.change(
            session.jobs, f"Adding {typed or usual}", work, partial(tell_added, session), True
        )


def _outcome(shown: FilePreview, grouping: str, parallel: bool) -> str:
    """What adding will give, where that is more than one plain corpus."""
    languages = set(filter(None, shown.languages))
    if shown.sides:
        return f"This is one text in {len(shown.sides):,} languages. Each becomes a corpus."
    if shown.analysed and shown.chosen:
        words = counted(shown.analysed, "analysed word")
        return f"This interlinear text gives a corpus, and a gold set of {words}."
    if len(languages) < 2:
        return ""
    files = f"{len(shown.places):,} files in {len(languages):,} languages"
    if grouping == _ONE:
        return f"These {files} will be mixed in one corpus."
    return f"These are {files}{', translations of each other' if parallel else ''}."
