"""Unexpected exceptions: logged, shown without blocking, and survived."""

import logging
import platform
import sys
import threading
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from platformdirs import user_log_path
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from workbench.core import APPLICATION_ID, Cancelled, WorkbenchError, explained, printable
from workbench.gui.dialogs.about import SYSTEM
from workbench.gui.widgets.basics import button, column, label, row
from workbench.gui.work.session import Session

_LOG_BYTES = 1_000_000
_MOST_LINES = 2000
_log = logging.getLogger("workbench")


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget, log: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.summary = label(wrap=True)
        self.details = QPlainTextEdit(f"{SYSTEM}, {platform.platform()}", readOnly=True)
        self.details.setMaximumBlockCount(_MOST_LINES)
        self.details.setAccessibleName("Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("Copy the details", self._copy)
        kept = label(f"They are also in {log}" if log else "", "muted", wrap=True)
        kept.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = label("The workbench ran into a fault of its own", scale=1.2, bold=True)
        advice = "These details help to mend it. They may quote your text and name your files."
        parts = (heading, self.summary, label(advice, "muted", wrap=True), self.details, kept)
        buttons = row(self.copy, None, button("Carry on", self.close, "primary"))
        self.setLayout(column(*parts, buttons, grow=self.details, margin=16))
        self.resize(680, 440)

    def add(self, error: BaseException, details: str) -> None:
        what = "The computer ran out of memory, so the" if isinstance(error, MemoryError) else "The"
        self.summary.setText(
            f"{what} last step was not finished. All that was saved is safe, and you can carry on."
        )
        self.details.appendPlainText(f"\n{details.rstrip()}")
        self.copy.setText("Copy the details")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("Copied")


class Faults:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session
        self._log: Path | None = None
        self._seen: set[str] = set()
        self.dialog: FaultDialog | None = None

    def install(self) -> None:
        log = user_log_path(APPLICATION_ID) / "workbench.log"
        try:
            log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(log, "a", _LOG_BYTES, 1, "utf-8", errors="replace")
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            _log.addHandler(handler)
            self._log = log
        except OSError:
            pass  # without a handler, the log goes to the terminal
        sys.excepthook = self._caught
        threading.excepthook = lambda e: self._caught(e.exc_type, e.exc_value, e.exc_traceback)

    def _caught(
        self, _: type[BaseException], error: BaseException | None, __: TracebackType | None
    ) -> None:
        """On any thread, and perhaps in the middle of painting."""
        if error is not None and not isinstance(error, Cancelled):
            told = explained(error)
            self._session.workers.post(lambda: self._tell(told))
            if not isinstance(error, WorkbenchError):
                _log.error("Unexpected fault in %s", SYSTEM, exc_info=error)

    def _tell(self, error: BaseException) -> None:
        if isinstance(error, WorkbenchError):
            self._session.complain(error)
            return
        details = printable("".join(traceback.format_exception(error)))
        # A fault in painting would otherwise bring the dialog back as soon as it is closed.
        painting = details in self._seen and "in paint" in details
        if painting or not self._window.isVisible():
            return
        if self.dialog is None:
            self.dialog = FaultDialog(self._window, self._log)
        if details not in self._seen:
            self._seen.add(details)
            self.dialog.add(error, details)
        self.dialog.show()
