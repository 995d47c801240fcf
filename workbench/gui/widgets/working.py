"""The progress of a view's own work, with a way to stop it and to take it up again."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.core import Cancelled, Status
from workbench.gui.widgets.basics import ShortLabel, button, row, set_role
from workbench.gui.work.tasks import TaskQueue


class ProgressMeter(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setFixedWidth(180)

    def show_fraction(self, fraction: float | None) -> None:
        """Without one, it only shows that something is going on."""
        self.setRange(0, 0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


class Working(QWidget):
    """It takes no room while there is nothing to tell."""

    def __init__(self, queue: TaskQueue, again: Callable[[], object]) -> None:
        super().__init__()
        self._queue, self._halted = queue, False
        self.text, self._bar = ShortLabel("muted"), ProgressMeter()
        self.stop, self.again = button("Stop", queue.stop, "quiet"), button("Go on", again, "quiet")
        self.setLayout(row(self._bar, self.stop, self.again, self.text, grow=self.text))
        queue.changed.connect(self._changed)
        queue.reported.connect(self._report)
        self.hide()

    def halt(self, error: Exception) -> None:
        """For a task's `failed`."""
        self._halted, stopped = True, isinstance(error, Cancelled)
        self.text.setText("Stopped." if stopped else str(error))
        set_role(self.text, "muted" if stopped else "warning")

    def _changed(self) -> None:
        busy = self._queue.busy
        if busy:
            self._halted = False
            set_role(self.text, "muted")
            self._report(Status("Starting", None, "", None))
        self._bar.setVisible(busy)
        self.stop.setVisible(busy)
        self.again.setVisible(self._halted)
        self.setVisible(busy or self._halted)

    def _report(self, status: Status) -> None:
        self.text.setText(str(status))
        self._bar.show_fraction(status.fraction)
