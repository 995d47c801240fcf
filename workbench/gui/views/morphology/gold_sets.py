"""Choosing among the project's gold sets, and adding, renaming, exporting and removing them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QInputDialog, QWidget

from workbench.analysis.morphology import analysis_columns
from workbench.core import Table, counted, free_name, look_alike, printable, without_flags
from workbench.corpus import Gold, default_name, read_gold
from workbench.gui.widgets.basics import (
    ask_save_path,
    button,
    column,
    confirm,
    field,
    label,
    menu_button,
    row,
)
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import AddedGold, GoldSet

_FILES = "Gold (*.tsv *.txt *.csv *.xlsx *.conllu *.gold *.gz);;All files (*)"
_TYPING_MS = 250


class GoldDialog(QDialog):
    """Shows a file as it would be read, before it is added."""

    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a gold set")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._path, self._queue = session, path, TaskQueue(session.workers, self)
        self._readable = False
        self.name = field(free_name(default_name([path]), self._taken()), False)
        self.separator = field("Recognised; or type the mark, such as + or -", False)
        self.encoding = field("Recognised; or type its name, such as cp1256", False)
        self.rows = TableView(session.workers, session.jobs, "")
        self._problem = label(role="warning")
        form = QFormLayout()
        fields = {"Name": self.name, "Between morphemes": self.separator, "Encoding": self.encoding}
        for title, widget in fields.items():
            widget.setAccessibleName(title)
            form.addRow(title, widget)
        self.add = button("Add", self.accept, "primary")
        self.add.setProperty("default", True)
        buttons = row(self._problem, None, button("Cancel", self.reject), self.add)
        heading = label(printable(path.name), bold=True, wrap=True)
        self.setLayout(column(heading, form, self.rows, buttons, grow=self.rows, gap=12, margin=16))
        self.resize(520, 470)
        self._soon = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._soon.timeout.connect(self._read)
        for widget in (self.separator, self.encoding):
            widget.textChanged.connect(lambda _: self._wait())
        self.name.textChanged.connect(lambda _: self._check())
        session.project_changed.connect(self.reject)
        self._wait()
        self._read()

    @property
    def chosen(self) -> tuple[str, str | None, str | None]:
        """The name, the separator and the encoding."""
        name = self.name.text().strip() or self.name.placeholderText()
        return name, self.separator.text() or None, self.encoding.text().strip() or None

    def _taken(self) -> set[str]:
        return {each.name for each in self._session.state.contents.gold_sets}

    def _wait(self) -> None:
        self._queue.drop()
        self._readable = False
        self.rows.title.setText("Reading…")
        self._check()
        self._soon.start()

    def _read(self) -> None:
        self._soon.stop()
        path, how = self._path, self.chosen[1:]
        self._queue.add(
            Task(lambda p: read_gold(path, p, *how), self._show, self._refuse, kernels=False)
        )

    def _show(self, read: Gold) -> None:
        self._readable = True
        self.rows.title.setText(counted(len(read.analyses), "row"))
        self.rows.show_data(Table(len(read.analyses), analysis_columns(read.analyses)))
        self.rows.say(without_flags(" ".join(read.notes)))
        self._check()

    def _refuse(self, error: Exception) -> None:
        self.rows.title.setText("It cannot be read")
        self.rows.show_data(Table())
        self.rows.say(without_flags(str(error)), "warning")

    def _check(self) -> None:
        taken = bool(look_alike(self.chosen[0], self._taken()))
        self._problem.setText("This name is taken." if taken else "")
        self.add.setEnabled(self._readable and not taken)


class GoldBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chooser = Chooser[GoldSet](
            session, "Gold set", lambda: session.state.contents.gold_sets
        )
        self.chooser.setMinimumContentsLength(18)
        self.add = button("Add…", self.choose_file, about="Add a gold set from a file.")
        self.offers = {
            "Rename…": self._offer("Rename…", self._rename),
            "Export…": self._offer("Export as a table…", self._export),
            "Remove…": self._offer("Remove…", self._remove),
        }
        menu = menu_button(list(self.offers.values()), name="More for this gold set")
        self.setLayout(row(label("Gold set"), self.chooser, self.add, menu, gap=6))

    def choose_file(self) -> None:
        folder = str(self._session.state.project.path.parent)
        if name := QFileDialog.getOpenFileName(self, "Add a gold set", folder, _FILES)[0]:
            self.take(Path(name))

    def take(self, path: Path) -> None:
        dialog = GoldDialog(self.window(), self._session, path)
        dialog.accepted.connect(lambda: self._add(path, *dialog.chosen))
        dialog.show()

    def _offer(self, text: str, action: Callable[[GoldSet], object]) -> QAction:
        offered = QAction(text, self)
        offered.triggered.connect(lambda: self.chooser.chosen and action(self.chooser.chosen))
        return offered

    def _add(self, path: Path, name: str, separator: str | None, encoding: str | None) -> None:
        session, project = self._session, self._session.state.project

        def done(added: AddedGold) -> None:
            self.chooser.choose(added.gold)
            session.gold_changed.emit()

        session.change(
            session.jobs,
            f"Adding {name}",
            lambda progress: project.gold_sets.add(path, name, progress, separator, encoding),
            done,
        )

    def _rename(self, chosen: GoldSet) -> None:
        def rename(name: str) -> None:
            if name != chosen.name:
                self._session.rename(self._session.state.project.gold_sets, chosen.id, name)

        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename the gold set")
        dialog.setLabelText("New name")
        dialog.setTextValue(chosen.name)
        dialog.textValueSelected.connect(rename)
        dialog.open()

    def _export(self, chosen: GoldSet) -> None:
        session, project = self._session, self._session.state.project
        suggestion = project.path.parent / f"{chosen.name.replace('/', '-')}.tsv"
        kinds = {".tsv": "Tables", ".csv": "CSV"}
        if out := ask_save_path(self, "Export the gold set", suggestion, kinds):

            def done(rows: int) -> None:
                session.told.emit(f"Wrote {counted(rows, 'row')} to {out}.", False)

            def work(_: object) -> int:
                return project.gold_sets.export(chosen.name, out)

            session.jobs.add(Task(work, done, title=f"Writing {out.name}", kernels=False))

    def _remove(self, chosen: GoldSet) -> None:
        after = "It holds your corrections." if chosen.corrections else "Its file stays."
        if confirm(self, f"Remove the gold set “{chosen.name}”? {after}", "Remove"):
            self._session.remove(self._session.state.project.gold_sets, chosen.id, chosen.name)
