"""What the pages that measure tokenizers on corpora share."""

from typing import ClassVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui.views.audit.scope_bar import ScopeBar
from workbench.gui.views.audit.state import AuditState
from workbench.gui.views.base import View
from workbench.gui.widgets.basics import Empty, column, holder
from workbench.gui.widgets.working import Working
from workbench.gui.work.tasks import TaskQueue


class AuditPage(View):
    COMMAND: ClassVar[str]  # the one that prints the same

    def __init__(self, state: AuditState) -> None:
        super().__init__(state.session)
        self.state, self.bar, self.empty = state, ScopeBar(state), Empty("", "")
        self._body = QStackedWidget()

    def build(self, content: QWidget, queue: TaskQueue) -> None:
        self.working = Working(queue, self.invalidate)
        self._body.addWidget(self.empty)
        self._body.addWidget(content)
        self.addWidget(holder(column(self.bar, self.working, self._body, grow=self._body, gap=6)))

    def follow_measuring(self) -> None:
        self.state.halted.connect(self.working.halt)
        self.state.scope_changed.connect(self.invalidate)
        self.state.measured.connect(self.invalidate)

    def say(self, title: str, text: str = "") -> None:
        """In place of the content, which an empty title brings back."""
        self.empty.heading.setText(title)
        self.empty.text.setText(text)
        self._body.setCurrentIndex(not title)

    def has_subject(self) -> bool:
        """If not, it says what is missing."""
        contents, state = self.session.state.contents, self.state
        if not contents.tokenizers:
            self.say(
                "No tokenizer to check", "Import one with File ▸ Import, or train one under Build."
            )
        elif not contents.corpora:
            self.say("No text to measure on", "Add a corpus in your language with File ▸ Add.")
        elif not (state.tokenizers and state.corpora):
            self.say("Nothing is chosen", "Tick a corpus in the sidebar.")
        return bool(state.tokenizers and state.corpora)

    def has_result(self) -> bool:
        """If not, it has the measuring started."""
        if self.has_subject() and not self.state.result:
            self.say("Not measured yet", "Every line is cut, and each cut is traced to its cause.")
            self.state.measure()
        return self.state.result is not None
