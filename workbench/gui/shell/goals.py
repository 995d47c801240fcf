"""What a user can come to do. Each goal asks only for what the project lacks."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QObject

from workbench.gui.shell.files import Files
from workbench.gui.work.session import Session

Need = Literal["tokenizer", "corpus"]


class Goal(NamedTuple):
    title: str
    about: str
    needs: tuple[Need, ...]
    page: str
    without_text: str = ""  # the page that answers while there is no corpus


GOALS = (
    Goal(
        "Check a model for my language",
        "See what GPT-2, BERT or another does to it, and why. You need no text.",
        ("tokenizer",),
        "Findings",
        "Languages",
    ),
    Goal(
        "Build a vocabulary",
        "Train one on your own text, fair to every language in it.",
        ("corpus",),
        "Train",
    ),
    Goal(
        "Improve a tokenizer",
        "Add what your language lacks, and export it for fine-tuning.",
        ("tokenizer", "corpus"),
        "Mend",
    ),
)


class Pursuit(QObject):
    """Follows one goal from dialog to dialog. One that is cancelled simply leads no further."""

    def __init__(self, session: Session, files: Files) -> None:
        super().__init__(files)
        self._session, self._files = session, files
        self._goal: Goal | None = None
        self._asked: Need | None = None
        session.project_changed.connect(self._give_up)
        session.jobs.changed.connect(self._go_on)

    def begin(self, goal: Goal) -> None:
        if not self._session.state.is_open:
            self._files.new_project(then=lambda: self.begin(goal))
            return
        self._goal, self._asked = goal, None
        self._session.page_requested.emit(self._page(goal))
        self._go_on()

    def _give_up(self) -> None:
        self._goal = None

    def _page(self, goal: Goal) -> str:
        has_text = self._session.state.contents.corpora
        return goal.page if has_text else goal.without_text or goal.page

    def _go_on(self) -> None:
        if not (goal := self._goal):
            return
        contents = self._session.state.contents
        has = {"tokenizer": contents.tokenizers, "corpus": contents.corpora}
        need = next((need for need in goal.needs if not has[need]), None)
        if need is None:
            self._goal = None
            self._session.page_requested.emit(self._page(goal))
            training = [each for each in contents.corpora if not each.evaluation]
            if goal.page == "Train" and len({each.language for each in training}) > 1:
                self._session.training_requested.emit(training)
        elif need != self._asked:
            self._asked = need
            # Later, since a file dialog would hold up whoever sent the signal.
            self._session.workers.post(
                self._files.choose_import if need == "tokenizer" else self._files.choose_files
            )
