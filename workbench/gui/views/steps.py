"""The Steps view: a merge run one step at a time, forwards and backwards."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QSlider, QSpinBox

from workbench.actions import stepping
from workbench.base.progress import Progress, Status
from workbench.gui.session import Session
from workbench.gui.tasks import Task
from workbench.gui.views.base import View, typed_form
from workbench.gui.widgets.basics import (
    Empty,
    Panel,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    split,
)
from workbench.gui.widgets.columns import Column, Numbers, TableData, Words
from workbench.gui.widgets.figure import Figure
from workbench.render.standing import draw_standing
from workbench.studies.step_reasons import reason
from workbench.text.display import display_text, isolated, plain_text
from workbench.text.strings import Strings
from workbench.training.merging.stepping import Step
from workbench.training.run import Run

_ADVICE = "Train BPE or WordPiece, or open a worked example from Help ▸ Examples."


class StepsView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.step: Step | None = None
        self._run: Run | None = None
        self._replay: stepping.Replay | None = None
        self._lane = self.lane()
        self.back = button("‹ Back", lambda: self.rank.stepBy(-1), about="Ctrl+,")
        self.forward = button("Merge ›", lambda: self.rank.stepBy(1), "primary", "Ctrl+.")
        self.back.setShortcut(QKeySequence("Ctrl+,"))
        self.forward.setShortcut(QKeySequence("Ctrl+."))
        self.slider, self.rank = (
            QSlider(Qt.Orientation.Horizontal),
            QSpinBox(prefix="Step ", minimum=1),
        )
        self.rank.setAccessibleName("Step")
        self.rank.setKeyboardTracking(False)
        self.slider.setAccessibleName("Step")
        self.headline, self.reason = (
            label(scale=1.2, bold=True, wrap=True),
            label(role="muted", wrap=True),
        )
        self.reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.candidates, self._words, self.figure = self.table("Best pairs"), Panel(), Figure()
        self._words.body.addSpacing(4)
        self._words.body.addWidget(scrolling(holder(column(self.figure, None))), 1)
        controls = row(self.back, self.forward, self.slider, self.rank, grow=self.slider)
        top = holder(column(controls, self.headline, self.reason, gap=6, margin=10), "panel")
        below = split((self.candidates, 4), (self._words, 5))
        self.empty = Empty("Nothing to step through", _ADVICE)
        self.addWidget(self.empty)
        self.addWidget(holder(column(top, below, grow=below)))
        self.slider.valueChanged.connect(self.rank.setValue)
        self.rank.valueChanged.connect(self._go)
        self.candidates.row_selected.connect(self._highlight)
        self.figure.clicked.connect(lambda text: session.inspect_requested.emit(typed_form(text)))
        self._lane.reported.connect(self._report)
        for signal in (session.run_changed, session.contents_changed):  # a corpus may be back
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        run = self.session.run
        if run is self._run and self._replay:
            return
        self._lane.drop()
        self._run, self._replay, self.step = run, None, None
        refusal = (run.origin.why_no_history or stepping.why_not(run)) if run else " "
        self.empty.text.setText(f"{refusal} {_ADVICE}".strip())
        self.setCurrentIndex(not refusal)
        if run is None or refusal:
            return
        self.headline.setText("Getting ready…")
        self.reason.clear()
        self.candidates.show_data(TableData())
        self.figure.show_drawing(None)
        self._enable()
        project = self.session.project
        self._lane.add(Task(lambda p: stepping.replay(project, run, p), self._begin, self._fail))

    def _begin(self, replay: stepping.Replay) -> None:
        for control in (self.slider, self.rank):
            control.setRange(1, replay.merges + 1)
        self.rank.setValue(1)
        self._replay = replay
        self._go()

    def _fail(self, error: Exception) -> None:
        self._replay = None
        self.empty.text.setText(str(error))
        self.setCurrentIndex(0)

    def _report(self, status: Status) -> None:
        if status.seconds_left or self._replay is None:
            self.reason.setText(str(status))

    def _enable(self) -> None:
        ready, rank = self._replay is not None, self.rank.value()
        self.back.setEnabled(ready and rank > 1)
        self.forward.setEnabled(ready and rank < self.rank.maximum())
        self.slider.setEnabled(ready)
        self.rank.setEnabled(ready)

    def _go(self) -> None:
        replay, done = self._replay, self.rank.value() - 1
        self.slider.setValue(done + 1)
        self._enable()
        if replay and (run := self._run):

            def work(progress: Progress) -> tuple[Step, Run]:
                return replay.stepper.at(done, progress), run.prefix(run.history.size_after(done))

            self._lane.replace(Task(work, lambda result: self._show(*result), self._fail))

    def _show(self, step: Step, prefix: Run) -> None:
        if not (self._run and self._replay):
            return
        self.step, merges = step, self._replay.merges
        why = reason(step, self._run.settings)
        if step.done < merges:
            best = step.candidates[0]
            left, right = (display_text(step.speller.surface(k)) for k in (best.left, best.right))
            pair = isolated(f"{left}  +  {right}")
            self.headline.setText(f"Merge {step.done + 1:,} of {merges:,}:   {pair}")
        else:
            self.headline.setText("After the last merge" if merges else "This run has no merges")
            why = (
                "The run ends here. The best of these pairs would have been next."
                if step.candidates
                else why
            )
        self.reason.setText(why)
        if step.all_words:
            self._words.title.setText("The words, as they stand")
        else:
            which = "with the best pair" if step.candidates else "as they stand"
            self._words.title.setText(f"The commonest words, {which}")
        pairs = _candidates(
            step, self._run.settings.score, "wins" if step.done < merges else "next"
        )
        self.candidates.show_data(pairs, "No pair is left.")
        self._highlight(0 if step.done < merges else -1)
        if self.isVisible():  # the inspector follows, so that any word can be tried at this step
            self.session.inspect_as(prefix)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.inspect_as(None)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._go()

    def _highlight(self, row: int) -> None:
        if step := self.step:
            pair = (step.candidates[row].left, step.candidates[row].right) if row >= 0 else None
            self.figure.show_drawing(lambda width: draw_standing(step, pair, width))


def _candidates(step: Step, score: str, first: str) -> TableData:
    pairs = step.candidates

    def side(title: str, ids: list[int]) -> Words:
        surfaces = [step.speller.surface(token_id) for token_id in ids]
        return Words(
            title,
            "",
            Strings.of(map(plain_text, surfaces)),
            None,
            lambda k: display_text(surfaces[k]),
        )

    columns: list[Column] = [
        side("Left", [pair.left for pair in pairs]),
        side("Right", [pair.right for pair in pairs]),
        Numbers(
            "Count", "How often the pair now occurs.", np.array([pair.count for pair in pairs])
        ),
    ]
    if score != "frequency":
        columns.append(
            Numbers("Score", f"Its {score} score.", np.array([p.score for p in pairs]), "{:.5g}")
        )
    fates = [first if k == 0 else "tied" if pair.tied else "" for k, pair in enumerate(pairs)]
    columns.append(Words("", "", Strings.of(fates), sample="wins"))
    return TableData(len(pairs), columns)
