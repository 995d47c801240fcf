"""The controls that say what is audited, and the button for the report."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from workbench.core import counted
from workbench.gui.views.audit.parallel_dialog import ParallelDialog, likely_parallel
from workbench.gui.views.audit.report_dialog import ask_for_report
from workbench.gui.views.audit.state import AuditState
from workbench.gui.widgets.basics import button, row, tip
from workbench.gui.widgets.choosers import Named


class _Menu(QMenu):
    """It stays open while boxes are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        action = self.actionAt(event.position().toPoint())
        if action and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class Ticker(QToolButton):
    """Chooses any number of things from a menu."""

    def __init__(self, nouns: tuple[str, str], choose: Callable[[list[int]], None]) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._nouns, self._choose, self._items = nouns, choose, list[tuple[int, str]]()
        self.boxes = _Menu(self)
        self.setMenu(self.boxes)
        self.setProperty("role", "button")
        self.setAccessibleName(nouns[1].capitalize())

    def show_choice(self, items: Sequence[Named], chosen: Sequence[Named]) -> None:
        if self._items != (listed := [(item.id, item.name) for item in items]):
            self._items = listed
            self._fill()
        for item, action in zip(items, self.boxes.actions(), strict=False):
            action.setChecked(item in chosen)
        some = f"{len(chosen)} of " if len(chosen) < len(items) else ""
        self.setText(f"{some}{counted(len(items), *self._nouns)} ▾")
        self.setToolTip(tip(", ".join(item.name for item in chosen)))

    def _fill(self) -> None:
        self.boxes.clear()
        for _, name in self._items:
            action = self.boxes.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.triggered.connect(self._ticked)
        self.boxes.addSeparator()
        self.boxes.addAction("All", lambda: self._choose([key for key, _ in self._items]))
        self.boxes.addAction("None", lambda: self._choose([]))

    def _ticked(self) -> None:
        pairs = zip(self._items, self.boxes.actions(), strict=False)
        self._choose([key for (key, _), action in pairs if action.isChecked()])


class ScopeBar(QWidget):
    def __init__(self, state: AuditState) -> None:
        super().__init__()
        self._state = state
        self.corpora = Ticker(("corpus", "corpora"), state.choose_corpora)
        self.part = QComboBox()
        self.part.setAccessibleName("Lines")
        self.part.addItem("All lines", "all")
        self.part.addItem("Held-out lines", "held-out")
        self.part.setToolTip(tip("One line in twenty is held out, and all evaluation text."))
        self.corpora.setFixedHeight(self.fontMetrics().height() + 10)  # ▾ is from a taller font
        self.part.activated.connect(lambda: state.choose_part(self.part.currentData()))
        self.parallel = button(
            "Translations…",
            lambda: ParallelDialog(self, state.session).show(),
            "quiet",
            "Mark corpora as translations of each other, to see what each language pays.",
        )
        about = "Write all of this as a web page or a PDF."
        self.report = button("Report…", lambda: ask_for_report(self, state), about=about)
        self.setLayout(row(self.corpora, self.part, self.parallel, None, self.report, gap=6))
        state.scope_changed.connect(self._show)
        state.session.contents_changed.connect(self._show)

    def _show(self) -> None:
        state, contents = self._state, self._state.session.state.contents
        self.corpora.show_choice(contents.parallel_first(), state.corpora)
        self.part.setCurrentIndex(self.part.findData(state.part))
        likely = () if contents.parallel else likely_parallel(contents.corpora)
        self.parallel.setText(
            f"Mark {len(likely)} corpora as translations…" if likely else "Translations…"
        )
        self.parallel.setEnabled(len(contents.corpora) > 1)
        self.report.setEnabled(bool(state.tokenizers and state.corpora))
