"""Back and forward through the texts that were inspected."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui.widgets.basics import button, row

_KEPT = 200
_PAUSE = 1500  # milliseconds without a key, after which what was typed counts as looked at


class Trail(QWidget):
    def __init__(self, field: QLineEdit) -> None:
        super().__init__()
        self._field, self._texts, self._place = field, list[str](), -1
        self.back = button("‹", lambda: self.go(-1), "quiet", "Back to the last word")
        self.forward = button("›", lambda: self.go(1), "quiet", "Forward to the next word")
        self.back.setAccessibleName("Back")
        self.forward.setAccessibleName("Forward")
        self.setLayout(row(self.back, self.forward, gap=0))
        pause = QTimer(self, singleShot=True, interval=_PAUSE)
        pause.timeout.connect(self._note)
        field.textEdited.connect(lambda: pause.start())
        field.editingFinished.connect(self._note)
        self._enable()

    def visit(self, text: str) -> None:
        self._note()
        self._field.setText(text)
        self._note()

    def begin(self, text: str) -> None:
        self._texts, self._place = [], -1
        self._field.setText(text)
        self._note()

    def go(self, steps: int) -> None:
        cleared = steps < 0 and not self._field.text()
        self._note()
        if 0 <= (place := self._place + steps + cleared) < len(self._texts):
            self._place = place
            self._field.setText(self._texts[place])
        self._enable()

    def _note(self) -> None:
        text = self._field.text()
        if text and [text] != self._texts[self._place :][:1]:
            self._texts = [*self._texts[: self._place + 1], text][-_KEPT:]
            self._place = len(self._texts) - 1
        self._enable()

    def _enable(self) -> None:
        self.back.setEnabled(self._place > 0)
        self.forward.setEnabled(self._place < len(self._texts) - 1)
