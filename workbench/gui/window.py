"""The main window: its layout and its menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QStackedWidget, QTabWidget

from workbench.actions.examples import examples
from workbench.base.paths import APPLICATION
from workbench.base.version import VERSION
from workbench.gui.files import Files
from workbench.gui.inspector.pane import Inspector
from workbench.gui.manual import Manual
from workbench.gui.session import Session
from workbench.gui.sidebar import Sidebar
from workbench.gui.status import Banner, WorkBar
from workbench.gui.typed_dialog import TypedDialog
from workbench.gui.views.audit.view import AuditView
from workbench.gui.views.compare.view import CompareView
from workbench.gui.views.corpus import CorpusView
from workbench.gui.views.mend.view import MendView
from workbench.gui.views.pipeline import PipelineView
from workbench.gui.views.steps import StepsView
from workbench.gui.views.train import TrainView
from workbench.gui.views.vocabulary import VocabularyView
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basics import column, dropped_paths, holder, split


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        session = self.session = Session()
        self.files, self.manual = Files(self, session), Manual(self)
        self._project_actions: list[QAction] = []
        self.welcome = Welcome(
            self.files.open_sample, self.files.new_project, self.files.choose_project
        )
        self.corpus, self.train = CorpusView(session, self.files.choose_files), TrainView(session)
        self.vocabulary = VocabularyView(session, lambda: self.show_view("Train"))
        self.steps, self.pipeline = StepsView(session), PipelineView(session)
        self.audit, self.compare = AuditView(session), CompareView(session)
        self.mend = MendView(session)
        self.tabs, self.inspector = QTabWidget(), Inspector(session)
        for view, title in (
            (self.corpus, "Corpus"),
            (self.train, "Train"),
            (self.steps, "Steps"),
            (self.vocabulary, "Vocabulary"),
            (self.pipeline, "Pipeline"),
            (self.audit, "Audit"),
            (self.compare, "Compare"),
            (self.mend, "Mend"),
        ):
            self.tabs.addTab(view, title)
        self._make_menus()
        self.sidebar = Sidebar(
            session,
            [self.add_files, self.add_folder, self.paste],
            self._making,
            self.files.choose_export,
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
        self.train.run.export_requested.connect(self.files.choose_export)
        self.files.view_wanted.connect(self.show_view)
        self.inspector.asked.connect(self.pipeline.follow)
        session.project_changed.connect(self._project_changed)
        session.view_changed.connect(lambda: self.export.setEnabled(session.viewed is not None))
        session.entry_requested.connect(lambda: self.show_view("Vocabulary"))
        session.class_requested.connect(lambda: self.show_view("Vocabulary"))
        session.removal_requested.connect(lambda: self.show_view("Mend"))
        session.concordance_requested.connect(lambda: self.show_view("Corpus"))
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
        offer(file, "&New Project…", self.files.new_project, "Ctrl+N")
        offer(file, "&Open Project…", self.files.choose_project, "Ctrl+O")
        offer(file, "Open the &Sample Project", self.files.open_sample)
        file.addSeparator()
        self.add_files = offer(file, "&Add Files…", self.files.choose_files, "Ctrl+D")
        self.add_folder = offer(file, "Add a &Folder…", self.files.choose_folder)
        self.paste = offer(file, "&Paste Text…", self.files.paste_text, "Ctrl+Shift+V")
        self._making = [
            offer(
                file,
                "&Train a Tokenizer",
                lambda: self.show_view("Train"),
                project=True,
            ),
            offer(file, "&Import a Tokenizer…", self.files.choose_import, "Ctrl+I"),
            offer(
                file,
                "Type a &Vocabulary…",
                lambda: TypedDialog(self, self.session).show(),
                project=True,
            ),
        ]
        self.export = offer(file, "&Export…", self.files.choose_export, "Ctrl+E", True)
        file.addSeparator()
        offer(file, "&Quit", self.close, "Ctrl+Q")
        for index in range(self.tabs.count()):
            show = partial(self.tabs.setCurrentIndex, index)
            offer(view, f"&{self.tabs.tabText(index)}", show, f"Ctrl+{index + 1}", True)
        offer(view, "&Inspector", self.inspector.text.setFocus, "Ctrl+L", True)
        offer(help_menu, "&Manual", self.manual.show_page, "F1")
        self.examples = help_menu.addMenu("&Examples")
        for example in examples():
            offer(self.examples, example.title, partial(self.files.open_example, example))
        offer(help_menu, "&About", lambda: self.banner.tell(f"{APPLICATION} {VERSION}", False))

    def show_view(self, title: str) -> None:
        titles = [self.tabs.tabText(index) for index in range(self.tabs.count())]
        self.tabs.setCurrentIndex(titles.index(title))

    def _project_changed(self) -> None:
        session = self.session
        self._pages.setCurrentIndex(session.is_open)
        name = f"{session.project.path.stem} – " if session.is_open else ""
        self.setWindowTitle(name + APPLICATION)
        for action in self._project_actions:
            action.setEnabled(session.is_open)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        event.acceptProposedAction()
        # Later, so that a dialog does not hold up the program that the files came from.
        self.session.workers.post(lambda: self.files.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.may_leave():
            self.session.leaving.emit()
            self.hide()
            self.session.workers.close()
        else:
            event.ignore()
