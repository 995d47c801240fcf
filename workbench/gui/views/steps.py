"""The Steps view: a merge run one step at a time, forwards and backwards."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QSlider, QSpinBox

from workbench.analysis.inspection import candidate_table, why_it_wins
from workbench.core import Progress, Status, Table, display_text, isolated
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
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.render import draw_step_words
from workbench.training import Replay, SavedTokenizer, Step, replay_run, why_no_replay

_ADVICE = "Train BPE or WordPiece, or open a worked example from Help ▸ Examples."


class StepsView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.step: Step | None = None
        self._run: SavedTokenizer | None = None
        self._replay: Replay | None = None
        self._queue = self.queue()
        self.back = button("‹ Back", lambda: self.rank.stepBy(-1), about="Ctrl+,")
        self.forward = button("Merge ›", lambda: self.rank.stepBy(1), "primary", "Ctrl+.")
        self.back.setShortcut(QKeySequence("Ctrl+,"))
        self.forward.setShortcut(QKeySequence("Ctrl+."))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.rank = QSpinBox(prefix="Step ", minimum=1)
        self.rank.setAccessibleName("Step")
        self.rank.setKeyboardTracking(False)
        self.slider.setAccessibleName("Step")
        self.headline = label(scale=1.2, bold=True, wrap=True)
        self.reason = label(role="muted", wrap=True)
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
        self._queue.reported.connect(self._report)
        for signal in (session.run_changed, session.contents_changed):  # a corpus may be back
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        run = self.session.state.run
        if run is self._run and self._replay:
            return
        self._queue.drop()
        self._run, self._replay, self.step = run, None, None
        refusal = why_no_replay(run) if run else " "
        self.empty.text.setText(f"{refusal} {_ADVICE}".strip())
        self.setCurrentIndex(not refusal)
        if run is None or refusal:
            return
        self.headline.setText("Getting ready…")
        lines = 3 if run.history.steps["language"].any() else 2  # parity also says whose turn it is
        self.reason.setMinimumHeight(lines * self.fontMetrics().lineSpacing())
        self.reason.clear()
        self.candidates.show_data(Table())
        self.figure.show_drawing(None)
        self._enable()
        corpora = self.session.state.contents.corpora
        self._queue.add(Task(lambda p: replay_run(run, corpora, p), self._begin, self._fail))

    def _begin(self, replay: Replay) -> None:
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

            def work(progress: Progress) -> tuple[Step, SavedTokenizer]:
                return replay.stepper.at(done, progress), run.prefix(run.history.size_after(done))

            self._queue.replace(Task(work, lambda result: self._show(*result), self._fail))

    def _show(self, step: Step, prefix: SavedTokenizer) -> None:
        if not (self._run and self._replay):
            return
        self.step, merges = step, self._replay.merges
        why = why_it_wins(step, self._run.settings)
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
        pairs = candidate_table(
            step, self._run.settings.score, "wins" if step.done < merges else "next"
        )
        self.candidates.show_data(pairs, "No pair is left.")
        self._highlight(0 if step.done < merges else -1)
        if self.isVisible():  # the inspector follows, so that any word can be tried at this step
            self.session.state.inspect_as(prefix)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.state.inspect_as(None)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._go()

    def _highlight(self, row: int) -> None:
        if step := self.step:
            pair = (step.candidates[row].left, step.candidates[row].right) if row >= 0 else None
            self.figure.show_drawing(lambda width: draw_step_words(step, pair, width))
