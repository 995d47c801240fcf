"""The page of the import dialog that downloads models' tokenizers by name."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.core import Cancelled, Progress, WorkbenchError, free_name, printable, without_flags
from workbench.corpus import Corpus
from workbench.formats import WELL_KNOWN, Choices, Gated, download_tokenizers
from workbench.gui.dialogs.access import AccessToken
from workbench.gui.widgets.basics import Panel, field, label, plain_list, row, set_role
from workbench.gui.widgets.working import Working
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import open_tokenizer, suggested_name
from workbench.training import SavedTokenizer, published_name

_ABOUT = (
    "Tick one or several. Only their tokenizers are downloaded from Hugging Face, a few "
    "megabytes each. Your texts never leave this computer."
)
_LABELS = {each.repository: each.label for each in WELL_KNOWN}
Outcome = tuple[str, SavedTokenizer] | WorkbenchError
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ModelsPage(Panel):
    changed = Signal()
    fetched = Signal(list, bool)  # the names of the new tokenizers, and whether none failed

    def __init__(self, session: Session) -> None:
        super().__init__("Well-known models")
        self._session, self.queue = session, TaskQueue(session.workers, self)
        self.list, self._items = plain_list("Well-known models"), list[QTreeWidgetItem]()
        self._before = _UNTICKED  # the row under the pointer, when the button went down
        self.list.setColumnCount(3)
        self.list.setSelectionMode(self.list.SelectionMode.NoSelection)
        for each in WELL_KNOWN:
            item = QTreeWidgetItem(self.list, [each.label, each.about, each.repository])
            item.setCheckState(0, _UNTICKED)
            self._items.append(item)
        for place in (0, 1):
            self.list.setColumnWidth(place, self.list.sizeHintForColumn(place) + 20)
        self.other = field("Such as answerdotai/ModernBERT-base; several with spaces between")
        self.token, self.problem = AccessToken(), label(wrap=True)
        self.working = Working(self.queue, self.download)
        self.body.setSpacing(8)
        self.body.addWidget(label(_ABOUT, "muted", wrap=True))
        self.body.addWidget(self.list, 1)
        self.body.addLayout(row(label("Another model"), self.other, grow=self.other))
        for widget in (self.problem, self.token, self.working):
            self.body.addWidget(widget)
        self._say("")
        self.list.itemPressed.connect(self._pressed)
        self.list.itemClicked.connect(self._clicked)
        for signal in (self.list.itemChanged, self.other.textChanged, self.queue.changed):
            signal.connect(self.changed)

    @property
    def names(self) -> list[str]:
        ticked = [item.text(2) for item in self._items if item.checkState(0) == _TICKED]
        return list(dict.fromkeys([*ticked, *self.other.text().replace(",", " ").split()]))

    @property
    def ready(self) -> bool:
        return bool(self.names) and not self.queue.busy

    def tick(self, names: Sequence[str]) -> None:
        for item in self._items:
            item.setCheckState(0, _TICKED if item.text(2) in names else _UNTICKED)
        self.other.setText(" ".join(name for name in names if name not in _LABELS))

    def _pressed(self, item: QTreeWidgetItem) -> None:
        self._before = item.checkState(0)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        """Anywhere in the row, and not only in its box."""
        item.setCheckState(0, _UNTICKED if self._before == _TICKED else _TICKED)

    def download(self) -> None:
        names, corpora = self.names, self._session.state.contents.corpora

        def work(progress: Progress) -> list[Outcome]:
            return _fetch(names, corpora, progress)

        def failed(error: Exception) -> None:
            self._say("Stopped." if isinstance(error, Cancelled) else str(error))

        try:
            self.token.use()
        except WorkbenchError as error:
            failed(error)
            return
        self._say("")
        self.queue.add(Task(work, partial(self._keep, names), failed, kernels=False))

    def _keep(self, names: list[str], outcomes: list[Outcome]) -> None:
        taken = {each.name for each in self._session.state.contents.tokenizers}
        saved, errors = [], dict[str, WorkbenchError]()
        for asked, outcome in zip(names, outcomes, strict=True):
            if isinstance(outcome, WorkbenchError):
                errors[asked] = outcome
                continue
            saved.append(name := free_name(outcome[0], taken))
            taken.add(name)
            self._session.save_run(name, outcome[1])
        self.tick(list(errors))
        if any(isinstance(error, Gated) for error in errors.values()):
            self.token.show()
        done = [f"Imported {', '.join(saved)}."] if saved else []
        self._say("\n".join([*done, *map(str, errors.values())]))
        self.fetched.emit(saved, not errors)

    def _say(self, text: str) -> None:
        self.problem.setText(printable(without_flags(text)))
        self.problem.setVisible(bool(text))
        set_role(self.problem, "warning")


def _fetch(names: list[str], corpora: Sequence[Corpus], progress: Progress) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for folder in download_tokenizers(names, progress):
        if isinstance(folder, WorkbenchError):
            outcomes.append(folder)
            continue
        try:
            run = open_tokenizer(folder, None, Choices(), corpora, progress).run
        except WorkbenchError as error:
            outcomes.append(error)
            continue
        name = _LABELS.get(published_name(run.origin)[0]) or suggested_name(folder)
        outcomes.append((name, run))
    return outcomes
