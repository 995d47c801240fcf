"""What the views share that follow the tokenizers chosen in the sidebar."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.analysis.languages import LineCounter
from workbench.corpus import Corpus
from workbench.gui.views.base import View
from workbench.gui.widgets.basics import Empty, column, holder
from workbench.gui.widgets.working import Working
from workbench.gui.work.session import Session
from workbench.training import SavedTokenizer, TokenizerSummary

_counters: WeakKeyDictionary[SavedTokenizer, LineCounter] = WeakKeyDictionary()


class Compared(NamedTuple):
    summary: TokenizerSummary
    counter: LineCounter  # shared by all views, for as long as the tokenizer is loaded

    @property
    def name(self) -> str:
        return self.summary.name


class ComparedView(View):
    """It works only while it is shown, and only when its subject has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.work, self.empty, self._body = self.queue(), Empty("", ""), QStackedWidget()
        self.working = Working(self.work, self.invalidate)
        self._subject: object = None
        self._body.addWidget(self.empty)
        self.addWidget(holder(column(self._body, self.working, grow=self._body, gap=4)))
        for signal in (session.compared_changed, session.contents_changed, session.corpus_changed):
            signal.connect(self._review)
        session.project_changed.connect(self.forget)

    def build(self, content: QWidget) -> None:
        self._body.addWidget(content)

    def forget(self) -> None:
        """Another project has been opened."""
        self._subject = None

    def subject(self) -> object:
        """All that its content depends on."""
        contents = self.session.state.contents
        return self.compared(), self.selected(), contents.corpora, contents.parallel_sets

    def compared(self) -> list[Compared]:
        return [
            Compared(summary, _counters.setdefault(run, LineCounter(run.tokenizer)))
            for summary, run in self.session.state.compared()
        ]

    def selected(self) -> Compared | None:
        return next((c for c in self.compared() if c.summary == self.session.state.summary), None)

    def parallel_sets(self) -> list[list[Corpus]]:
        return self.session.state.contents.translations

    def say(self, title: str, text: str = "") -> None:
        """In place of the content, which an empty title brings back."""
        self.empty.heading.setText(title)
        self.empty.text.setText(text)
        self._body.setCurrentIndex(0 if title else 1)

    def needs_tokenizer(self) -> Compared | None:
        """The selected one. Without it, the view says what is missing."""
        if selected := self.selected():
            return selected
        if summary := self.session.state.summary:
            self.say(f"Loading {summary.name}…")
        else:
            self.say("No tokenizer yet", "Import one with File ▸ Import, or train one under Build.")
        return None

    def hideEvent(self, event: QHideEvent) -> None:
        if self.work.busy and not event.spontaneous():
            self.work.drop()
            self._stale = True

    def _review(self) -> None:
        if (subject := self.subject()) != self._subject:
            self._subject = subject
            self.invalidate()
