"""The user's verdicts and notes on the tokens of a cut."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.analysis.inspection import MarkedEntry
from workbench.core import display_text, isolated
from workbench.gui.widgets.basics import column, label, tip
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.tokenizer import Tokenizer

_LISTED, _NOTE_LENGTH = 8, 60


class VerdictLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._asked: tuple[Tokenizer, Sequence[int]] | None = None
        self.text = label(role="muted", wrap=True)
        self.setLayout(column(self.text))
        self.hide()
        session.verdicts_changed.connect(self._look_up)

    def follow(self, tokenizer: Tokenizer, ids: Sequence[int]) -> None:
        self._asked = (tokenizer, ids)
        self._look_up()

    def _look_up(self) -> None:
        def show(marked: list[MarkedEntry]) -> None:
            short = [_worded(tokenizer, entry, _NOTE_LENGTH) for entry in marked[:_LISTED]]
            more = [f"and {len(marked) - _LISTED} more"] if len(marked) > _LISTED else []
            whole = "\n".join(_worded(tokenizer, entry, 500) for entry in marked[: 4 * _LISTED])
            self._say(f"You marked  {';  '.join([*short, *more])}" if marked else "", whole)

        def failed(error: Exception) -> None:
            self._say("Your verdicts could not be read.", str(error))

        if self._asked:
            project, (tokenizer, ids) = self._session.state.project, self._asked
            self._queue.replace(
                Task(lambda _: project.verdicts.among(tokenizer, ids), show, failed, kernels=False)
            )

    def _say(self, text: str, about: str) -> None:
        self.text.setText(text)
        self.text.setToolTip(tip(about))
        self.setVisible(bool(text))


def _worded(tokenizer: Tokenizer, entry: MarkedEntry, longest: int) -> str:
    note = " ".join(entry.note.split())
    note = note[:longest] + ("…" if len(note) > longest else "")
    said = [isolated(entry.verdict)] if entry.verdict else []
    if note:
        said.append(f"“{isolated(note)}”")
    return f"{isolated(display_text(tokenizer.surface(entry.id)))}:\u00a0{', '.join(said)}"
