"""The manual, shown from its Markdown files."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from workbench.core import resource
from workbench.gui.widgets.basics import button, column, field, row
from workbench.render import theme

_MARGINS = 84


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures fit the page's width. Qt would scale them coarsely, or not at all."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QImage(str(resource("manual", QUrl(name).path()))), self.devicePixelRatio()
        width = round((self.window().width() - _MARGINS) * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual")
        self.resize(QSize(920, 760).boundedTo(self.screen().availableSize() * 0.88))
        self.browser = _Browser(openExternalLinks=True)
        self.browser.setAccessibleName("Page")
        self.search = field("Find on this page")
        self.search.setMaximumWidth(220)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.browser.document().setDocumentMargin(20)
        self.browser.document().setIndentWidth(22)
        self.browser.sourceChanged.connect(self._space_out)
        moves = (button("Contents", self.show_page), button("Back", self.browser.backward))
        for each in moves:
            each.setProperty("autoDefault", False)  # or Return in the field would press it
        buttons = row(*moves, None, self.search)
        self.setLayout(column(buttons, self.browser, margin=8))

    def _find(self) -> None:
        if not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _space_out(self) -> None:
        """Qt's Markdown leaves no room above headings, and does not set code or tables apart."""
        document, colours = self.browser.document(), theme()
        block = document.begin()
        while block.isValid():
            look = block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(22 if block.position() else 0)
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
