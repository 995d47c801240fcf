"""Choosing what to export and where."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QStackedWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from workbench.core import Cancelled, Progress, left_to_right, without_flags
from workbench.formats import FORMATS, TABLES, WRITTEN, Offer, offers
from workbench.gui.dialogs.export_model import ModelPage
from workbench.gui.dialogs.export_pages import (
    ExportOutcome,
    ExportPage,
    FormatPage,
    SegmentedPage,
    TablePage,
)
from workbench.gui.widgets.basics import button, column, confirm, field, label, plain_list, row, tip
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import theme
from workbench.training import SavedTokenizer


class ExportDialog(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, name: str, run: SavedTokenizer, folder: Path
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(left_to_right(f"Export “{name}”, {run.size:,} entries"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 560)
        self._session, self._folder, self._busy = session, folder, False
        self._withheld: tuple[ExportPage, Path] | None = (
            None  # the last export, if it failed its check
        )
        self._stem = re.sub(r'[\\/:*?"<>|\s]+', "-", name).strip(".-") or "tokenizer"
        self.formats = {key: FormatPage(session, name, run, FORMATS[key]) for key in WRITTEN}
        self.model = ModelPage(session, name, run)
        others = [*(TablePage(session, run, name) for name in TABLES), SegmentedPage(session, run)]
        self.pages: list[ExportPage] = [*self.formats.values(), *others]
        self.pages.insert(WRITTEN.index("transformers") + 1, self.model)
        self.list, self._stack = plain_list("Formats"), QStackedWidget()
        self.list.setFixedWidth(self.fontMetrics().height() * 12)
        for page in self.pages:
            QTreeWidgetItem(self.list, [page.title.text()])
            self._stack.addWidget(page)
        self.out, self._where = field("Where to write it", False), label()
        self.export = button("Export", lambda: self._export(force=False), "primary")
        self.insist = button("Export Anyway", lambda: self._export(force=True))
        self.export.setProperty("default", True)
        browse, close = button("Choose…", self._browse), button("Close", self.reject)
        both = row(self.list, self._stack, grow=self._stack, gap=12)
        closing = row(self._where, self.out, browse, close, self.insist, self.export, grow=self.out)
        self.setLayout(column(both, closing, grow=both, gap=12, margin=16))
        self.list.currentItemChanged.connect(self._turn)
        self.out.textChanged.connect(self._refresh)
        self.model.changed.connect(self._refresh)
        self.finished.connect(self.model.queue.drop)
        # Whoever has edited a model's tokenizer most likely wants the model.
        for_model = run.origin.edits and not self.model.refusal
        first = self.pages.index(self.model) if for_model else 0
        self.list.setCurrentIndex(self.list.model().index(first, 0))
        session.project_changed.connect(self.reject)
        self._find_offers(run)

    @property
    def page(self) -> ExportPage:
        return self.pages[self._stack.currentIndex()]

    @property
    def _path(self) -> Path:
        typed = Path(self.out.text().strip())
        return (
            Path.home().joinpath(*typed.parts[1:])
            if typed.parts[:1] == ("~",)
            else self._folder / typed
        )

    def _find_offers(self, run: SavedTokenizer) -> None:
        workers, queue = self._session.workers, TaskQueue(self._session.workers, self)

        def work(progress: Progress) -> None:
            for offer in offers(run.tokenizer, progress):
                workers.post(partial(self._take, offer))

        self.finished.connect(queue.drop)
        queue.add(Task(work, kernels=False))

    def _take(self, offer: Offer) -> None:
        if isValid(self):
            self.formats[offer.kind.name].take(offer)
            self._refresh()

    def _turn(self, item: QTreeWidgetItem) -> None:
        self._folder = self._path.parent if self.out.text().strip() else self._folder
        self._stack.setCurrentIndex(self.list.indexOfTopLevelItem(item))
        page = self.page
        ending = (
            page.suffix or f"-{page.kind.name}" if isinstance(page, FormatPage) else page.suffix
        )
        self._where.setText("File" if page.suffix else "Folder")
        self.out.setText(str(self._folder / f"{self._stem}{ending}"))
        page.opened()
        self._refresh()

    def _refresh(self) -> None:
        for index, page in enumerate(self.pages):
            if page.refusal and (item := self.list.topLevelItem(index)):
                item.setForeground(0, QColor(theme().muted))
                item.setText(0, f"{page.title.text()}  ✕")
                item.setToolTip(0, tip(without_flags(page.refusal)))
        self.page.aim_at(self._path)
        self.insist.setVisible(self._withheld == (self.page, self._path))
        ready = self.page.refusal == "" and bool(self.out.text().strip())
        self.export.setEnabled(ready and not self._busy)

    def _browse(self) -> None:
        if self.page.suffix:
            asks = QFileDialog.Option.DontConfirmOverwrite
            name, _ = QFileDialog.getSaveFileName(self, "Export", str(self._path), "", "", asks)
        else:
            name = QFileDialog.getExistingDirectory(self, "Export into", str(self._path.parent))
            name = name and str(self.page.chosen(Path(name), self._path))
        if name:
            self.out.setText(name)

    def _export(self, force: bool) -> None:
        page, out, session = self.page, self._path, self._session
        there = [path.name for path in page.replaced(out)]
        if there and not force and not confirm(self, f"Replace {', '.join(there)}?", "Replace"):
            return

        def tell(outcome: ExportOutcome, problem: bool = False) -> None:
            problem |= outcome.problem
            if isValid(self) and self.isVisible():
                self._busy, self._withheld = False, (page, out) if outcome.withheld else None
                page.tell(outcome, problem)
                self._refresh()
            else:
                session.told.emit(outcome.text, problem)

        def done(outcome: ExportOutcome) -> None:
            tell(outcome)
            if not outcome.withheld:
                session.written.emit(out)

        def failed(error: Exception) -> None:
            stopped = isinstance(error, Cancelled)
            tell(
                ExportOutcome("Stopped. Nothing was written." if stopped else str(error)),
                not stopped,
            )

        self._busy, self._withheld = True, None
        page.tell(ExportOutcome("Exporting…"), False)
        self._refresh()
        session.work_requested.emit()
        work = page.work(out, force) if isinstance(page, FormatPage) else page.work(out)
        session.jobs.add(Task(work, done, failed, title=out.name, kernels=page.kernels))
