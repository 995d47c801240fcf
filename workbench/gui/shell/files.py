"""Choosing, opening and leaving projects, and choosing the files that go in and out.

The dialogs are imported when they are wanted, so that the window shows sooner.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_data_path, user_documents_path
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QFileDialog,
    QWidget,
)

from workbench.core import APPLICATION_ID, Progress
from workbench.corpus import PACKED_SUFFIXES, READERS, Given, Source, default_name
from workbench.formats import among
from workbench.gui.widgets.basics import ask_save_path, confirm
from workbench.gui.work.session import Session
from workbench.project import SUFFIX, Project, WorkedExample, add_example, create_sample


class Files(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session

    @property
    def _folder(self) -> Path:
        if (
            self._session.state.is_open
            and self._session.state.project.path.parent != _own_project("").parent
        ):
            return self._session.state.project.path.parent
        documents = user_documents_path()
        return documents if documents.is_dir() else Path.home()

    def open_project(self, path: Path) -> None:
        self.show_project(lambda _: Project.open(path))

    def show_project(self, get: Callable[[Progress], Project]) -> None:
        if self.may_leave():
            self._session.open(get, self._show_first_view)

    def open_sample(self) -> None:
        path = _own_project("Sample")

        def get(progress: Progress) -> Project:
            path.parent.mkdir(parents=True, exist_ok=True)
            return Project.open(path) if path.exists() else create_sample(path)

        if self.may_leave():
            self._session.open(get)

    def open_example(self, example: WorkedExample) -> None:
        """In a project of its own, so that the user's stays as it is."""
        session, path = self._session, _own_project("Examples")

        def get(progress: Progress) -> Project:
            path.parent.mkdir(parents=True, exist_ok=True)
            with Project.opened_or_created(path) as project:
                add_example(project, example)
                project.set_preference("ticked", [])
            return project

        def then() -> None:
            runs = session.state.contents.tokenizers
            session.state.select_run(next(run for run in runs if run.name == example.name))
            for corpus in session.state.contents.corpora:
                if corpus.name == example.corpus:
                    session.state.select_corpus(corpus)
            session.inspect_requested.emit(example.inspect)
            self._session.page_requested.emit("Pipeline" if example.pieces else "Steps")
            session.told.emit(f"{example.title}. {example.about}", False)

        if self.may_leave():
            session.open(get, then, kernels=True)

    def new_project(
        self, files: Sequence[Given] = (), then: Callable[[], None] | None = None
    ) -> None:
        suggestion = self._folder / f"{default_name(files) if files else 'untitled'}{SUFFIX}"
        path = ask_save_path(
            self._window,
            "Where to keep the new project",
            suggestion,
            {SUFFIX: "Projects"},
            replaces=False,
        )

        def opened() -> None:
            self._session.page_requested.emit("Corpus")
            if then:
                then()

        if path and self.may_leave():
            self._session.open(lambda _: Project.create(path), opened)

    def choose_project(self) -> None:
        kinds = f"Projects (*{SUFFIX});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open a project", str(self._folder), kinds
        )
        if name:
            self.open_project(Path(name))

    def close_project(self) -> None:
        if self.may_leave():
            self._session.close()

    def save_copy(self) -> None:
        session, project = self._session, self._session.state.project
        suggestion = self._folder / f"{project.path.stem} copy{SUFFIX}"
        kinds = {SUFFIX: "Projects"}
        if path := ask_save_path(self._window, "Save a copy", suggestion, kinds, replaces=False):
            told = f"Saved a copy as {path}. You are still working in {project.path.name}."
            session.change(
                session.jobs,
                "Saving a copy",
                lambda _: project.save_copy(path),
                lambda _: session.told.emit(told, False),
            )

    def type_vocabulary(self) -> None:
        from workbench.gui.dialogs.typed_list import TypedDialog

        TypedDialog(self._window, self._session).show()

    def choose_files(self) -> None:
        self.choose_files_in("")

    def choose_files_in(self, language: str) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Add files", str(self._folder), _text_files()
        )
        if names:
            self.add_paths(list(map(Path, names)), language)

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Add a folder", str(self._folder)
        ):
            self.add_paths([Path(name)])

    def choose_import(self, path: Path | None = None) -> None:
        from workbench.gui.dialogs.importing import ImportDialog

        if self._session.state.is_open:
            ImportDialog(self._window, self._session, path).show()
        else:
            self.new_project(then=lambda: self.choose_import(path))

    def choose_export(self) -> None:
        from workbench.gui.dialogs.export import ExportDialog

        summary, run = self._session.state.summary, self._session.state.viewed
        if summary and self._session.state.project.replaced:
            self._session.reopen(then=self.choose_export)
        elif summary and run:
            ExportDialog(self._window, self._session, summary.name, run, self._folder).show()

    def paste_text(self) -> None:
        """The clipboard's text, character for character; or the files that were copied."""
        clipboard = QGuiApplication.clipboard()
        copied = clipboard.mimeData()
        urls = copied.urls() if copied else []
        if files := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
            self.take(files)
        elif (text := clipboard.text()).strip():
            self.add_paths([Source.pasted(text)])
        else:
            self._session.told.emit("There is no text to paste. Copy some first.", True)

    def add_paths(self, paths: Sequence[Given], language: str = "") -> None:
        from workbench.gui.dialogs.adding import AddDialog

        if self._session.state.is_open:
            dialog = AddDialog(self._window, self._session, paths)
            if language and [Path(str(each)).suffix for each in paths] == [".txt"]:  # no set
                dialog.language.setText(language)
            dialog.show()
        else:
            self.new_project(paths, lambda: self.add_paths(paths))

    def take(self, dropped: Sequence[Path]) -> None:
        if len(dropped) == 1 and dropped[0].suffix == SUFFIX:
            self.open_project(dropped[0])
        elif dropped and not self._session.state.is_open:
            self.new_project(dropped, lambda: self.take(dropped))
        elif dropped:
            tokenizers, texts = among(dropped)
            for path in tokenizers:
                self.choose_import(path)
            if texts:
                self.add_paths(texts)

    def _show_first_view(self) -> None:
        state = self._session.state
        if "page" not in state.preferences and not state.contents.tokenizers:
            self._session.page_requested.emit("Corpus")

    def may_leave(self) -> bool:
        """Work under way is stopped first, if the user agrees. Training keeps what it has."""
        task = self._session.jobs.current
        if task and self._session.state.is_open:
            kept = " What has been learned so far is kept." if self._session.state.training else ""
            if not confirm(self._window, f"Stop the work under way ({task.title})?{kept}", "Stop"):
                return False
        self._session.stop_work()
        return True


def _own_project(name: str) -> Path:
    return user_data_path(APPLICATION_ID) / f"{name}{SUFFIX}"


def _text_files() -> str:
    """For the file dialog."""
    suffixes = [suffix for reader in READERS.values() for suffix in reader.suffixes if suffix]
    patterns = " ".join(f"*{suffix}" for suffix in (*suffixes, ".tsv", ".zip", *PACKED_SUFFIXES))
    return f"Text, documents and tables ({patterns});;All files (*)"
