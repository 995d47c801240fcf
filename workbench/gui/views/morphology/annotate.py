"""The Annotate page: the words most worth analysing, one after another, from the keyboard."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent

from workbench.analysis.morphology import LearningCurve
from workbench.core import Status, counted, isolated, percent
from workbench.gui.views.base import View
from workbench.gui.views.morphology.annotating import NEXT_WORDS, Annotating
from workbench.gui.widgets.basics import (
    Empty,
    Panel,
    ShortLabel,
    button,
    column,
    holder,
    label,
    row,
)
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.widgets.cut_editor import AnnotationEditor
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.work.session import Session
from workbench.project import GoldSet
from workbench.render import Series
from workbench.training import CurvePoint, Suggestion

_KEYS = "Type the key under a place to cut or join there; 0 joins all. Or use ← → and Space."
_BEGINNING = "The guesses improve as you answer. A few hundred words can guide a tokenizer."
_NEW = -1  # the id of a gold set that the first answer will make


class AnnotateView(View):
    guide_wanted = Signal(object)  # a gold set, to guide the next run

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.work = Annotating(session, self)
        self._shown: Suggestion | None = None
        self._drawn: list[CurvePoint] | None = None
        self.empty = Empty(
            "No text to take words from",
            "Add a corpus. This page then offers its words one by one, each with a guess at its "
            "morphemes, and learns from your answers.",
            button("Add text…", lambda: session.text_requested.emit(""), "primary"),
        )
        self.gold = Chooser[GoldSet](session, "Gold set", self._gold_sets, self._usual_set)
        self.gold.setMinimumContentsLength(18)
        self.status = ShortLabel("muted")
        about = "Prepare a run on this corpus that is guided by these analyses."
        self.train = button("Train with these…", self._train, about=about)
        self.verdict, self.curve = label(wrap=True), SeriesPlot(shows_legend=False)
        self.curve.name("Learning curve", "Analyses", "Boundary F1 on held-out words")
        policy = self.curve.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.curve.setSizePolicy(policy)
        top = row(label("Save in"), self.gold, self.status, self.train, grow=self.status)
        parts = (top, self._word_panel(), self.verdict, self.curve)
        self.addWidget(self.empty)
        self.addWidget(holder(column(*parts, grow=self.curve)))
        self._connect()

    def _word_panel(self) -> Panel:
        self.panel, self.editor = Panel(), AnnotationEditor()
        self.about, self.coming = ShortLabel("muted", right=True), ShortLabel("muted")
        self.panel.header.addWidget(self.about, 1)
        self.accept = button("Accept (Enter)", self._accept, "primary")
        self.skip = button("Skip (↓)", self._skip, about="Leave this word out.")
        self.back = button("Back (Backspace)", self.work.go_back, about="Undo the last answer.")
        self.lines = button("Its lines…", self._show_lines, "quiet", "Read it in the corpus.")
        for each in (self.accept, self.skip, self.back, self.lines):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the word
        keys = label(_KEYS, "muted", wrap=True)
        keys.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, self.back, self.skip, self.accept, None)
        footer = row(self.coming, self.lines, grow=self.coming)
        self.panel.body.addLayout(column(self.editor, keys, buttons, footer))
        return self.panel

    def _connect(self) -> None:
        session = self.session
        session.project_changed.connect(lambda: self.work.begin(None, ""))
        for signal in (session.project_changed, session.corpus_changed, self.gold.changed):
            signal.connect(self.invalidate)
        session.corpus_changed.connect(lambda: self.gold.choose(None))
        self.gold.activated.connect(lambda _: self.editor.setFocus())
        self.work.changed.connect(self._show)
        self.work.queue.reported.connect(self._report)
        self.editor.accepted.connect(self._accept)
        self.editor.skipped.connect(self._skip)
        self.editor.taken_back.connect(self.work.go_back)

    def refresh(self) -> None:
        corpus, gold, work = self.session.state.corpus, self.gold.chosen, self.work
        self.setCurrentIndex(corpus is not None)
        if corpus is None or gold is None:
            work.begin(None, "")
            return
        self.session.remember(f"annotated {corpus.id}", gold.id)
        if work.corpus is None or (work.corpus.id, work.gold) != (corpus.id, gold.name):
            work.begin(corpus, gold.name)
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        began = self.work.corpus is not None
        super().showEvent(event)
        if began:
            self.work.catch_up()
        QTimer.singleShot(0, self, self.editor.setFocus)  # once the tabs have moved the focus

    def _gold_sets(self) -> list[GoldSet]:
        state = self.session.state
        sets = list(state.contents.gold_sets)
        if state.corpus and (name := self._usual_name()) not in [each.name for each in sets]:
            sets.append(GoldSet(_NEW, name, False, "", 0))
        return sets

    def _usual_name(self) -> str:
        corpus = self.session.state.corpus
        return f"{corpus.name} analyses" if corpus else ""

    def _usual_set(self) -> GoldSet | None:
        """The one that this corpus's words last went into, or else one that is named after it."""
        state, sets = self.session.state, self._gold_sets()
        last = state.preferences.get(f"annotated {state.corpus.id}") if state.corpus else None
        named = [each for each in sets if each.name == self._usual_name()]
        return next(iter([each for each in sets if each.id == last] or named), None)

    def _show(self) -> None:
        work, gold = self.work, self.gold.chosen
        word = work.waiting[0] if work.waiting else None
        if word is not self._shown:
            self._shown = word
            self.editor.show_word(word.word if word else "", word.cuts if word else [])
        self.panel.title.setText(self._title(word))
        self.about.setText(self._facts(word) if word else "")
        coming = [isolated(each.word) for each in work.waiting[1 : NEXT_WORDS + 1]]
        self.coming.setText(f"Next:  {'  ·  '.join(coming)}" if coming else "")
        self.status.setText(counted(gold.rows, "word") if gold else "")
        self.train.setEnabled(bool(gold and gold.rows))
        self.accept.setEnabled(word is not None and not self.session.state.read_only)
        self.skip.setEnabled(word is not None)
        self.lines.setEnabled(word is not None)
        self.back.setEnabled(bool(work.passed))
        if work.curve != self._drawn:
            self._show_curve(work.curve)

    def _title(self, word: Suggestion | None) -> str:
        if word:
            return "Is this cut right?"
        if self.work.searching:
            return "Choosing the words…"
        return self.work.halted or "No common word is left. Select another corpus."

    def _facts(self, word: Suggestion) -> str:
        name = self.work.corpus.name if self.work.corpus else ""
        guess = f"{percent(word.confidence)} sure" if word.confidence else "guessed by Morfessor"
        return f"{counted(word.count, 'time')} in {name} · {guess}"

    def _show_curve(self, points: list[CurvePoint]) -> None:
        self._drawn = points
        self.curve.setVisible(len(points) > 1)
        said = LearningCurve(points).sentences()
        self.verdict.setText(" ".join(said if points else [_BEGINNING, *said]))
        sizes = np.array([point.analyses for point in points])
        scores = 100 * np.array([point.boundary_f1 for point in points])
        self.curve.show_curves(
            [Series("Guesses", scores, sizes)] if points else [],
            lambda _, k: f"{sizes[k]:,} analyses: {scores[k]:.1f}",
        )

    def _report(self, status: Status) -> None:
        if not self.work.waiting:
            done = "" if status.fraction is None else f" {status.fraction:.0%}"
            self.about.setText(f"{status.phase}{done}")

    def _accept(self) -> None:
        if self.accept.isEnabled():
            self.work.accept(tuple(sorted(self.editor.cuts or ())))

    def _skip(self) -> None:
        if self._shown:
            self.work.skip()

    def _show_lines(self) -> None:
        if self._shown and self.work.corpus:
            self.session.find_in(self.work.corpus, self._shown.word)

    def _train(self) -> None:
        self.guide_wanted.emit(self.gold.chosen)
        self.session.training_requested.emit([self.work.corpus])
