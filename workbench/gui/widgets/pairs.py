"""An editor for a short list of pairs of texts, with always one empty row to type in."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core import escape, unescape
from workbench.gui.widgets.basics import column, field, label, row

Pairs = tuple[tuple[str, str], ...]


class PairsEditor(QWidget):
    edited = Signal()

    def __init__(self, first: str, second: str) -> None:
        super().__init__()
        self._placeholders, self._layout = (first, second), column(gap=3)
        self.rows: list[tuple[QLineEdit, QLineEdit]] = []
        self.setLayout(self._layout)
        self._grow()

    @property
    def pairs(self) -> Pairs:
        return tuple((unescape(a.text()), unescape(b.text())) for a, b in self.rows if a.text())

    def show_pairs(self, pairs: Pairs) -> None:
        if pairs == self.pairs:
            return
        while len(self.rows) <= len(pairs):
            self._add_row()
        for index, fields in enumerate(self.rows):
            for box, text in zip(
                fields, pairs[index] if index < len(pairs) else ("", ""), strict=True
            ):
                box.setText(escape(text))

    def _grow(self) -> None:
        if not self.rows or self.rows[-1][0].text():
            self._add_row()

    def _add_row(self) -> None:
        first, second = (field(text, clearable=False) for text in self._placeholders)
        for box in (first, second):
            box.textEdited.connect(self._grow)
            box.textEdited.connect(self.edited)
        self.rows.append((first, second))
        self._layout.addLayout(row(first, label("→", "muted"), second, gap=4))
