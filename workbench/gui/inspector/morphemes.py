"""The inspected word's gold morphemes, and the user's correction of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from workbench.core import starts_right_to_left
from workbench.corpus import caseless, cut_at, word_spans
from workbench.gui.widgets.basics import Panel, ShortLabel, button
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import GoldAnalyses, cuts_of
from workbench.render import MAX_CHARACTERS, draw_correctable, draw_morphemes, stack

_Key = Qt.Key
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


class CutEditor(Figure):
    """A word whose boundaries are set and cleared with the mouse or the keys."""

    edited = Signal()
    taken_back = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.word, self.caret = "", 1
        self.cuts: set[int] | None = None  # None while nothing is known of it
        self._pointed: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The word's boundaries: move with the arrows, and cut with Space")
        self.clicked.connect(self._toggle)

    def show_word(self, word: str, cuts: Sequence[int] | None) -> None:
        if word != self.word:
            self.word, self.caret, self._pointed = word, 1, None
        self.cuts = None if cuts is None else set(cuts)
        self._show()

    def _show(self) -> None:
        typed = self.caret if self.hasFocus() and len(self.word) > 1 else None
        self.show_drawing(partial(draw_correctable, self.word, self.cuts, self._pointed or typed))

    def _toggle(self, place: int) -> None:
        self.caret, self.cuts = place, (self.cuts or set()) ^ {place}
        self._show()
        self.edited.emit()

    def _point_at(self, place: int | None) -> None:
        if place != self._pointed:
            self._pointed = place
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last, onward = len(self.word) - 1, -1 if starts_right_to_left(self.word) else 1
        moves = {_Key.Key_Right: onward, _Key.Key_Left: -onward}
        moves |= {_Key.Key_Home: -last, _Key.Key_End: last}
        key = event.key()
        if key in moves:
            self.caret, self._pointed = max(1, min(self.caret + moves[_Key(key)], last)), None
            self._show()
        elif key == _Key.Key_Space and last > 0:
            self._toggle(self.caret)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.edited.emit()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.taken_back.emit()
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        spot = self._spot(event.position().toPoint())
        self._point_at(spot.target if spot and isinstance(spot.target, int) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._show()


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
        self.keep = button("Keep", self._save, "quiet", about)
        self.undo = button("Take back", self._take_back, "quiet", "Forget your correction (Del).")
        self.header.addWidget(self.hint, 1)
        for widget in (self.keep, self.undo):
            self.header.addWidget(widget)
        for figure in (self.editor, self.analyses):
            self.body.addWidget(figure)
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
        rows = [(row.morphemes, each.name) for each, row in found]
        self.analyses.show_drawing(
            lambda width: stack([draw_morphemes(*row, width) for row in rows], gap=3)
        )
        self.analyses.setVisible(bool(rows))
        self._offer(corrected)
        self.setVisible(bool(word))

    def _offer(self, corrected: bool) -> None:
        self._corrected = corrected
        self.hint.setText("Your correction" if corrected else "Click between letters to correct")
        if self.keep.hasFocus() or self.undo.hasFocus():
            self.editor.setFocus()
        self.keep.setVisible(not corrected)
        self.undo.setVisible(corrected)

    def _save(self) -> None:
        project, row = self._session.state.project, cut_at(self.editor.word, self.editor.cuts or ())
        self._offer(True)
        self._change(lambda: project.gold_sets.correct(row.morphemes))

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
