"""The inspected word's gold morphemes, and the user's correction of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from workbench.corpus import caseless, cut_at, word_spans
from workbench.editing import EditRequest
from workbench.gui.widgets.basics import Panel, ShortLabel, button, row
from workbench.gui.widgets.cut_editor import CutEditor
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import GoldAnalyses, cuts_of
from workbench.render import MAX_CHARACTERS, draw_morphemes, stack

_MOST_ANALYSES = 6
_MARKED_CHARACTERS = 5000  # more than the inspector draws


@dataclass(frozen=True)
class Wanted:
    text: str = ""
    at: int = 0  # an offset inside the word, or where the selection begins
    selected: str = ""

    @property
    def words(self) -> list[str]:
        """What gold might list, longest first. The last is the one to correct if it lists none."""
        first = max(0, self.at - MAX_CHARACTERS - 1)
        near = self.text[first : self.at + MAX_CHARACTERS + 1]
        around = [near[a:b] for a, b in word_spans(near) if a <= self.at - first < b]
        words = [self.selected.strip()] if self.selected.strip() else around
        return [word for word in words if len(word) <= MAX_CHARACTERS]


class MorphemesCard(Panel):
    marked = Signal(str, object)  # a text, and the offsets of all its gold boundaries

    def __init__(self, session: Session) -> None:
        super().__init__("Morphemes")
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._wanted = Wanted()
        self._saving = 0  # changes on their way to the project, which a look-up may not yet see
        self._corrected = False
        self.editor, self.analyses, self.hint = CutEditor(), Figure(), ShortLabel("muted")
        about = "Add the word to your corrections as it is shown, even with no boundary (Enter)."
        self.keep = button("This is right", self._save, "quiet", about)
        self.undo = button("Take back", self._take_back, "quiet", "Forget your correction (Del).")
        self.header.addWidget(self.hint, 1)
        for widget in (self.keep, self.undo):
            self.header.addWidget(widget)
        for figure in (self.editor, self.analyses):
            self.body.addWidget(figure)
        about = "Preview the smallest edit that makes the selected tokenizer cut it so, in Mend."
        self.my_way = button("Cut it this way…", self._ask_for_edit, "quiet", about)
        self.body.addLayout(row(None, self.my_way))
        session.run_changed.connect(self._offer_edit)
        self.editor.edited.connect(self._save)
        self.editor.taken_back.connect(self._take_back)
        session.gold_changed.connect(self._look_up)
        session.project_changed.connect(self._forget)
        self.hide()

    def ask(self, wanted: Wanted) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._look_up()

    def _forget(self) -> None:
        self._wanted, self._saving = Wanted(), 0
        self.hide()

    def _look_up(self) -> None:
        self._queue.drop()
        if not (self._session.state.is_open and self._wanted.text):
            self.hide()
            return
        project, wanted = self._session.state.project, self._wanted

        def work(_: object) -> tuple[str, GoldAnalyses, set[int]]:
            words = wanted.words or [""]
            found = project.gold_sets.look_up(words)
            word = next((word for word in words if found[word]), words[-1])
            marks = project.gold_sets.boundaries_in(wanted.text[:_MARKED_CHARACTERS])
            if wanted.selected.strip():
                start = wanted.text.find(word, wanted.at)
                marks |= {start + at for at in cuts_of(word, found[word]) or ()}
            return word, found[word], marks

        def done(answer: tuple[str, GoldAnalyses, set[int]]) -> None:
            self._show(*answer[:2])
            self.marked.emit(wanted.text, answer[2])

        self._queue.add(Task(work, done, kernels=False))

    def _show(self, word: str, found: GoldAnalyses) -> None:
        if self._saving and caseless(word) == caseless(self.editor.word):
            return
        found = sorted(found, key=lambda pair: not pair[0].corrections)[:_MOST_ANALYSES]
        corrected = bool(found) and found[0][0].corrections
        word = found[0][1].word if corrected else word
        self.editor.show_word(word, cuts_of(word, found))
        rows = [(one.morphemes, each.name) for each, listed in found for one in listed.readings]
        rows = rows[:_MOST_ANALYSES]
        self.analyses.show_drawing(
            lambda width: stack([draw_morphemes(*each, width) for each in rows], gap=3)
        )
        self.analyses.setVisible(bool(rows))
        self._offer(corrected)
        self.setVisible(bool(word))

    def _offer(self, corrected: bool) -> None:
        self._corrected = corrected
        self.hint.setText("Your correction" if corrected else "Click to cut or join")
        if self.keep.hasFocus() or self.undo.hasFocus():
            self.editor.setFocus()
        self.keep.setVisible(not corrected)
        self.undo.setVisible(corrected)
        self._offer_edit()

    def _offer_edit(self) -> None:
        state = self._session.state
        self.my_way.setVisible(state.summary is not None)
        self.my_way.setEnabled(self.editor.cuts is not None and not state.read_only)

    def _ask_for_edit(self) -> None:
        morphemes = cut_at(self.editor.word, self.editor.cuts or ()).morphemes
        self._session.edit_requested.emit(EditRequest(cuts=("|".join(morphemes),)))

    def _save(self) -> None:
        project, cut = self._session.state.project, cut_at(self.editor.word, self.editor.cuts or ())
        self.editor.cuts = self.editor.cuts or set()
        self._offer(True)
        self._change(lambda: project.gold_sets.correct(cut.morphemes))

    def _take_back(self) -> None:
        if self._corrected:
            self._offer(False)
            self._change(partial(self._session.state.project.gold_sets.take_back, self.editor.word))

    def _change(self, action: Callable[[], object]) -> None:
        def ended(_: object = None) -> None:
            self._saving -= 1
            self._session.gold_changed.emit()

        self._saving += 1
        self._session.change(self._session.edits, "", lambda _: action(), ended, ended=ended)
