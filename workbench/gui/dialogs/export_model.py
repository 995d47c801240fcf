"""The page that exports a whole model: find or download its weights, and see what will change."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from workbench.core import (
    Cancelled,
    Progress,
    WorkbenchError,
    counted,
    file_size,
    printable,
)
from workbench.formats import FittedModel, Gated, Offer, model_format
from workbench.gui.dialogs.access import AccessToken
from workbench.gui.dialogs.export_pages import FormatPage
from workbench.gui.widgets.basics import button, column, holder, row
from workbench.gui.widgets.facts import Facts
from workbench.gui.widgets.working import Working
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import fetch_weights, model_for, why_no_model
from workbench.training import SavedTokenizer, published_name, weights_at_hand

_CHOOSE = "Choose the Model's Folder…"
_THEN = "It will load as it is, but needs fine-tuning before it can use the new entries well."


class ModelPage(FormatPage):
    def __init__(self, session: Session, name: str, run: SavedTokenizer) -> None:
        super().__init__(session, name, run, model_format())
        self.queue = TaskQueue(session.workers, self)
        self._repository = published_name(run.origin)[0]
        self._asked = False
        self.download = button("Download the Weights", self._download, "primary")
        self.choose = button(_CHOOSE, self._choose)
        self.facts, self.token = Facts(), AccessToken()
        self.working = Working(self.queue, self._download)
        buttons = row(self.download, self.choose, None)
        self._finding = holder(column(self.token, buttons, self.working))
        self.body.insertWidget(2, self.facts)
        self.body.insertWidget(self.body.indexOf(self.notes) + 1, self._finding)
        self.queue.changed.connect(self._enable)
        self.take(Offer(self.kind, why_no_model(run.origin)))
        self._finding.setVisible(not self.refusal)
        if not self.refusal:
            self._lack("")

    def opened(self) -> None:
        if self._asked or self.refusal:
            return
        self._asked = True
        if folder := weights_at_hand(self.run.origin):
            self._fit(lambda _: folder)
        elif self._repository:
            self._lack(
                f"This needs the weights of {self._repository}, which are not on this computer "
                "yet. They can take from a few hundred megabytes to many gigabytes. The download "
                "shows their size, and can be stopped."
            )
        else:
            self._lack("This needs the model's weights. Choose the folder that holds them.")

    def _lack(self, text: str, role: str = "") -> None:
        self.refusal, self.model = None, None
        self.facts.show_facts([])
        self.facts.hide()
        self.show_snippet(False)
        self.say(printable(text), role)
        self._enable()

    def _enable(self) -> None:
        self.download.setVisible(bool(self._repository) and self.model is None)
        self.choose.setText("Use Other Weights…" if self.model else _CHOOSE)
        for each in (self.download, self.choose):
            each.setEnabled(not self.queue.busy)
        self.changed.emit()

    def _download(self) -> None:
        try:
            self.token.use()
        except WorkbenchError as error:
            self._failed(error)
            return
        self._fit(lambda progress: fetch_weights(self.run.origin, progress))

    def _choose(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "The model's folder"):
            self._fit(lambda _: Path(name))

    def _fit(self, find: Callable[[Progress], Path]) -> None:
        run = self.run

        def work(progress: Progress) -> FittedModel:
            return model_for(run, find(progress), progress)

        self._lack("")
        self.queue.add(Task(work, self._show, self._failed, kernels=False))

    def _failed(self, error: Exception) -> None:
        self.token.setVisible(isinstance(error, Gated) or self.token.isVisible())
        self._lack("Stopped." if isinstance(error, Cancelled) else str(error), "warning")

    def _show(self, fitted: FittedModel) -> None:
        plan, weights = fitted.plan, fitted.weights
        self.model, self.kind, self.refusal = weights.folder, fitted.kind, ""
        sizes = {"new": plan.added, "removed": plan.removed, "at other ids": plan.moved}
        changes = [f"{len(ids):,} {what}" for what, ids in sizes.items() if ids]
        own = weights.folder == weights_at_hand(self.run.origin) and self._repository
        self.facts.show_facts(
            [
                ("Model", own or printable(str(weights.folder))),
                ("Entries", ", ".join(changes) or "as in the model"),
                ("Embeddings", f"{counted(weights.rows, 'row')} now, {fitted.rows:,} afterwards"),
                ("New folder", f"{file_size(fitted.size)}. The model's own folder is not changed."),
            ]
        )
        self.facts.show()
        self.token.hide()
        self.show_snippet(True)
        self.say(_THEN if plan.added else "")
        self._enable()

    def chosen(self, folder: Path, suggestion: Path) -> Path:
        """The system's dialog names a folder that is there, and the model needs a new one."""
        return folder / suggestion.name
