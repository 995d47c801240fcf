"""The bar under the vocabulary, and its keys: verdicts, notes, undo and redo."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from workbench.analysis.inspection import VERDICTS, MarkTable
from workbench.core import Progress, Status, counted
from workbench.gui.widgets.basics import ShortLabel, button, field, literal, menu_button, row, tip
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.project import MarkChange, MarkJournal, entries_in
from workbench.tokenizer import Tokenizer

T = TypeVar("T")
_Keys = QKeySequence.StandardKey
_TITLE = "Marking"
_PERSIAN_ZERO = 0x06F0


class MarkingBar(QWidget):
    restored = Signal(int)  # the one entry that an undo or a redo changed

    def __init__(self, session: Session, table: TableView) -> None:
        super().__init__()
        self._session, self._table = session, table
        self._journal: MarkJournal | None = None
        self._tokenizer: Tokenizer | None = None
        self._marks, self._ids, self._last_tag = MarkTable.of(0, []), np.empty(0, np.int64), ""
        self.note, self.menu = field("Note", clearable=False), QMenu(self)
        self.mark = menu_button([], "Mark as…", "Mark the selected entries")
        self.mark.setMenu(self.menu)
        self.mark.setToolTip(tip("Or press M, W, F or J in the table."))
        self.status = ShortLabel("muted")  # for the view to place
        self._tags = QMenu("Your tags", self)
        self._offer_marks()
        self.undo = self._action("Undo", lambda: self._reverse(MarkJournal.undo, "Undone"))
        self.redo = self._action("Redo", lambda: self._reverse(MarkJournal.redo, "Redone"))
        self.undo.setShortcuts(_Keys.Undo)
        self.redo.setShortcuts(_Keys.Redo)
        self.remove = button(
            "Remove these entries…", self._remove, "quiet", "Preview a tokenizer without them."
        )
        removal = self._action("Remove these entries…", self._remove)
        self._on_selection = [*self.menu.actions(), removal]
        divider = QAction(self)
        divider.setSeparator(True)
        table.view.addActions([divider, *self._on_selection])
        table.addAction(self._action("Stop", self._escape, "Escape"))
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(table.view.setFocus)
        self.setLayout(
            row(self.mark, self.note, *map(_button, (self.undo, self.redo)), self.remove, gap=6)
        )
        table.selection_changed.connect(self._follow_selection)
        session.edits.reported.connect(self._report)
        session.leaving.connect(self._save_note)
        session.project_changed.connect(self._forget)
        self._forget()

    def _offer_marks(self) -> None:
        # Digits as well as initials, which other keyboard layouts lack.
        for number, (verdict, meaning) in enumerate(VERDICTS.items(), 1):
            keys = (verdict[0], str(number), chr(_PERSIAN_ZERO + number))
            action = self._action(verdict.capitalize(), partial(self._judge, verdict), *keys)
            action.setToolTip(tip(meaning))
            self.menu.addAction(action)
        self.menu.addMenu(self._tags)
        self.menu.addAction(self._action("Another tag…", self._ask_for_tag, "T"))
        self.menu.addAction(
            self._action(
                "No verdict", partial(self._judge, ""), "Backspace", "0", chr(_PERSIAN_ZERO)
            )
        )
        self.menu.addAction(self._action("Write a note", self._begin_note, "N", "Return", "Enter"))
        self.menu.addSeparator()
        self.menu.setToolTipsVisible(True)

    def _action(self, text: str, call: Callable[[], object], *keys: str) -> QAction:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.triggered.connect(lambda: call())
        return action

    def take(self, tokenizer: Tokenizer | None, marks: MarkTable) -> None:
        if tokenizer is not self._tokenizer:
            self._save_note()
            self._ids = self._ids[:0]
            self.status.clear()
        self._tokenizer, self._marks = tokenizer, marks
        self._tags.clear()
        for tag in marks.own_tags:
            offered = self._tags.addAction(literal(tag))
            offered.triggered.connect(lambda *_, tag=tag: self._judge(tag))
        self._tags.menuAction().setVisible(bool(marks.own_tags))
        self._show()

    def _forget(self) -> None:
        self._journal = (
            MarkJournal(self._session.state.project.verdicts)
            if self._session.state.is_open
            else None
        )
        self._tokenizer, self._ids = None, self._ids[:0]
        self.note.setModified(False)
        self._show()

    def _follow_selection(self) -> None:
        ids = self._table.selected_rows() if self._tokenizer else self._ids[:0]
        if not np.array_equal(ids, self._ids):
            self._save_note()
            self._ids = ids
            self._show()

    def _show(self) -> None:
        count, journal = len(self._ids), self._journal
        for each in (self.mark, self.note, self.remove):
            each.setEnabled(count > 0)
        for action in self._on_selection:
            action.setEnabled(count > 0)
        self.undo.setEnabled(bool(journal and journal.done))
        self.redo.setEnabled(bool(journal and journal.undone))
        notes = self._marks.notes[self._ids]
        alike = count > 0 and notes.min() == notes.max()
        hint = f"A note on {counted(count, 'entry', 'entries')}" if count > 1 else "A note (N)"
        hint += "" if alike else ", in place of their own"
        self.note.setPlaceholderText(hint if count else "Select entries to mark them")
        if not self.note.isModified():
            self.note.setText(self._marks.note_texts[notes[0]] if alike else "")
            self.note.setCursorPosition(0)

    def _judge(self, verdict: str) -> None:
        self._save_note()
        self._write(verdict, None)
        if verdict and len(self._ids) == 1:
            self._table.select_next()
        self._table.view.setFocus()

    def _ask_for_tag(self) -> None:
        def chosen(tag: str) -> None:
            if tag.strip():
                self._last_tag = tag
                self._judge(tag)

        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Your own tag")
        dialog.setLabelText(f"Mark {counted(len(self._ids), 'entry', 'entries')} as")
        dialog.setTextValue(self._last_tag)
        dialog.textValueSelected.connect(chosen)
        dialog.open()

    def _begin_note(self) -> None:
        self.note.setFocus()
        self.note.end(False)

    def _save_note(self) -> None:
        if self.note.isModified():
            self.note.setModified(False)
            self._write(None, self.note.text())

    def _escape(self) -> None:
        """Abandons a note that is being written, or else stops an edit that is being saved."""
        if self._saving and not self.note.hasFocus():
            self._session.edits.stop()
        self.note.setModified(False)
        self._show()
        self._table.view.setFocus()

    def _write(self, verdict: str | None, note: str | None) -> None:
        def done(change: MarkChange) -> None:
            count = len(change.after)
            self.status.setText(f"Changed {count:,} of {len(ids):,}" if len(ids) > 1 else "")

        def keep_note() -> None:
            if note and self._ids is ids:
                self.note.setText(note)
                self.note.setModified(True)

        journal, tokenizer, ids = self._journal, self._tokenizer, self._ids
        if journal and tokenizer and len(ids):
            work = partial(journal.mark, tokenizer, ids.tolist(), verdict, note)
            self._edit(work, done, keep_note)
            self.undo.setEnabled(True)  # at once, for it waits its turn behind this edit

    def _reverse(self, step: Callable[[MarkJournal, Progress], MarkChange], word: str) -> None:
        journal, tokenizer = self._journal, self._tokenizer
        if not (journal and tokenizer):
            return

        def work(progress: Progress) -> tuple[int, list[int]]:
            change = step(journal, progress)
            return len(change.after), entries_in(tokenizer, change)

        def done(found: tuple[int, list[int]]) -> None:
            count, here = found
            self.status.setText(f"{word} for {counted(count, 'token')}" if count else "")
            if len(here) == 1 and tokenizer is self._tokenizer:
                self.restored.emit(here[0])

        self._save_note()
        self._edit(work, done)
        self.redo.setEnabled(True)

    def _edit(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        unsaved: Callable[[], None] = lambda: None,
    ) -> None:
        def finished(result: T) -> None:
            done(result)
            session.verdicts_changed.emit()

        def failed(error: Exception) -> None:
            self.status.setText("Nothing was changed")
            session.complain(error)
            self._show()
            unsaved()

        session = self._session
        session.edits.add(Task(work, finished, failed, title=_TITLE, kernels=False))

    @property
    def _saving(self) -> bool:
        task = self._session.edits.current
        return task is not None and task.title == _TITLE

    def _report(self, status: Status) -> None:
        if self._saving and status.fraction:
            self.status.setText(f"{status.fraction:.0%} done. Esc stops.")

    def _remove(self) -> None:
        self._session.removal_requested.emit(np.sort(self._ids).tolist())


def _button(action: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setProperty("role", "quiet")
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{action.text()} a verdict or a note ({key})")
    return widget
