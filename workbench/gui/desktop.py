"""The menu item that puts the workbench into the desktop's own menu, and takes it out."""

from PySide6.QtWidgets import QMenu

from workbench.actions import desktop
from workbench.gui.session import Session
from workbench.gui.tasks import Lane, Task

_ADD, _REMOVE = "Add to the Applications Men&u", "Remove from the Applications Men&u"
_ADDED = "The workbench is in your applications menu, and is the program for your projects."
_REMOVED = "The workbench is no longer in your applications menu. Your projects stay as they are."


def offer_desktop_entry(menu: QMenu, session: Session) -> None:
    if not desktop.AVAILABLE:
        return
    action, lane = menu.addAction(_ADD), Lane(session.workers, menu, keeps_work=True)

    def change() -> None:
        work, told = (
            (desktop.install, _ADDED) if action.text() == _ADD else (desktop.remove, _REMOVED)
        )

        def done(change: desktop.Change) -> None:
            session.told.emit(" ".join([told, *change.notes]), bool(change.notes))

        lane.add(Task(lambda _: work(), done, kernels=False))

    menu.aboutToShow.connect(lambda: action.setText(_REMOVE if desktop.is_installed() else _ADD))
    action.triggered.connect(lambda: change())
