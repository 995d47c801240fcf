"""The manual, shown from its Markdown files."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QTextCursor, QTextFormat, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from workbench.base.paths import resource
from workbench.gui.widgets.basics import button, column, row
from workbench.render.theme import theme


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual")
        self.resize(860, 680)
        self.browser = QTextBrowser(openExternalLinks=True)
        self.browser.document().setDocumentMargin(20)
        self.browser.document().setIndentWidth(22)
        self.browser.sourceChanged.connect(self._space_out)
        buttons = row(
            button("Contents", self.show_page), button("Back", self.browser.backward), None
        )
        self.setLayout(column(buttons, self.browser, margin=8))

    def _space_out(self) -> None:
        """Qt's Markdown leaves no room above headings, and does not set code or tables apart."""
        document, colours = self.browser.document(), theme()
        block = document.begin()
        while block.isValid():
            look = block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(22 * bool(block.position()))
                look.setBottomMargin(6)
            elif look.hasProperty(QTextFormat.Property.BlockCodeFence):
                look.setBackground(QColor(colours.window))
            QTextCursor(block).setBlockFormat(look)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                grid = frame.format()
                grid.setCellPadding(5)
                grid.setBorderBrush(QColor(colours.border))
                grid.setTopMargin(8)
                grid.setBottomMargin(8)
                frame.setFormat(grid)

    def show_page(self, page: str = "index") -> None:
        self.browser.setSource(QUrl.fromLocalFile(resource("manual", f"{page}.md")))
        self.show()
        self.raise_()
