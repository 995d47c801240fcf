"""The Pipeline view: the inspector's text after each stage of the selected tokenizer."""

import regex

from workbench.analysis.inspection import StageTrace, trace_stages
from workbench.core import isolated
from workbench.gui.views.base import View
from workbench.gui.widgets.basics import (
    Empty,
    Panel,
    ShortLabel,
    column,
    field,
    holder,
    label,
    scrolling,
    set_role,
)
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.render import MAX_COLUMNS, MAX_LENGTH, draw_stages

_MAX_LOSSES = 12
_QUOTED = regex.compile("(?<=“)[^”\n]+")


class PipelineView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stages: StageTrace | None = None
        self._specials, self._queue = True, self.queue()
        self.text, self.figure = field("Type a sentence"), Figure()
        self._panel, self._about = Panel(), ShortLabel("muted")
        self._about.setText("Stage by stage. What is changed or lost is marked.")
        self.verdict, self.losses = label(bold=True, wrap=True), label(role="muted", wrap=True)
        self._panel.header.addWidget(self._about, 1)
        self._panel.header.addWidget(self.figure.menu())
        self._panel.body.addWidget(self.text)
        self._panel.body.addSpacing(4)
        told = column(self.verdict, self.losses, gap=2)
        self._panel.body.addWidget(scrolling(holder(column(self.figure, told, None, gap=12))), 1)
        advice = "Train a tokenizer to follow a sentence from its letters to ids and back."
        self.addWidget(Empty("No tokenizer yet", advice))
        self.addWidget(self._panel)
        self.text.textEdited.connect(session.inspect_requested.emit)
        self.figure.clicked.connect(session.entry_requested.emit)
        session.view_changed.connect(self.invalidate)

    def follow(self, text: str, specials: bool) -> None:
        if text != self.text.text():
            self.text.setText(text)
        self._specials = specials
        self.invalidate()

    def refresh(self) -> None:
        run, summary = self.session.state.viewed, self.session.state.summary
        text, specials = self.text.text(), self._specials
        self.setCurrentIndex(summary is not None)
        self._panel.title.setText(summary.name if summary else "")
        self._queue.drop()
        if not (run and text):
            self._fail("Type a sentence above, or select a word or a line anywhere." if run else "")
            return

        def show(stages: StageTrace) -> None:
            self.stages = stages
            self.figure.show_drawing(lambda width: draw_stages(run.tokenizer, stages, width))
            self.verdict.setText(stages.verdict)
            set_role(self.verdict, "" if stages.decoded == text else "warning")
            notes, more = stages.losses[:_MAX_LOSSES], len(stages.losses) - _MAX_LOSSES
            if more > 0:
                notes.append(f"And {more:,} more.")
            if len(stages.columns) > MAX_COLUMNS:
                notes.append(f"The first {MAX_COLUMNS} words are drawn.")
            if any(max(len(c.ids), len(c.original)) > MAX_LENGTH for c in stages.columns):
                notes.append(f"A word is drawn up to {MAX_LENGTH} characters or tokens.")
            self.losses.setText(_QUOTED.sub(lambda quote: isolated(quote[0]), "\n".join(notes)))

        self._queue.add(
            Task(
                lambda _: trace_stages(run.tokenizer, text, specials),
                show,
                self._fail,
                kernels=False,
            )
        )

    def _fail(self, reason: object) -> None:
        self.stages = None
        self.figure.show_drawing(None)
        self.verdict.clear()
        self.losses.setText(str(reason))
