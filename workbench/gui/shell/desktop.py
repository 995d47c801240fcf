"""The menu item that puts the workbench into the desktop's own menu, and takes it out."""

from PySide6.QtWidgets import QMenu

from workbench.core import HAS_MENU, MenuChange, add_to_menu, is_in_menu, remove_from_menu
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue

_ADD, _REMOVE = "Add to the Applications Men&u", "Remove from the Applications Men&u"
_ADDED = "The workbench is in your applications menu, and is the program for your projects."
_REMOVED = "The workbench is no longer in your applications menu. Your projects stay as they are."


def offer_desktop_entry(menu: QMenu, session: Session) -> None:
    if not HAS_MENU:
        return
    action, queue = menu.addAction(_ADD), TaskQueue(session.workers, menu, keeps_work=True)

    def change() -> None:
        work, told = (
            (add_to_menu, _ADDED) if action.text() == _ADD else (remove_from_menu, _REMOVED)
        )

        def done(change: MenuChange) -> None:
            session.told.emit(" ".join([told, *change.notes]), bool(change.notes))

        queue.add(Task(lambda _: work(), done, kernels=False))

    menu.aboutToShow.connect(lambda: action.setText(_REMOVE if is_in_menu() else _ADD))
    action.triggered.connect(lambda: change())
