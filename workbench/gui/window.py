"""The main window: its menus, its layout, and the dialogs that choose files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from platformdirs import user_data_path, user_documents_path
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMainWindow, QMenu, QStackedWidget, QTabWidget

from workbench.actions.adding import default_name, opened_or_created
from workbench.actions.examples import Example, add_example, examples
from workbench.actions.sample import create_sample
from workbench.base.paths import APPLICATION, APPLICATION_ID
from workbench.base.progress import Progress
from workbench.base.version import VERSION
from workbench.gui.add_dialog import AddDialog
from workbench.gui.inspector.pane import Inspector
from workbench.gui.manual import Manual
from workbench.gui.session import Session
from workbench.gui.sidebar import Sidebar, confirm
from workbench.gui.status import Banner, WorkBar
from workbench.gui.typed_dialog import TypedDialog
from workbench.gui.views.corpus import CorpusView
from workbench.gui.views.pipeline import PipelineView
from workbench.gui.views.steps import StepsView
from workbench.gui.views.train import TrainView
from workbench.gui.views.vocabulary import VocabularyView
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basics import ask_save_path, column, holder, split
from workbench.project.file import SUFFIX, Project

_TEXT_FILES = "Text (*.txt *.text *.md *.gz *.bz2 *.xz *.jsonl *.csv *.tsv *.conllu);;All files (*)"


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        session = self.session = Session()
        self.manual = Manual(self)
        self._project_actions: list[QAction] = []
        self.welcome = Welcome(self.open_sample, self.new_project, self.choose_project)
        self.corpus, self.train = CorpusView(session, self.choose_files), TrainView(session)
        self.vocabulary = VocabularyView(session, lambda: self.tabs.setCurrentWidget(self.train))
        self.steps, self.pipeline = StepsView(session), PipelineView(session)
        self.tabs, self.inspector = QTabWidget(), Inspector(session)
        for view, title in (
            (self.corpus, "Corpus"),
            (self.train, "Train"),
            (self.steps, "Steps"),
            (self.vocabulary, "Vocabulary"),
            (self.pipeline, "Pipeline"),
        ):
            self.tabs.addTab(view, title)
        self._make_menus()
        self.sidebar = Sidebar(
            session, [self.add_files, self.add_folder], self._making, self.choose_export
        )
        self.banner, self.work = Banner(session), WorkBar(session)
        panes = split((self.sidebar, 0), (self.tabs, 5), (self.inspector, 3))
        panes.setSizes([172, 690, 402])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(panes)
        central = column(self.banner, self._pages, grow=self._pages)
        central.setContentsMargins(8, 4, 8, 0)
        self.setCentralWidget(holder(central))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.work, 1)
        for child in self.findChildren(QLineEdit):  # or a dropped file's name would be typed in
            child.setAcceptDrops(False)
        self.setAcceptDrops(True)
        self.train.run.export_requested.connect(self.choose_export)
        self.inspector.asked.connect(self.pipeline.follow)
        session.project_changed.connect(self._project_changed)
        session.view_changed.connect(lambda: self.export.setEnabled(session.viewed is not None))
        session.entry_requested.connect(lambda: self.tabs.setCurrentWidget(self.vocabulary))
        session.concordance_requested.connect(lambda: self.tabs.setCurrentWidget(self.corpus))
        self._project_changed()

    def _make_menus(self) -> None:
        def offer(
            menu: QMenu,
            text: str,
            action: Callable[[], object],
            key: str = "",
            project: bool = False,
        ) -> QAction:
            offered = menu.addAction(text)
            offered.setShortcut(QKeySequence(key))
            offered.triggered.connect(lambda: action())
            self._project_actions += [offered] * project
            return offered

        file, view, help_menu = map(self.menuBar().addMenu, ("&File", "&View", "&Help"))
        offer(file, "&New Project…", self.new_project, "Ctrl+N")
        offer(file, "&Open Project…", self.choose_project, "Ctrl+O")
        offer(file, "Open the &Sample Project", self.open_sample)
        file.addSeparator()
        self.add_files = offer(file, "&Add Files…", self.choose_files, "Ctrl+D")
        self.add_folder = offer(file, "Add a &Folder…", self.choose_folder)
        self._making = [
            offer(
                file,
                "&Train a Tokenizer",
                lambda: self.tabs.setCurrentWidget(self.train),
                project=True,
            ),
            offer(
                file,
                "Type a &Vocabulary…",
                lambda: TypedDialog(self, self.session).show(),
                project=True,
            ),
        ]
        self.export = offer(file, "&Export tokenizer.json…", self.choose_export, "Ctrl+E", True)
        file.addSeparator()
        offer(file, "&Quit", self.close, "Ctrl+Q")
        for index in range(self.tabs.count()):
            show = partial(self.tabs.setCurrentIndex, index)
            offer(view, f"&{self.tabs.tabText(index)}", show, f"Ctrl+{index + 1}", True)
        offer(view, "&Inspector", self.inspector.text.setFocus, "Ctrl+L", True)
        offer(help_menu, "&Manual", self.manual.show_page, "F1")
        self.examples = help_menu.addMenu("&Examples")
        for example in examples():
            offer(self.examples, example.title, partial(self.open_example, example))
        offer(help_menu, "&About", lambda: self.banner.tell(f"{APPLICATION} {VERSION}", False))

    def _project_changed(self) -> None:
        session = self.session
        self._pages.setCurrentIndex(session.is_open)
        name = f"{session.project.path.stem} – " if session.is_open else ""
        self.setWindowTitle(name + APPLICATION)
        for action in self._project_actions:
            action.setEnabled(session.is_open)

    @property
    def _folder(self) -> Path:
        if self.session.is_open and self.session.project.path.parent != _own_project("").parent:
            return self.session.project.path.parent
        documents = user_documents_path()
        return documents if documents.is_dir() else Path.home()

    def open_project(self, path: Path) -> None:
        if self._may_leave():
            self.session.open(lambda _: Project.open(path), self._show_first_view)

    def open_sample(self) -> None:
        path = _own_project("Sample")

        def get(progress: Progress) -> Project:
            path.parent.mkdir(parents=True, exist_ok=True)
            return Project.open(path) if path.exists() else create_sample(path, progress)

        if self._may_leave():
            self.session.open(
                get, lambda: self.tabs.setCurrentWidget(self.train), not path.exists()
            )

    def open_example(self, example: Example) -> None:
        """In a project of its own, so that the user's stays as it is."""
        session, path = self.session, _own_project("Examples")

        def get(progress: Progress) -> Project:
            path.parent.mkdir(parents=True, exist_ok=True)
            with opened_or_created(path) as project:
                add_example(project, example, progress)
                project.set_preference("ticked", [])
            return project

        def then() -> None:
            runs = session.contents.tokenizers
            session.select_run(next(run for run in runs if run.name == example.name))
            for corpus in session.contents.corpora:
                if corpus.name == example.corpus:
                    session.select_corpus(corpus)
            session.inspect_requested.emit(example.inspect)
            self.tabs.setCurrentWidget(self.pipeline if example.pieces else self.steps)
            self.banner.tell(f"{example.title}. {example.about}", False)

        if self._may_leave():
            session.open(get, then, kernels=True)

    def new_project(self, files: Sequence[Path] = ()) -> None:
        suggestion = self._folder / f"{default_name(files) if files else 'untitled'}{SUFFIX}"
        path = ask_save_path(
            self, "Where to keep the new project", suggestion, {SUFFIX: "Projects"}
        )

        def then() -> None:
            self.tabs.setCurrentWidget(self.corpus)
            if files:
                self.add_paths(files)

        if path and self._may_leave():
            self.session.open(lambda _: Project.create(path), then)

    def choose_project(self) -> None:
        kinds = f"Projects (*{SUFFIX});;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Open a project", str(self._folder), kinds)[0]:
            self.open_project(Path(name))

    def choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Add files", str(self._folder), _TEXT_FILES)[
            0
        ]:
            self.add_paths(list(map(Path, names)))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Add a folder", str(self._folder)):
            self.add_paths([Path(name)])

    def choose_export(self) -> None:
        suggestion, kinds = self._folder / "tokenizer.json", {".json": "Hugging Face tokenizer"}
        if self.session.viewed and (path := ask_save_path(self, "Export", suggestion, kinds)):
            self.session.export(path)

    def add_paths(self, paths: Sequence[Path]) -> None:
        if self.session.is_open:
            AddDialog(self, self.session, paths).show()
        else:
            self.new_project(paths)

    def _show_first_view(self) -> None:
        self.tabs.setCurrentWidget(self.train if self.session.contents.tokenizers else self.corpus)

    def _may_leave(self) -> bool:
        """Work under way is stopped first, if the user agrees. Training keeps what it has."""
        task = self.session.jobs.current
        if task and self.session.is_open:
            kept = " What has been learned so far is kept." if self.session.training else ""
            if not confirm(self, f"Stop the work under way ({task.title})?{kept}", "Stop"):
                return False
        self.session.stop_work()
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Later, so that a dialog does not hold up the program that the files came from.
        if len(paths) == 1 and paths[0].suffix == SUFFIX:
            self.session.workers.post(lambda: self.open_project(paths[0]))
        elif paths:
            self.session.workers.post(lambda: self.add_paths(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_leave():
            self.session.leaving.emit()
            self.hide()
            self.session.workers.close()
        else:
            event.ignore()


def _own_project(name: str) -> Path:
    return user_data_path(APPLICATION_ID) / f"{name}{SUFFIX}"
