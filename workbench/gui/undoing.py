"""The renamings and removals that can be undone, back to when the project was opened."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.actions import undoing
from workbench.actions.undoing import Change
from workbench.base.errors import Cancelled
from workbench.project.connection import Unusable

if TYPE_CHECKING:
    from workbench.gui.session import Session


class History(QObject):
    offered = Signal()  # the message just told is about something that can be undone

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session = session
        self._done: list[Change] = []
        self._undone: list[Change] = []

    def rename(self, table: str, row_id: int, name: str) -> None:
        session = self._session
        work = partial(undoing.rename, session.project, table, row_id, name)
        session.change(session.edits, "", lambda _: work(), partial(self._record, table))

    def remove(self, table: str, row_id: int, name: str) -> None:
        session = self._session
        work = partial(undoing.remove, session.project, table, row_id)

        def done(change: Change) -> None:
            self._record(table, change)
            session.told.emit(change.said, False)
            self.offered.emit()

        session.change(session.jobs, f"Removing {name}", lambda _: work(), done)

    def undo(self) -> None:
        self._reverse("Undoing", self._done, self._undone)

    def redo(self) -> None:
        self._reverse("Redoing", self._undone, self._done)

    def clear(self) -> None:
        _discard(self._done)
        _discard(self._undone)

    def _record(self, table: str, change: Change) -> None:
        self._done.append(change)
        _discard(self._undone)
        if table == "gold_sets":
            self._session.gold_changed.emit()

    def _reverse(self, title: str, source: list[Change], target: list[Change]) -> None:
        session = self._session
        if not source:
            return
        change = source.pop()

        def work(_: object) -> Change:
            try:
                return change.reverse()
            except (Cancelled, Unusable):  # it may work later, unlike one whose object is gone
                session.workers.post(retry)
                raise

        def retry() -> None:
            if session.is_open and session.project is project:
                source.append(change)

        def done(reverse: Change) -> None:
            target.append(reverse)
            session.gold_changed.emit()
            session.told.emit(reverse.said, False)

        project = session.project
        session.change(session.jobs, title, work, done)


def _discard(changes: list[Change]) -> None:
    while changes:
        changes.pop().discard()
