"""The tiers of a file, each with its beginning, to be ticked."""

from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.core import counted, isolated, with_controls_named
from workbench.corpus import Tier

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_ROWS = 5


class TierList(QTreeWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.named: tuple[str, ...] = ()  # none until the user has ticked
        self._names, self._items = list[str](), list[QTreeWidgetItem]()
        self.setAccessibleName("Tiers")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        for place in (0, 1):
            self.header().setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
        self.itemChanged.connect(self._ticked)

    def show_tiers(self, tiers: list[Tier], chosen: list[Tier]) -> None:
        self.blockSignals(True)
        if self._names != (names := [tier.name for tier in tiers]):
            self._names = names
            self.clear()
            self._items = [QTreeWidgetItem(self) for _ in tiers]
        for item, tier in zip(self._items, tiers, strict=True):
            beginning = " ".join(line[:80] for line in islice(tier.lines.values(), 8))[:160]
            shown = isolated(with_controls_named(beginning))
            for place, text in enumerate((tier.name[:40], counted(len(tier.lines), "line"), shown)):
                item.setText(place, text)
            item.setCheckState(0, _CHECKED if tier in chosen else _UNCHECKED)
        self.blockSignals(False)
        self.setFixedHeight(self.sizeHintForRow(0) * min(len(tiers), _MOST_ROWS) + 6)

    def ticked(self) -> tuple[str, ...]:
        rows = zip(self._names, self._items, strict=True)
        return tuple(name for name, item in rows if item.checkState(0) == _CHECKED)

    def _ticked(self) -> None:
        self.named = self.ticked()
        self.changed.emit()
