"""The words that wait to be analysed, the saving of answers, and the learning from them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench.core import Cancelled, Progress
from workbench.corpus import Corpus, Guide
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import Project, with_corrections
from workbench.training import CurvePoint, Suggester, Suggestion, learning_curve

NEXT_WORDS = 5  # that are shown coming, and keep their turn
_IN_STOCK = 40  # words: more than can be answered while the next are found
_ANSWERS_PER_LESSON, _ANSWERS_PER_CURVE = 5, 20


class Annotating(QObject):
    """A key never waits: answers are saved, and learned from, on other threads."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.queue, self._drawing = (TaskQueue(session.workers, self) for _ in range(2))
        self.begin(None, "")

    def begin(self, corpus: Corpus | None, gold: str) -> None:
        """`gold` names the set that takes the answers, which need not exist yet."""
        self.queue.drop()
        self._drawing.drop()
        self.corpus, self.gold = corpus, gold
        self.waiting: list[Suggestion] = []  # the first is being shown
        self.passed: list[tuple[Suggestion, bool]] = []  # and whether each was saved
        self.curve: list[CurvePoint] = []
        self.searching, self.halted = False, ""
        self._suggester: Suggester | None = None
        self._unlearned = self._undrawn = 0
        self.catch_up()

    def catch_up(self) -> None:
        """With the gold set as it now is."""
        if self.corpus:
            self._search()
            self._draw()
        self.changed.emit()

    def accept(self, cuts: tuple[int, ...]) -> None:
        answer, sets, gold = replace(self.waiting[0], cuts=cuts), self._project.gold_sets, self.gold

        def failed() -> None:
            if (answer, True) in self.passed:
                self.passed.remove((answer, True))
                self.waiting.insert(0, answer)
                self.changed.emit()

        self._pass(answer, True)
        self._write(lambda: sets.correct(answer.morphemes, gold), failed)

    def skip(self) -> None:
        self._pass(self.waiting[0], False)

    def go_back(self) -> None:
        """The last word is shown again, and its analysis is no longer kept."""
        if not self.passed:
            return
        (last, saved), sets, gold = self.passed.pop(), self._project.gold_sets, self.gold
        self.waiting.insert(0, last)
        self.changed.emit()
        if saved:
            self._write(lambda: sets.take_back(last.word, gold))

    @property
    def _project(self) -> Project:
        return self._session.state.project

    def _pass(self, word: Suggestion, saved: bool) -> None:
        self.passed.append((word, saved))
        del self.waiting[0]
        if len(self.waiting) < _IN_STOCK // 2:
            self._search()
        self.changed.emit()

    def _write(
        self, action: Callable[[], object], failed: Callable[[], object] | None = None
    ) -> None:
        def done(_: object) -> None:
            self._unlearned += 1
            self._undrawn += 1
            if self._unlearned >= _ANSWERS_PER_LESSON:
                self._search()
            if self._undrawn >= _ANSWERS_PER_CURVE:
                self._draw()
            self._session.gold_changed.emit()

        self._session.change(self._session.edits, "", lambda _: action(), done, ended=failed)

    def _loader(self) -> Callable[[], Guide]:
        """For another thread: the set as it is by then, with the corrections."""
        sets, gold = self._project.gold_sets, self.gold
        return lambda: with_corrections([sets.load(s.name) for s in sets if s.name == gold], sets)

    def _search(self) -> None:
        if self.searching or not self.corpus:
            return
        corpus, load, known = self.corpus, self._loader(), self._suggester
        passed = [word.word for word, _ in self.passed]

        def work(progress: Progress) -> tuple[Suggester, list[Suggestion]]:
            suggester = known or Suggester.of(corpus, progress)
            return suggester, suggester.suggest(load(), _IN_STOCK, progress, passed)

        def done(found: tuple[Suggester, list[Suggestion]]) -> None:
            self._suggester, self.searching = found[0], False
            shown = self.waiting[: 1 + NEXT_WORDS]  # the user may be typing ahead
            seen = {each.word for each in shown} | {word.word for word, _ in self.passed}
            fresh = {each.word: each for each in found[1]}
            shown[1:] = [fresh.get(each.word, each) for each in shown[1:]]
            self.waiting = shown + [each for each in found[1] if each.word not in seen]
            if found[1] and not self.waiting:
                self._search()
            self.changed.emit()

        def failed(error: Exception) -> None:
            self.searching = False
            self.halted = "Stopped." if isinstance(error, Cancelled) else str(error)
            self.changed.emit()

        self.searching, self.halted, self._unlearned = True, "", 0
        self.queue.add(Task(work, done, failed))

    def _draw(self) -> None:
        load, self._undrawn = self._loader(), 0

        def done(curve: list[CurvePoint]) -> None:
            self.curve = curve
            self.changed.emit()

        if self.corpus:
            work = Task(lambda progress: learning_curve(load(), progress), done, kernels=False)
            self._drawing.replace(work)
