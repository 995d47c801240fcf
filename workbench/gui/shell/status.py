"""How the window tells of work and of problems without ever blocking."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from workbench.core import Status, without_flags
from workbench.gui.widgets.basics import ShortLabel, button, label, row, set_role, tip
from workbench.gui.widgets.working import ProgressMeter
from workbench.gui.work.session import Session


class Banner(QFrame):
    """A message that stays until it is dismissed or new work begins."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.undo = button("Undo", session.undo, "quiet")
        dismiss = button("Dismiss", self.hide, "quiet")
        self.setLayout(row(self.text, self.undo, dismiss, grow=self.text, margin=8))
        self.hide()
        session.told.connect(self.tell)
        session.work_requested.connect(self.hide)
        session.undo_offered.connect(self.undo.show)

    def tell(self, text: str, problem: bool) -> None:
        """Messages add up, so that of several failed files none goes unseen."""
        text = without_flags(text)
        earlier = [] if self.isHidden() else self.text.text().split("\n")
        was_problem = bool(earlier) and self.property("role") == "problem"
        self.text.setText("\n".join(dict.fromkeys([*earlier, text])))
        set_role(self, "problem" if problem or was_problem else "banner")
        self.undo.hide()
        self.show()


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
