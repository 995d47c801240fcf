"""The corpus check: each kind of fault that was found, what to do about it, and its lines."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidgetItem

from workbench.core import (
    Column,
    Numbers,
    Strings,
    Table,
    Words,
    WorkbenchError,
    counted,
    display_text,
    isolated,
)
from workbench.corpus import Corpus, CorpusFault, check_corpus
from workbench.gui.views.corpus.cleaning import CleaningDialog
from workbench.gui.widgets.basics import Empty, Panel, button, column, holder, label, plain_list
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue

_TITLE = "Corpus check"
_EXAMPLES = 200
_UNASKED_BYTES = 20_000_000  # a longer check would compete with the user's next step
_SOUGHT = (
    "mixed normalization forms, Arabic letters in Persian text, stray control characters, "
    "mojibake and repeated lines"
)


class CheckPage(QStackedWidget):
    summarized = Signal(str)  # a title for its tab

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._corpus: Corpus | None = None
        self._known: dict[str, list[CorpusFault]] = {}  # by the text's hash
        self._findings: list[CorpusFault] = []
        self.start = button("Check the corpus", self._check_as_job, "primary")
        self.empty = Empty("", "", self.start)
        self.list, self.advice = plain_list("Findings"), label(role="muted", wrap=True)
        self.list.setColumnCount(2)
        self.list.setStyleSheet("QTreeWidget { background: transparent }")
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.examples = TableView(session.workers, session.jobs, "Examples")
        found = Panel("Findings")
        self.clean = button("Make a cleaned copy…", self._offer_copy)
        found.header.addStretch(1)
        found.header.addWidget(self.clean)
        found.body.addWidget(self.list)
        found.body.addWidget(self.advice)
        self.addWidget(self.empty)
        self.addWidget(holder(column(found, self.examples, grow=self.examples)))
        self.list.currentItemChanged.connect(self._show_examples)
        self.examples.row_selected.connect(self._inspect)

    def show_corpus(self, corpus: Corpus | None) -> None:
        self._corpus = corpus
        self._queue.drop()
        self.summarized.emit(_TITLE)
        if corpus and corpus.sha256 in self._known:
            self._show(self._known[corpus.sha256])
        elif corpus and corpus.sizes.bytes <= _UNASKED_BYTES:
            self._check(self._queue, corpus)
        else:
            self._say("Not checked yet", f"The check looks for {_SOUGHT}.", offer=True)

    def _check_as_job(self) -> None:
        if self._corpus:
            self._check(self._session.jobs, self._corpus)

    def _check(self, queue: TaskQueue, corpus: Corpus) -> None:

        def done(findings: list[CorpusFault]) -> None:
            self._known[corpus.sha256] = findings
            if corpus == self._corpus:
                self._show(findings)

        def failed(error: Exception) -> None:
            if corpus == self._corpus:
                cause = str(error) if isinstance(error, WorkbenchError) else "It was stopped."
                self._say("Not checked yet", cause, offer=True)

        self._say("Checking…", f"Looking for {_SOUGHT}.")
        queue.add(
            Task(
                lambda p: check_corpus(corpus, _EXAMPLES, p).faults,
                done,
                failed,
                title=_TITLE,
                kernels=False,
            )
        )

    def _say(self, heading: str, text: str, offer: bool = False) -> None:
        self.empty.heading.setText(heading)
        self.empty.text.setText(text)
        self.start.setVisible(offer)
        self.setCurrentIndex(0)

    def _show(self, findings: list[CorpusFault]) -> None:
        self.list.clear()
        self._findings = findings
        self.summarized.emit(
            f"{_TITLE}: {counted(len(findings), 'finding') if findings else 'clean'}"
        )
        if not findings:
            self._say("Nothing found", f"The check looked for {_SOUGHT}.")
            return
        for finding in findings:
            QTreeWidgetItem(self.list, [finding.title, counted(finding.count, finding.unit)])
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * len(findings) + 4)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.setCurrentIndex(1)

    def _show_examples(self) -> None:
        if (row := self.list.currentIndex().row()) < 0:
            return
        finding = self._findings[row]
        examples = finding.examples
        remark = max((example.remark for example in examples), key=len)[:32]
        columns: list[Column] = [
            Numbers("Line", "Its number in the corpus.", np.array([e.line or 0 for e in examples])),
            Words(
                "Text",
                "",
                Strings.of(e.shown for e in examples),
                None,
                lambda k: isolated(examples[k].shown),
            ),
            Words("Remark", "", Strings.of(e.remark for e in examples), sample=remark),
        ]
        if finding.kind != "repeats":
            found = [display_text(example.match) for example in examples]
            matches, widest = Strings.of(e.match for e in examples), max(found, key=len)[:14]
            columns.insert(1, Words("Found", "", matches, None, found.__getitem__, sample=widest))
        self.advice.setText(finding.advice)
        self.examples.show_data(Table(len(examples), columns[finding.unit != "line" :]))

    def _offer_copy(self) -> None:
        if self._corpus:
            chosen = self._findings[self.list.currentIndex().row()]
            CleaningDialog(self, self._session, self._corpus, self._findings, chosen).show()

    def _inspect(self, row: int) -> None:
        finding = self._findings[self.list.currentIndex().row()]
        self._session.inspect_requested.emit(finding.examples[row].match)
