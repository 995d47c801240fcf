"""Which program and version this is."""

import platform

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from workbench.core import APPLICATION, VERSION
from workbench.gui.widgets.basics import button, column, label, row

SYSTEM = f"{APPLICATION} {VERSION}, Python {platform.python_version()}, Qt {qt_version}"


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"About {APPLICATION}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        icon, versions = QLabel(pixmap=self.windowIcon().pixmap(64)), label(SYSTEM, "muted")
        versions.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        purpose = label("Builds and inspects subword vocabularies. It never uses the network.")
        texts = column(label(APPLICATION, scale=1.4, bold=True), purpose, versions, gap=4)
        closing = row(None, button("Close", self.close, "primary"))
        self.setLayout(column(row(icon, texts, gap=18), closing, gap=14, margin=20))
