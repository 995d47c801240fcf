"""The renamings and removals that can be undone, back to when the project was opened."""

from workbench.project import Undoable


class UndoStack:
    def __init__(self) -> None:
        self.done: list[Undoable] = []
        self.undone: list[Undoable] = []

    def record(self, change: Undoable) -> None:
        self.done.append(change)
        _discard(self.undone)

    def clear(self) -> None:
        _discard(self.done)
        _discard(self.undone)


def _discard(changes: list[Undoable]) -> None:
    while changes:
        changes.pop().discard()
