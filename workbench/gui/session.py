"""What the window is looking at, and the work that changes it. Views observe its signals."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.actions import adding, catalog, keeping, overwriting, training
from workbench.actions.catalog import Contents, free_name
from workbench.base.errors import Cancelled, WorkbenchError
from workbench.base.names import check_new
from workbench.base.progress import Progress
from workbench.gui.sharing import Claim, Watcher
from workbench.gui.tasks import Lane, Task, Workers
from workbench.gui.undoing import History
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.text.boundaries import Guide
from workbench.tokenizer.settings import Settings
from workbench.training.run import Run, Snapshot

_MOST_TICKED = 2  # as runs are made; the user may tick any number
_READ_ONLY = (
    "This project is read-only: you can look at everything, but change nothing. "
    "To work in it, copy it to a folder of your own."
)


class Session(QObject):
    project_changed = Signal()
    contents_changed = Signal()
    corpus_changed = Signal()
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
    class_requested = Signal(str)  # a class of the health check, to filter the vocabulary by
    work_requested = Signal()
    opening = Signal()  # a project is about to be shown, so every view must exist
    leaving = Signal()  # the last moment to `remember` something in this project
    told = Signal(str, bool)  # a message, and whether it is a problem

    def __init__(self) -> None:
        super().__init__()
        self.workers = Workers()
        self.jobs = Lane(self.workers, self)  # the long work that the status bar shows
        self.edits = Lane(self.workers, self, keeps_work=True)
        self._loading, self._cutting = Lane(self.workers, self), Lane(self.workers, self)
        self.workers.error.connect(self.complain)
        self._newest: Snapshot | None = None
        self._pace = QTimer(self, singleShot=True)
        self._pace.timeout.connect(self._show_newest)
        self.training_changed.connect(self._pace.stop)
        self.history = History(self)
        self._claim: Claim | None = None
        self._watcher = Watcher(
            self, self.workers, (self.jobs, self.edits), self._catch_up, self.reopen
        )
        self.workers.closed.connect(lambda: self._take(None, None))
        self._reset(None)

    def _reset(self, project: Project | None) -> None:
        self._project = project
        self.read_only = project is not None and project.read_only
        self.contents = Contents()
        self.preferences: dict[str, Any] = {}
        self.corpus: Corpus | None = None
        self.summary: RunSummary | None = None
        self.viewed: Run | None = None  # the selected run, cut to the slider's size
        self._stepped: Run | None = None  # what the inspector shows instead while stepping
        self.ticked: list[int] = []
        self.training: str | None = None  # the name of the run under way
        self._runs: dict[int, Run] = {}

    @property
    def is_open(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        if self._project is None:
            raise WorkbenchError("Open or create a project first.")
        return self._project

    @property
    def run(self) -> Run | None:
        return self._runs.get(self.summary.id) if self.summary else None

    def compared(self) -> list[tuple[RunSummary, Run]]:
        """The tokenizers for the inspector: the selected one, and those that are ticked."""
        cut = self._stepped or self.viewed
        runs = self._runs | ({self.summary.id: cut} if self.summary and cut else {})
        return [(s, runs[s.id]) for s in self._wanted() if s.id in runs]

    def loader(self) -> Callable[[RunSummary], Run]:
        """For another thread: gives any saved run, without reading those that are loaded."""
        project, loaded = self.project, dict(self._runs)
        return lambda summary: loaded.get(summary.id) or catalog.load_run(project, summary.name)

    def find_in(self, corpus: Corpus, text: str) -> None:
        self.select_corpus(corpus)
        self.concordance_requested.emit(text)

    def inspect_with(self, summary: RunSummary, text: str) -> None:
        self.select_run(summary)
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
        path, name = self.project.path, self.summary.name if self.summary else None

        def select(summary: RunSummary, run: Run) -> None:
            self._runs[summary.id], self.summary = run, summary
            self._announce_run()
            if then:
                then()

        def opened() -> None:
            self.told.emit(f"{path.name} was replaced. The window shows what it now holds.", False)
            load = self.loader()
            if same := next((s for s in self.contents.tokenizers if s.name == name), None):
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
            return project, catalog.list_contents(project), catalog.preferences(project)

        def done(opened: tuple[Project, Contents, dict[str, Any]]) -> None:
            project = opened[0]
            try:
                claim = Claim.of(project.path, self._claim)
            except WorkbenchError as error:
                self.complain(error)
                return
            self.opening.emit()
            self._switch(claim, *opened)
            for note in project.notes + [_READ_ONLY] * self.read_only:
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
        self._reset(project)
        self.preferences = preferences
        self.ticked = list(preferences.get("ticked", []))
        self.project_changed.emit()
        self.training_changed.emit()
        self._show(contents, announce=True)

    def _take(self, project: Project | None, claim: Claim | None) -> None:
        if self._claim and self._claim is not claim:
            self._claim.release()
        self._claim = claim
        self._watcher.watch(project)
        self.history.clear()
        overwriting.protect(project)

    def _catch_up(self, contents: Contents) -> None:
        """With what a command has done to the project meanwhile."""
        if contents != self.contents:
            self._show(contents)

    def stop_work(self) -> None:
        self.jobs.drop()
        if self.jobs.busy and self.is_open:  # what it still saves must be listed
            self.change(self.jobs, "Stopping", lambda _: None)
        if self.training:
            self.training = None
            self.training_changed.emit()

    def remember(self, key: str, value: Any) -> None:
        if self.is_open and not self.read_only and self.preferences.get(key) != value:
            project, self.preferences[key] = self.project, value
            self.edits.add(Task(lambda _: project.set_preference(key, value), kernels=False))

    def select_corpus(self, corpus: Corpus | None) -> None:
        if corpus != self.corpus:
            self.corpus = corpus
            self.corpus_changed.emit()

    def select_run(self, summary: RunSummary | None) -> None:
        if summary != self.summary:
            self.summary = summary
            self._announce_run()

    def tick(self, run_id: int, ticked: bool) -> None:
        self.ticked = [other for other in self.ticked if other != run_id] + [run_id] * ticked
        self.remember("ticked", self.ticked)
        self.ticks_changed.emit()
        self._load()

    def cut_to(self, size: int) -> None:
        def done(prefix: Run) -> None:
            self.viewed = prefix
            self.view_changed.emit()
            self.compared_changed.emit()

        if run := self.run:
            self._cutting.replace(Task(lambda _: run.prefix(size), done, kernels=False))

    def inspect_as(self, prefix: Run | None) -> None:
        self._stepped = prefix
        self.compared_changed.emit()

    def edit(self, action: Callable[..., None], *arguments: Any) -> None:
        """Run one of the catalog's quick actions."""
        project = self.project
        self.change(self.edits, "", lambda _: action(project, *arguments))

    def add_corpus(
        self, paths: Sequence[adding.Given], name: str, reading: adding.Reading, evaluation: bool
    ) -> None:
        project = self.project

        def work(progress: Progress) -> adding.Added:
            taken = {corpus.name for corpus in catalog.list_contents(project).corpora}
            chosen = name or free_name(adding.default_name(paths), taken)
            return adding.add_corpus(project, paths, chosen, reading, evaluation, progress)

        def done(added: adding.Added) -> None:
            self.select_corpus(added.corpus)
            if added.notes:
                self.told.emit(" ".join(added.notes), False)

        self.change(self.jobs, f"Adding {name or adding.default_name(paths)}", work, done, True)

    def train(
        self,
        name: str,
        settings: Settings,
        weights: training.Weights,
        load_guide: Callable[[], Guide | None] | None = None,
    ) -> None:
        project = self.project

        def offer(snapshot: Snapshot) -> None:
            if self.training == name:
                self._newest = snapshot
                if not self._pace.isActive():
                    self._pace.start()

        def observe(snapshot: Snapshot) -> None:
            self.workers.post(lambda: offer(snapshot))

        def work(progress: Progress) -> tuple[RunSummary, Run]:
            guide = load_guide() if load_guide else None
            return training.train(project, name, settings, weights, progress, observe, guide=guide)

        def done(result: tuple[RunSummary, Run] | None = None) -> None:
            self.training = None
            if result:
                self.adopt(*result)
            self.training_changed.emit()

        self.training = name
        self.training_changed.emit()
        self.change(self.jobs, name, work, done, True, ended=done)

    def keep_viewed(self, name: str) -> None:
        if self.summary and self.viewed:
            given = (self.project, self.summary.name, self.viewed.size, name)
            self.change(
                self.jobs, name, lambda p: training.keep_prefix(*given, p), self.select_run, True
            )

    def save_run(self, name: str, run: Run) -> None:
        """One that was typed or imported. It is ticked, to be compared with the others."""
        project, taken = self.project, [each.name for each in self.contents.tokenizers]

        def done(summary: RunSummary) -> None:
            self.adopt(summary, run)

        def work(_: Progress) -> RunSummary:
            check_new("tokenizer", name, taken)
            return keeping.keep_run(project, name, run)

        self.change(self.jobs, name, work, done)

    def adopt(self, summary: RunSummary, run: Run) -> None:
        self._runs[summary.id], self.summary = run, summary
        self.ticked = self.ticked[1 - _MOST_TICKED :]
        self._announce_run()  # a first run is selected already, but was not yet loaded
        self.tick(summary.id, True)
        self.contents_changed.emit()

    def free_run_name(self, algorithm: str, size: int) -> str:
        short = f"-{size // 1000}k" if size % 1000 == 0 else f"-{size}"
        return free_name(
            algorithm + short * bool(size), {run.name for run in self.contents.tokenizers}
        )

    def change(
        self,
        lane: Lane,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object] | None = None,
        kernels: bool = False,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """Work that writes to the project. `ended` runs instead of `done` if it does not finish."""
        project = self.project

        def finished(result: tuple[Any, Contents]) -> None:
            self._show(result[1])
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
            return work(progress), catalog.list_contents(project)

        self.work_requested.emit()
        lane.add(Task(both, finished, failed, title=title, kernels=kernels))

    def _show(self, contents: Contents, announce: bool = False) -> None:
        before, self.contents = (self.corpus, self.summary), contents
        corpora, runs = {c.id: c for c in contents.corpora}, {r.id: r for r in contents.tokenizers}
        self._runs = {run_id: run for run_id, run in self._runs.items() if run_id in runs}
        self.ticked = [run_id for run_id in self.ticked if run_id in runs]
        self.corpus = corpora.get(self.corpus.id if self.corpus else min(corpora, default=0))
        self.corpus = self.corpus or next(iter(corpora.values()), None)
        self.summary = runs.get(self.summary.id if self.summary else 0) or runs.get(
            max(runs, default=0)
        )
        self.contents_changed.emit()
        if announce or self.corpus != before[0]:
            self.corpus_changed.emit()
        if announce or self.summary != before[1]:
            self._announce_run()
        else:
            self.compared_changed.emit()

    def _show_newest(self) -> None:
        """Then pause for as long as it took: a backlog would shut out the user's events."""
        began, snapshot, self._newest = time.monotonic(), self._newest, None
        self.snapshot_taken.emit(snapshot)
        self._pace.setInterval(round(1000 * (time.monotonic() - began)))

    def _wanted(self) -> list[RunSummary]:
        wanted = {*self.ticked, self.summary.id if self.summary else None}
        return [summary for summary in self.contents.tokenizers if summary.id in wanted]

    def _announce_run(self) -> None:
        self._cutting.drop()
        self.viewed, self._stepped = self.run, None
        self.run_changed.emit()
        self.view_changed.emit()
        self._load()

    def _load(self) -> None:
        """Load the runs that are wanted, and let go of the others."""
        wanted = self._wanted()
        self._runs = {s.id: self._runs[s.id] for s in wanted if s.id in self._runs}
        missing = [summary for summary in wanted if summary.id not in self._runs]
        self.compared_changed.emit()
        if not missing:
            self._loading.drop()
            return
        project, summary = self.project, min(missing, key=lambda s: s != self.summary)

        def done(run: Run) -> None:
            self._runs[summary.id] = run
            (self._announce_run if summary == self.summary else self._load)()

        self._loading.replace(
            Task(lambda _: catalog.load_run(project, summary.name), done, kernels=False)
        )
