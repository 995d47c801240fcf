"""The Vocabulary view's filters: by script, kind, class of the health check, and verdict."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.analysis.health import CLASSES, Health, check_health
from workbench.analysis.inspection import ENTRY_KINDS, VERDICTS, EntryTable, MarkTable
from workbench.core import Flags
from workbench.gui.widgets.basics import ShortLabel, column, narrow_box, row, tip
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue

SCRIPT_PREFIX = "script:"  # asked for as a class, the entries behind a script's share
_MARKED, _UNJUDGED, _NOTED, _TAGGED = "marked", "unjudged", "noted", "tag:"


class EntryFilters(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._entries: EntryTable | None = None
        self._health: Health | None = None
        self._boxes = [narrow_box(name, 7) for name in ("Script", "Kind", "Class", "Verdict")]
        self.script, self.kind, self.entry_class, self.verdict = self._boxes
        self.shown, self.about = ShortLabel("muted", right=True), ShortLabel("muted")
        self.about.hide()
        _fill(self.kind, "All kinds", ((kind, kind) for kind in ENTRY_KINDS))
        self._offer_classes()
        self.offer_verdicts([])
        boxes = row(*self._boxes, self.shown, grow=self.shown, gap=6)
        self.setLayout(column(boxes, self.about, gap=4))
        for box in self._boxes:
            box.activated.connect(self._chosen)
        self._queue.reported.connect(lambda status: self.about.setText(f"{status}…"))

    @property
    def checking(self) -> bool:
        """Whether the chosen class is still being worked out."""
        return bool(self.entry_class.currentIndex()) and self._health is None

    def take(self, entries: EntryTable | None) -> None:
        self._entries = entries
        if entries:
            order = np.argsort(-np.bincount(entries.scripts), kind="stable").tolist()
            _fill(self.script, "All scripts", ((entries.script_names[k],) * 2 for k in order))
        self.forget_health()
        self._check()

    def forget_health(self) -> None:
        self._queue.drop()
        self._health = None

    def offer_verdicts(self, tags: Iterable[str]) -> None:
        """A tag that is chosen stays on offer when its last entry loses it."""
        chosen = self.verdict.currentData() or ""
        kept = [chosen.removeprefix(_TAGGED)] if chosen.startswith(_TAGGED) else []
        states = [("Marked", _MARKED), ("No verdict", _UNJUDGED), ("With a note", _NOTED)]
        tagged = [(tag, _TAGGED + tag) for tag in dict.fromkeys([*VERDICTS, *tags, *kept])]
        _fill(self.verdict, "All verdicts", [*tagged, *states])

    def only(self, key: str | None) -> None:
        """Clear every filter but for this class, without a signal."""
        self._offer_classes(key or "")
        for box in self._boxes:
            box.setCurrentIndex(max(0, box.findData(key)) if box is self.entry_class else 0)
        self._check()

    def allowed(self, marks: MarkTable) -> Flags | None:
        entries = self._entries
        script, kind, key, verdict = (box.currentData() for box in self._boxes)
        if entries is None or not (script or kind or key or verdict):
            return None
        flags = np.full(entries.run.size, not self.checking)
        if script:
            flags &= entries.scripts == entries.script_names.index(script)
        if kind:
            flags &= entries.of_kind(kind)
        if key and (health := self._health):
            in_script = key.startswith(SCRIPT_PREFIX)
            name = key.removeprefix(SCRIPT_PREFIX)
            flags &= health.in_script(name) if in_script else health.classes[key].flags
        if verdict:
            judged, noted = marks.verdicts > 0, marks.notes > 0
            states = {_MARKED: judged | noted, _UNJUDGED: ~judged, _NOTED: noted}
            tag = verdict.removeprefix(_TAGGED)
            flags &= states[verdict] if verdict in states else marks.judged_as(tag)
        return flags

    def _offer_classes(self, key: str = "") -> None:
        items = [(each.title, name) for name, each in CLASSES.items()]
        if key.startswith(SCRIPT_PREFIX):
            items.append((f"Mostly {key.removeprefix(SCRIPT_PREFIX)}", key))
        _fill(self.entry_class, "All classes", items)
        for index, each in enumerate(CLASSES.values(), 1):
            self.entry_class.setItemData(index, tip(each.meaning), Qt.ItemDataRole.ToolTipRole)

    def _chosen(self) -> None:
        self._check()
        self.changed.emit()

    def _check(self) -> None:
        """The classes take seconds, so they are worked out only once one is asked for."""

        def done(health: Health) -> None:
            self._health = health
            self._chosen()

        self.about.setText(self._explanation())
        self.about.setVisible(bool(self.about.text()))
        if not self.checking:
            self._queue.drop()
        elif self._entries and (self._queue.current is None or self._queue.current.dropped):
            corpus, entries = self._session.state.corpus, self._entries
            given = (entries.run, [corpus] if corpus else [])
            self._queue.replace(Task(lambda p: check_health(*given, p, entries), done))

    def _explanation(self) -> str:
        key, health = self.entry_class.currentData(), self._health
        if not (key and health):
            return "Checking the entries…" if key else ""
        if key.startswith(SCRIPT_PREFIX):
            return f"The entries that count towards the share of {key.removeprefix(SCRIPT_PREFIX)}."
        found = health.classes[key]
        where = f" in “{health.corpora[0]}”" if key == "unused" and health.corpora else ""
        return f"{found.title}{where}. {found.why_unknown or found.meaning}"


def _fill(box: QComboBox, everything: str, items: Iterable[tuple[str, str]]) -> None:
    """Items are a text and its data. The choice stays if it is still there."""
    chosen = box.currentData()
    box.clear()
    box.addItem(everything)
    for text, data in items:
        box.addItem(text, data)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
