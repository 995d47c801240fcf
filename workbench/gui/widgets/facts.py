"""Headings with a line or two of text beside each."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workbench.gui.widgets.basics import label


class Facts(QWidget):
    def __init__(self, stacked: bool = False) -> None:
        """`stacked` puts each heading above its text, for a narrow pane."""
        super().__init__()
        self.rows: dict[str, str] = {}
        self._stacked, self._grid = stacked, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(0 if stacked else 6)
        self._grid.setColumnStretch(0 if stacked else 1, 1)

    def show_facts(self, rows: Sequence[tuple[str, str]]) -> None:
        self.rows = dict(rows)
        for old in self.findChildren(QLabel):
            self._grid.removeWidget(old)
            old.setParent(None)
            old.deleteLater()
        for number, (heading, text) in enumerate(rows):
            title, shown = label(heading, "muted"), label(text, wrap=True)
            shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            shown.setMinimumWidth(1)  # a long pattern must not widen the pane
            title.setAlignment(Qt.AlignmentFlag.AlignTop)
            title.setContentsMargins(0, 8 * self._stacked, 0, 0)
            self._grid.addWidget(title, number * (1 + self._stacked), 0)
            self._grid.addWidget(shown, *((2 * number + 1, 0) if self._stacked else (number, 1)))
