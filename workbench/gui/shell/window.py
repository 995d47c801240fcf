"""The main window. It shows at once, and gets its views while the user reads the welcome."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from operator import attrgetter

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from workbench.core import APPLICATION, left_to_right
from workbench.corpus import Corpus
from workbench.editing import EditRequest
from workbench.gui.dialogs.about import About
from workbench.gui.shell.appearance import Appearance
from workbench.gui.shell.files import Files
from workbench.gui.shell.goals import Pursuit
from workbench.gui.shell.manual import Manual
from workbench.gui.shell.memory import Memory
from workbench.gui.shell.menus import Commands, Menus
from workbench.gui.shell.pages import PAGES, Pages
from workbench.gui.shell.sidebar import Sidebar
from workbench.gui.shell.status import Banner, WorkBar
from workbench.gui.shell.welcome import Welcome
from workbench.gui.widgets.basics import (
    button,
    column,
    dropped_paths,
    holder,
    pass_wheel_on,
    row,
    split,
)
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.project import command_line, making_command

_USUAL_SIZE, _FRAME = QSize(1440, 900), QSize(10, 40)
_FIRST_PAINT = 100  # milliseconds that the welcome has to itself


class Window(QMainWindow):
    built = Signal()

    def __init__(self) -> None:
        super().__init__()
        session = self.session = Session()
        self.memory = Memory()
        self.appearance = Appearance(self, self.memory)
        self.files, self.manual = Files(self, session), Manual(self)
        self.menus = Menus(
            self, session, self.files, self.memory, self.appearance, self._commands()
        )
        self.pursuit = Pursuit(session, self.files)
        self.welcome = Welcome(self.files, self.pursuit.begin)
        self.work = WorkBar(session)
        self._pages = QStackedWidget()
        self._panes: QSplitter | None = None
        self._pages.addWidget(self.welcome)
        central = column(self._pages)
        central.setContentsMargins(8, 4, 8, 0)
        self.setCentralWidget(frame := holder(central))
        self.banner = Banner(session, frame)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.work, 1)
        self.setAcceptDrops(True)
        self._building, self._turns = self._build(), QTimer(self, interval=_FIRST_PAINT)
        self._turns.timeout.connect(self._build_more)
        self._turns.start()
        session.opening.connect(self.build)
        session.project_changed.connect(self._project_changed)
        self._project_changed()

    def _commands(self) -> Commands:
        """The views are looked up late, since they do not exist yet."""
        return Commands(
            self.show_view,
            lambda: self.audit.write_report(self),
            self.forget_recent,
            self.find_text,
            self.copy_command,
            self.focus_inspector,
            lambda: self.fold_inspector(self.inspector.isVisible()),
            lambda steps: self.inspector.trail.go(steps),
            self.correct_word,
            self.next_pane,
            self.show_help,
            self.manual.show_page,
            self.show_about,
        )

    def build(self) -> None:
        """Make now whatever views are still missing."""
        for _ in self._building:
            pass

    def _build_more(self) -> None:
        self._turns.setInterval(1)
        next(self._building, None)

    def _build(self) -> Iterator[None]:
        """Events are served at each yield. The imports are here because they take long."""
        session, files = self.session, self.files
        from workbench.gui.views.corpus.view import CorpusView

        yield
        self.corpus = CorpusView(session, files.choose_files)
        from workbench.gui.views.train.view import TrainView

        yield
        self.train = TrainView(session)
        yield
        from workbench.gui.views.pipeline import PipelineView
        from workbench.gui.views.steps import StepsView
        from workbench.gui.views.vocabulary.view import VocabularyView

        self.steps, self.pipeline = StepsView(session), PipelineView(session)
        self.vocabulary = VocabularyView(session, lambda: self.show_view("Train"))
        yield
        from workbench.gui.views.audit.health import HealthPage
        from workbench.gui.views.audit.view import AuditPages
        from workbench.gui.views.morphology.annotate import AnnotateView
        from workbench.gui.views.morphology.view import MorphologyPage

        self.audit = AuditPages(session)
        self.morphology, self.health = MorphologyPage(session), HealthPage(session)
        self.annotate = AnnotateView(session)
        yield
        from workbench.gui.views.aligned import AlignedView
        from workbench.gui.views.languages.view import LanguagesView
        from workbench.gui.views.read import ReadView

        self.languages = LanguagesView(session)
        yield
        self.aligned, self.read = AlignedView(session), ReadView(session)
        yield
        from workbench.gui.views.compare.view import ComparePages
        from workbench.gui.views.mend.view import MendView

        self.compare, self.mend = ComparePages(session), MendView(session)
        yield
        from workbench.gui.inspector.pane import Inspector

        self.inspector = Inspector(session)
        yield
        for dialog in ("adding", "importing", "export"):
            import_module(f"workbench.gui.dialogs.{dialog}")
        self._assemble()
        self._turns.stop()
        self.built.emit()

    def _assemble(self) -> None:
        session, self.tabs = self.session, Pages(lambda view: attrgetter(view)(self))
        self.fold = button("", lambda: self.fold_inspector(self.inspector.isVisible()), "quiet")
        corner = row(self.fold)
        corner.setContentsMargins(0, 0, 0, 9)  # level with the tabs' titles
        self.tabs.setCornerWidget(holder(corner))
        self.sidebar = Sidebar(
            session, self.menus.adding, self.menus.making, self.files.choose_export
        )
        panes = self._panes = split((self.sidebar, 2), (self.tabs, 5), (self.inspector, 3))
        panes.setSizes([172, 724, 368])
        for key, splitter in self._splitters():
            splitter.restoreState(self.memory.get(key, QByteArray()))
            splitter.splitterMoved.connect(lambda *_, s=splitter: s.setProperty("moved", True))
        for child in panes.findChildren(QLineEdit):  # or a dropped file's name would be typed in
            child.setAcceptDrops(False)
        pass_wheel_on(panes)
        self._pages.addWidget(panes)
        self.fold_inspector(self.memory.get("inspector", "shown") == "folded")
        session.leaving.connect(lambda: session.remember("page", self.tabs.page.title))
        session.text_requested.connect(self.files.choose_files_in)
        self.train.run.export_requested.connect(self.files.choose_export)
        self.mend.export_requested.connect(self.files.choose_export)
        self.inspector.asked.connect(self.pipeline.follow)
        session.entry_requested.connect(lambda: self.show_view("Vocabulary"))
        session.class_requested.connect(lambda: self.show_view("Vocabulary"))
        session.removal_requested.connect(lambda: self.show_view("Mend"))
        session.edit_requested.connect(self._propose)
        self.annotate.guide_wanted.connect(self.train.page.guide.take_set)
        session.training_requested.connect(self._prepare_training)
        session.lines_requested.connect(self._show_aligned)
        session.page_requested.connect(self.show_view)
        session.concordance_requested.connect(lambda: self.show_view("Corpus"))

    def _splitters(self) -> Iterator[tuple[str, QSplitter]]:
        if self._panes:
            yield "splits/panes", self._panes
            for title, view in self.tabs.views.items():
                own = view.findChildren(QSplitter)
                yield from ((f"splits/{title} {k} of {len(own)}", s) for k, s in enumerate(own))

    def restore_place(self) -> None:
        if self.restoreGeometry(self.memory.get("geometry", QByteArray())):
            return
        # With its frame, a window as large as the screen would hide its status bar.
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def forget_recent(self) -> None:
        self.memory.put("recent", "")
        self.welcome.show_recent([])

    def show_view(self, title: str) -> None:
        self.tabs.turn_to(title)

    def _propose(self, request: EditRequest) -> None:
        self.show_view("Mend")
        self.mend.propose(request)

    def _show_aligned(self, tokenizer: str, corpus: str) -> None:
        self.aligned.show_corpus(tokenizer, corpus)
        self.show_view("Aligned lines")

    def _prepare_training(self, corpora: Sequence[Corpus]) -> None:
        self.train.prepare_fair(corpora)
        self.show_view("Train")

    def fold_inspector(self, folded: bool) -> None:
        self.inspector.setVisible(not folded)
        self.fold.setText("‹ Inspector" if folded else "Hide inspector ›")
        self.memory.put("inspector", "folded" if folded else "shown")

    def focus_inspector(self) -> None:
        self.fold_inspector(False)
        self.inspector.take_focus()

    def correct_word(self) -> None:
        self.fold_inspector(False)
        self.inspector.correct()

    def show_help(self) -> None:
        self.manual.show_page(self.tabs.page.manual if self.session.state.is_open else "index")

    def show_about(self) -> None:
        About(self).show()

    def find_text(self) -> None:
        """Go to the view's next field for searching or filtering, or else to the inspector's."""
        fields = self.tabs.currentWidget().findChildren(QLineEdit)
        shown = [f for f in fields if f.isVisible() and f.property("role") == "field"]
        shown.sort(key=lambda field: field.mapTo(self, field.rect().topLeft()).y())
        after = next((k + 1 for k, field in enumerate(shown) if field.hasFocus()), 0)
        field = shown[after % len(shown)] if shown else self.inspector.text
        field.setFocus()
        field.selectAll()

    def next_pane(self) -> None:
        panes, focused = (self.sidebar, self.tabs, self.inspector), QApplication.focusWidget()
        entrances: tuple[QWidget, ...] = (self.tabs.tabBar(), self.inspector.text, self.sidebar)
        place = next((k for k, p in enumerate(panes) if focused and p.isAncestorOf(focused)), -1)
        if place == 1 and self.inspector.isHidden():
            place = 2
        entrances[place].setFocus(Qt.FocusReason.TabFocusReason)

    def copy_command(self) -> None:
        """For the audit if that is shown, or else for the selected tokenizer."""
        session = self.session
        project = self.session.state.project
        summary = self.session.state.summary
        if not summary:
            session.told.emit("There is no tokenizer yet, so no command made it.", True)
            return
        words = self.audit.command()

        def done(line: str) -> None:
            QGuiApplication.clipboard().setText(line)
            session.told.emit(f"Copied: {line}", False)

        def work(_: object) -> str:
            return command_line(words or making_command(project, summary))

        session.work_requested.emit()
        session.edits.add(Task(work, done, kernels=False))

    def _project_changed(self) -> None:
        session = self.session
        if session.state.is_open:
            self.memory.opened(session.state.project.path)
            left_at = session.state.preferences.get("page", "")
            self.show_view(left_at if left_at in PAGES else "Train")  # before any page starts work
        self.welcome.show_recent(self.memory.recent)
        self._pages.setCurrentIndex(session.state.is_open)
        if not session.state.is_open:
            self.welcome.setFocus()
        name = f"{session.state.project.path.stem} – " if session.state.is_open else ""
        self.setWindowTitle(name + APPLICATION)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Not shortcuts, so that a text field or the vocabulary has its own undo first."""
        if event.matches(QKeySequence.StandardKey.Undo):
            self.session.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.session.redo()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        steps = {Qt.MouseButton.BackButton: -1, Qt.MouseButton.ForwardButton: 1}
        if self.session.state.is_open and event.button() in steps:
            self.inspector.trail.go(steps[event.button()])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        event.acceptProposedAction()
        # Later, so that a dialog does not hold up the program that the files came from.
        self.session.workers.post(lambda: self.files.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_leave():
            event.ignore()
            return
        self._turns.stop()
        self.memory.put("geometry", self.saveGeometry())
        for key, splitter in self._splitters():
            if splitter.property("moved"):
                self.memory.put(key, splitter.saveState())
        self.session.leaving.emit()
        self.hide()
        self.session.workers.error.connect(self._tell_last)
        self.session.workers.close()

    def _tell_last(self, error: Exception) -> None:
        """Such as where a stopped run was kept. There is no banner any more."""
        box = QMessageBox(QMessageBox.Icon.Warning, APPLICATION, left_to_right(str(error)))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.addButton(QMessageBox.StandardButton.Ok)
        box.exec()
