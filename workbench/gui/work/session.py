"""The work that changes the window's state, and the signals through which views observe it."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core import Cancelled, Progress, WorkbenchError, check_new
from workbench.corpus import Corpus, Guide
from workbench.gui.state.selection import Changed, Selection
from workbench.gui.state.undo import UndoStack
from workbench.gui.work.sharing import Claim, Watcher
from workbench.gui.work.tasks import Task, TaskQueue, Workers
from workbench.project import (
    Contents,
    Kept,
    NamedItems,
    ParallelSet,
    Project,
    Undoable,
    Unusable,
    protect,
)
from workbench.training import SavedTokenizer, Settings, Snapshot, TokenizerSummary

_READ_ONLY = (
    "This project is read-only: you can look at everything, but change nothing. "
    "To work in it, copy it to a folder of your own."
)


class Session(QObject):
    project_changed = Signal()
    contents_changed = Signal()
    corpus_changed = Signal()
    corpus_clicked = Signal(object)  # its name in the sidebar, even if it was selected already
    run_changed = Signal()  # another run is selected, or has been loaded
    view_changed = Signal()  # `viewed` changed: with the run, or with the size slider
    compared_changed = Signal()
    ticks_changed = Signal()
    training_changed = Signal()
    snapshot_taken = Signal(object)
    inspect_requested = Signal(str)
    entry_requested = Signal(int)
    concordance_requested = Signal(str)
    gold_changed = Signal()  # a gold set was added, corrected or removed
    verdicts_changed = Signal()
    removal_requested = Signal(object)  # ids of the selected run, to be previewed in Mend
    edit_requested = Signal(object)  # an `EditRequest` for the selected tokenizer, to be previewed
    page_requested = Signal(str)  # by its title
    training_requested = Signal(object)  # the corpora for which to fill in the Train form
    lines_requested = Signal(str, str)  # a tokenizer and a translation, to see side by side
    written = Signal(object)  # the path of a file that the user can now open
    class_requested = Signal(str)  # a class of the health check, to filter the vocabulary by
    text_requested = Signal(str)  # files are to be added, in the language of this tag
    work_requested = Signal()
    opening = Signal()  # a project is about to be shown, so every view must exist
    leaving = Signal()  # the last moment to `remember` something in this project
    undo_offered = Signal()  # the message just told is about something that can be undone
    told = Signal(str, bool)  # a message, and whether it is a problem

    def __init__(self) -> None:
        super().__init__()
        self.workers = Workers()
        self.jobs = TaskQueue(self.workers, self)  # the long work that the status bar shows
        self.edits = TaskQueue(self.workers, self, keeps_work=True)
        self._loading, self._cutting = TaskQueue(self.workers, self), TaskQueue(self.workers, self)
        self.workers.error.connect(self.complain)
        self._newest: Snapshot | None = None
        self._pace = QTimer(self, singleShot=True)
        self._pace.timeout.connect(self._show_newest)
        self.training_changed.connect(self._pace.stop)
        self.state, self._undoable = Selection(self._relay), UndoStack()
        self._claim: Claim | None = None
        self._watcher = Watcher(
            self, self.workers, (self.jobs, self.edits), self._catch_up, self.reopen
        )
        self.workers.closed.connect(lambda: self._take(None, None))

    def _relay(self, change: Changed) -> None:
        match change:
            case Changed.PROJECT:
                self.project_changed.emit()
                self.training_changed.emit()
            case Changed.CONTENTS:
                self.contents_changed.emit()
            case Changed.CORPUS:
                self.corpus_changed.emit()
            case Changed.TOKENIZER:
                self._cutting.drop()
                self.run_changed.emit()
            case Changed.VIEW:
                self.view_changed.emit()
            case Changed.COMPARED:
                self.compared_changed.emit()
            case Changed.TICKS:
                self.remember("ticked", self.state.ticked)
                self.ticks_changed.emit()
            case Changed.CORPUS_TICKS:
                self.remember("corpus ticks", list(map(list, self.state.corpus_ticks.items())))
                self.ticks_changed.emit()
            case Changed.WANTED:
                self._load()

    def find_in(self, corpus: Corpus, text: str) -> None:
        self.state.select_corpus(corpus)
        self.concordance_requested.emit(text)

    def inspect_with(self, summary: TokenizerSummary, text: str) -> None:
        self.state.select_run(summary)
        self.inspect_requested.emit(text)

    def complain(self, error: Exception) -> None:
        if isinstance(error, WorkbenchError):
            self.told.emit(str(error), True)

    def open(
        self,
        get: Callable[[Progress], Project],
        then: Callable[[], object] | None = None,
        kernels: bool = False,
    ) -> None:
        """`get` opens or creates the project. The present one stays until that has worked."""
        self.work_requested.emit()
        self._open(get, then, kernels)

    def reopen(self, then: Callable[[], object] | None = None) -> None:
        """The file was replaced. `then` follows if it has a tokenizer of the selected name."""
        path = self.state.project.path
        name = self.state.summary.name if self.state.summary else None

        def select(summary: TokenizerSummary, run: SavedTokenizer) -> None:
            self.state.select_loaded(summary, run)
            if then:
                then()

        def opened() -> None:
            self.told.emit(f"{path.name} was replaced. The window shows what it now holds.", False)
            load = self.state.loader()
            if same := next((s for s in self.state.contents.tokenizers if s.name == name), None):
                self.jobs.add(
                    Task(
                        lambda _: load(same), partial(select, same), title=same.name, kernels=False
                    )
                )

        self._open(lambda _: Project.open(path), opened, kernels=False)

    def _open(
        self, get: Callable[[Progress], Project], then: Callable[[], object] | None, kernels: bool
    ) -> None:
        def work(progress: Progress) -> tuple[Project, Contents, dict[str, Any]]:
            project = get(progress)
            return project, project.contents(), project.preferences()

        def done(opened: tuple[Project, Contents, dict[str, Any]]) -> None:
            project = opened[0]
            try:
                claim = Claim.of(project.path, self._claim)
            except WorkbenchError as error:
                self.complain(error)
                return
            self.opening.emit()
            self._switch(claim, *opened)
            for note in project.notes + ([_READ_ONLY] if self.state.read_only else []):
                self.told.emit(note, False)
            if then:
                then()

        self.jobs.add(Task(work, done, title="Opening", kernels=kernels))

    def close(self) -> None:
        """After the work that is under way, like opening."""

        def done(_: None) -> None:
            self._switch(None, None, Contents(), {})

        self.work_requested.emit()
        self.jobs.add(Task(lambda _: None, done, title="Closing", kernels=False))

    def _switch(
        self,
        claim: Claim | None,
        project: Project | None,
        contents: Contents,
        preferences: dict[str, Any],
    ) -> None:
        self.leaving.emit()
        self.workers.drop_all()
        self._take(project, claim)
        self.state.switch(project, contents, preferences)

    def _take(self, project: Project | None, claim: Claim | None) -> None:
        if self._claim and self._claim is not claim:
            self._claim.release()
        self._claim = claim
        self._watcher.watch(project)
        self._undoable.clear()
        protect(project)

    def _catch_up(self, contents: Contents) -> None:
        """With what a command has done to the project meanwhile."""
        if contents != self.state.contents:
            self.state.show(contents)

    def stop_work(self) -> None:
        self.jobs.drop()
        if self.jobs.busy and self.state.is_open:  # what it still saves must be listed
            self.change(self.jobs, "Stopping", lambda _: None)
        if self.state.training:
            self.state.training = None
            self.training_changed.emit()

    def remember(self, key: str, value: Any) -> None:
        if (
            self.state.is_open
            and not self.state.read_only
            and self.state.preferences.get(key) != value
        ):
            project, self.state.preferences[key] = self.state.project, value
            self.edits.add(Task(lambda _: project.set_preference(key, value), kernels=False))

    def cut_to(self, size: int) -> None:
        if run := self.state.run:
            self._cutting.replace(
                Task(lambda _: run.prefix(size), self.state.view_as, kernels=False)
            )

    def edit(self, action: Callable[..., object], *arguments: Any) -> None:
        """A quick change to the project."""
        self.change(self.edits, "", lambda _: action(*arguments))

    def rename(self, items: NamedItems[Any], row_id: int, name: str) -> None:
        self.change(
            self.edits, "", lambda _: items.rename(row_id, name), partial(self._record, items)
        )

    def remove(self, items: NamedItems[Any], row_id: int, name: str) -> None:
        self._remove(items, name, lambda: items.remove_for_now(row_id))

    def remove_set(self, parallel: ParallelSet) -> None:
        corpora, name = self.state.project.corpora, parallel.name
        self._remove(corpora, name, lambda: corpora.remove_all_for_now(parallel.ids, name))

    def _remove(self, items: NamedItems[Any], name: str, work: Callable[[], Undoable]) -> None:
        def done(change: Undoable) -> None:
            self._record(items, change)
            self.told.emit(change.said, False)
            self.undo_offered.emit()

        self.change(self.jobs, f"Removing {name}", lambda _: work(), done)

    def undo(self) -> None:
        self._reverse("Undoing", self._undoable.done, self._undoable.undone)

    def redo(self) -> None:
        self._reverse("Redoing", self._undoable.undone, self._undoable.done)

    def _record(self, items: NamedItems[Any], change: Undoable) -> None:
        self._undoable.record(change)
        if items is self.state.project.gold_sets:
            self.gold_changed.emit()

    def _reverse(self, title: str, source: list[Undoable], target: list[Undoable]) -> None:
        if not source:
            return
        change, project = source.pop(), self.state.project

        def work(_: object) -> Undoable:
            try:
                return change.reverse()
            except (Cancelled, Unusable):  # it may work later, unlike one whose object is gone
                self.workers.post(retry)
                raise

        def retry() -> None:
            if self.state.is_open and self.state.project is project:
                source.append(change)

        def done(reverse: Undoable) -> None:
            target.append(reverse)
            self.gold_changed.emit()
            self.told.emit(reverse.said, False)

        self.change(self.jobs, title, work, done)

    def train(
        self,
        name: str,
        settings: Settings,
        weights: Mapping[str, float],
        load_guide: Callable[[], Guide | None] | None = None,
    ) -> None:
        project = self.state.project

        def offer(snapshot: Snapshot) -> None:
            if self.state.training == name:
                self._newest = snapshot
                if not self._pace.isActive():
                    self._pace.start()

        def observe(snapshot: Snapshot) -> None:
            self.workers.post(lambda: offer(snapshot))

        def work(_: Progress) -> Kept:
            guide = load_guide() if load_guide else None
            return project.train_with(name, settings, weights, guide, observe)

        def done(result: Kept | None = None) -> None:
            self.state.training = None
            if result:
                self.state.adopt(result)
            self.training_changed.emit()

        self.state.training = name
        self.training_changed.emit()
        self.change(self.jobs, name, work, done, True, ended=done)

    def keep_viewed(self, name: str) -> None:
        state = self.state
        if state.summary and state.viewed:
            work = partial(state.project.shrink, state.summary.name, name, state.viewed.size)
            self.change(self.jobs, name, lambda _: work().summary, state.select_run, True)

    def save_run(self, name: str, run: SavedTokenizer) -> None:
        """One that was typed or imported."""
        project, taken = self.state.project, [each.name for each in self.state.contents.tokenizers]

        def work(_: Progress) -> Kept:
            check_new("tokenizer", name, taken)
            return project.tokenizers.keep(name, run)

        self.change(self.jobs, name, work, self.state.adopt)

    def change(
        self,
        queue: TaskQueue,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] | None = None,
        kernels: bool = False,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """Work that writes to the project. `ended` runs instead of `done` if it does not finish."""
        project = self.state.project

        def finished(result: tuple[Any, Contents]) -> None:
            self.state.show(result[1])
            if done:
                done(result[0])

        def failed(error: Exception) -> None:
            if isinstance(error, Cancelled):
                self.told.emit("Stopped. Nothing was changed.", False)
            self.complain(error)
            self.contents_changed.emit()  # undoes a name that was edited in place
            if ended:
                ended()

        def both(progress: Progress) -> tuple[Any, Contents]:
            return work(progress), project.contents()

        self.work_requested.emit()
        queue.add(Task(both, finished, failed, title=title, kernels=kernels))

    def _show_newest(self) -> None:
        """Then pause for as long as it took: a backlog would shut out the user's events."""
        began, snapshot, self._newest = time.monotonic(), self._newest, None
        self.snapshot_taken.emit(snapshot)
        self._pace.setInterval(round(1000 * (time.monotonic() - began)))

    def _load(self) -> None:
        if not (summary := self.state.missing()):
            self._loading.drop()
            return
        load, done = self.state.loader(), partial(self.state.take_loaded, summary)
        self._loading.replace(Task(lambda _: load(summary), done, kernels=False))
