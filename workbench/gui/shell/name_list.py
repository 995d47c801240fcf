"""A list of the sidebar: names that can be edited in place, each with a figure beside it."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.gui.widgets.basics import tip
from workbench.render import theme


class NameList(QTreeWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.doubleClicked.connect(self.rename)

    def offer(self, text: str, action: Callable[[], object], key: str = "") -> QAction:
        offered = QAction(text, self)
        offered.setShortcut(QKeySequence(key))
        offered.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        offered.triggered.connect(lambda: action())
        self.addAction(offered)
        return offered

    def rename(self, _: QModelIndex | None = None) -> None:
        if (item := self.currentItem()) and item.flags() & Qt.ItemFlag.ItemIsEditable:
            self.editItem(item, 0)


def describe(item: QTreeWidgetItem, name: str, figure: str, about: str) -> None:
    for place, text in enumerate((name, figure)):
        item.setText(place, text)
        item.setToolTip(place, tip(f"{name}\n{about}"))
    item.setForeground(1, QColor(theme().muted))
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
