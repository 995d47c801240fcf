"""Start the real application, and end the process as soon as it has got somewhere.

python -m tests.benchmarks.launching usable|furnished|opened [PROJECT]
python -m tests.benchmarks.launching reopened PROJECT   # from the welcome; prints the seconds
"""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.cli.main import main
from workbench.gui.shell.window import Window

GOALS = {
    "usable": lambda window: window.windowHandle().isExposed(),
    "furnished": lambda window: hasattr(window, "sidebar"),
    "opened": lambda window: window.session.state.viewed is not None and window.train.isVisible(),
}
GOALS["reopened"] = GOALS["opened"]


def watch(window, event):
    began = time.perf_counter()

    def reopen():
        nonlocal began
        began = time.perf_counter()
        window.files.open_project(recent)

    def look():
        if GOALS[goal](window):
            window.repaint()
            print(time.perf_counter() - began, flush=True)
            os._exit(0)

    if recent:
        window.built.connect(lambda: QTimer.singleShot(200, reopen))

    timer = QTimer(window, interval=0)
    timer.timeout.connect(look)
    timer.start()
    QTimer.singleShot(0, lambda: timer.setInterval(5))


if __name__ == "__main__":
    goal, sys.argv[1] = sys.argv[1], "open"
    recent = Path(sys.argv.pop()) if goal == "reopened" else None
    Window.showEvent = watch
    main()
