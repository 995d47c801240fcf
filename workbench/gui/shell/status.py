"""How the window tells of work and of problems without ever blocking."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core import Status, without_flags
from workbench.gui.widgets.basics import ShortLabel, button, column, label, row, set_role, tip
from workbench.gui.widgets.working import ProgressMeter
from workbench.gui.work.session import Session

_VIEWABLE = (".pdf", ".html", ".png", ".svg", ".csv", ".tsv", ".txt")
_INSET = 12


class Banner(QFrame):
    """A message that floats in a corner until it is dismissed or new work begins."""

    def __init__(self, session: Session, over: QWidget) -> None:
        super().__init__(over)
        self._over, self._file = over, Path()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.undo = button("Undo", session.undo, "quiet")
        self.open = button("Open", self._open, "quiet")
        dismiss = button("Dismiss", self.hide, "quiet")
        self.setLayout(
            column(self.text, row(None, self.open, self.undo, dismiss), gap=2, margin=10)
        )
        self.hide()
        over.installEventFilter(self)
        session.told.connect(self.tell)
        session.work_requested.connect(self.hide)
        session.undo_offered.connect(self.undo.show)
        session.written.connect(self._offer)

    def tell(self, text: str, problem: bool) -> None:
        """Messages add up, so that of several failed files none goes unseen."""
        text = without_flags(text)
        earlier = [] if self.isHidden() else self.text.text().split("\n")
        was_problem = bool(earlier) and self.property("role") == "problem"
        self.text.setText("\n".join(dict.fromkeys([*earlier, text])))
        set_role(self, "problem" if problem or was_problem else "banner")
        self.undo.hide()
        self.open.hide()
        self.show()
        self.raise_()
        self._place()

    def _offer(self, path: Path) -> None:
        if self.isHidden() or path.name not in self.text.text():
            self.tell(f"Wrote {path}.", False)
        # What no program is likely to show is found in its folder.
        self._file = path if path.is_dir() or path.suffix.lower() in _VIEWABLE else path.parent
        self.open.setText("Open" if self._file == path else "Open its folder")
        self.open.show()

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._file))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room, line = self._over.size(), self.fontMetrics().height()
        width = min(room.width() - 2 * _INSET, line * (20 if len(self.text.text()) < 400 else 40))
        height = min(room.height() - 2 * _INSET, self.heightForWidth(width))
        self.setGeometry(
            room.width() - width - _INSET, room.height() - height - _INSET, width, height
        )


class WorkBar(QWidget):
    """The long work under way, with the time left and a way to stop it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text, self.bar = ShortLabel("muted"), ProgressMeter()
        self.stop = button(
            "Stop", session.jobs.stop, "quiet", "Training keeps what it has learned."
        )
        self.setLayout(row(self.bar, self.stop, self.text, grow=self.text))
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.stop.sizeHint().height())
        session.jobs.changed.connect(self._changed)
        session.jobs.reported.connect(self._report)
        self._changed()

    def _changed(self) -> None:
        session = self._session
        self.bar.setVisible(session.jobs.busy)
        self.stop.setVisible(session.jobs.busy)
        if task := session.jobs.current:
            self.bar.show_fraction(None)
            self.text.setText(f"{task.title}…")
        elif session.state.is_open:
            name = session.state.project.path.name
            saved = (
                f"{name} is read-only"
                if session.state.read_only
                else f"Everything is saved in {name}"
            )
            self.text.setText(saved)
            self.text.setToolTip(tip(str(session.state.project.path)))
        else:
            self.text.setText("")

    def _report(self, status: Status) -> None:
        jobs = self._session.jobs
        if jobs.current:
            waiting = f" · {jobs.waiting} more waiting" if jobs.waiting else ""
            self.text.setText(f"{jobs.current.title} · {status}{waiting}")
            self.bar.show_fraction(status.fraction)
