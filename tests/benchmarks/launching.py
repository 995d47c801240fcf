"""Start the real application, and end the process as soon as it has got somewhere.

python -m tests.benchmarks.launching usable|furnished|opened [PROJECT]
"""

import os
import sys

from PySide6.QtCore import QTimer

from workbench.cli.main import main
from workbench.gui.shell.window import Window

GOALS = {
    "usable": lambda window: window.windowHandle().isExposed(),
    "furnished": lambda window: hasattr(window, "sidebar"),
    "opened": lambda window: window.session.state.viewed is not None and window.train.isVisible(),
}


def watch(window, event):
    def look():
        if GOALS[goal](window):
            window.repaint()
            os._exit(0)

    timer = QTimer(window, interval=0)
    timer.timeout.connect(look)
    timer.start()
    QTimer.singleShot(0, lambda: timer.setInterval(5))


if __name__ == "__main__":
    goal, sys.argv[1] = sys.argv[1], "open"
    Window.showEvent = watch
    main()
