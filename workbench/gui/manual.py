"""The manual, shown from its Markdown files."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from workbench.base.paths import resource
from workbench.gui.widgets.basics import button, column, row


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual")
        self.resize(860, 680)
        self.browser = QTextBrowser(openExternalLinks=True)
        self.browser.document().setDocumentMargin(20)
        self.browser.document().setIndentWidth(22)
        buttons = row(
            button("Contents", self.show_page), button("Back", self.browser.backward), None
        )
        self.setLayout(column(buttons, self.browser, margin=8))

    def show_page(self, page: str = "index") -> None:
        self.browser.setSource(QUrl.fromLocalFile(resource("manual", f"{page}.md")))
        self.show()
        self.raise_()
