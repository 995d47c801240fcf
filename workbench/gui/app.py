"""Starting the application."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.core import APPLICATION, APPLICATION_ID, resource
from workbench.gui.shell.faults import Faults
from workbench.gui.shell.window import Window
from workbench.project import Project
from workbench.render import interface_font

# Qt calls back into Python for every cell that it paints, and each call waits this long for
# the GIL while a worker runs Python.
_SWITCH_SECONDS = 0.0002
_NEW_OBJECTS = 700  # before a collection; few, so that each is short


def prepare(application: QApplication) -> None:
    application.setApplicationName(APPLICATION)
    application.setDesktopFileName(APPLICATION_ID)
    application.setWindowIcon(QIcon(str(resource("icons", "application.svg"))))
    application.setStyle("Fusion")
    application.setFont(interface_font())
    sys.setswitchinterval(_SWITCH_SECONDS)
    # A collection on a worker could destroy Qt objects there, so only this thread collects.
    gc.disable()
    timer = QTimer(application, interval=500)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    counts = gc.get_count()
    if counts[0] > _NEW_OBJECTS:
        gc.collect(2 if counts[2] > 10 else 1 if counts[1] > 10 else 0)


def run(project: Project | None, paths: Sequence[Path] = ()) -> int:
    """`paths` are taken as if they had been dropped into the window."""
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = Window()
    window.session.workers.compile_kernels()
    Faults(window, window.session).install()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.restore_place()
    window.show()
    if project:
        window.files.show_project(lambda _: project)
    elif paths:
        window.session.workers.post(lambda: window.files.take(paths))
    window.built.connect(gc.freeze)
    return application.exec()
