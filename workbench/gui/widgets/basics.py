"""Small widgets and layouts. Labels and tips made here show a user's text as text."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QDropEvent, QKeyEvent, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSlider,
    QSplitter,
    QTabBar,
    QTabWidget,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.core import left_to_right
from workbench.render import font_for

GAP = 8
Item = QWidget | QLayout | None  # None is empty space that stretches


def tip(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise parse as HTML."""
    wrapping = "pre-wrap" if max(map(len, text.split("\n"))) > 70 else "pre"
    shown = html.escape(left_to_right(text))
    return f"<qt><p style='white-space:{wrapping}'>{shown}</p></qt>" if text else ""


class _Label(QLabel):
    _text = ""

    def setText(self, text: str) -> None:
        self._text = text
        super().setText(left_to_right(text))

    def text(self) -> str:
        return self._text if super().text() else ""


def label(
    text: str = "", role: str = "", scale: float = 1.0, bold: bool = False, wrap: bool = False
) -> QLabel:
    widget = _Label(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    if scale != 1 or bold:
        widget.setFont(font_for(scale=scale, bold=bold))
    return widget


class ShortLabel(QLabel):
    """One line that gives way, ending in … and showing the rest as a tip."""

    def __init__(self, role: str = "", bold: bool = False, right: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setFont(font_for(bold=bold))
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        self.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text))

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + 2, metrics.height() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = left_to_right(self.text())
        text = self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), text)


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)
    widget.update()


def button(
    text: str, action: Callable[[], object], role: str = "", about: str = ""
) -> QAbstractButton:
    widget = QToolButton() if role == "quiet" else QPushButton()
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setToolTip(tip(about))
    widget.clicked.connect(lambda: action())
    return widget


def check_box(text: str, checked: bool) -> QCheckBox:
    widget = QCheckBox(text)
    widget.setChecked(checked)
    return widget


def literal(text: str) -> str:
    """For a button, a tab or a menu, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def narrow_box(name: str, letters: int = 8) -> QComboBox:
    """A drop-down list that its longest item does not widen."""
    box = QComboBox(maxVisibleItems=24, minimumContentsLength=letters)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def menu_button(actions: Sequence[QAction], text: str = "•••", name: str = "More") -> QToolButton:
    widget = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    widget.setText(text)
    widget.setProperty("role", "quiet")
    widget.setAccessibleName(name)
    widget.addActions(actions)
    return widget


class _Field(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """On X11 a field takes Emacs's keys for itself, and these belong to the menus."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
            if control and event.key() in (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K):
                return False
        return super().event(event)


def field(placeholder: str, clearable: bool = True) -> QLineEdit:
    widget = _Field(placeholderText=placeholder, clearButtonEnabled=clearable, maxLength=1 << 30)
    widget.setProperty("role", "field")
    widget.setAccessibleName(placeholder)
    widget.setFixedHeight(widget.fontMetrics().height() + 8)
    widget.textChanged.connect(lambda: _keep_baseline(widget))
    return widget


def _keep_baseline(widget: QLineEdit) -> None:
    """Qt lifts the text by the extra height of a fallback font, as for Persian. Undo that."""
    layout = QTextLayout(widget.text()[:200], widget.font())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    shift = max(0, round(line.ascent() - widget.fontMetrics().ascent()))
    widget.setTextMargins(0, shift, 0, -shift)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], grow: Item, gap: int, margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))


def row(*items: Item, grow: Item = None, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, grow, gap, margin)
    return layout


def column(*items: Item, grow: Item = None, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, grow, gap, margin)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Widgets with their shares of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for index, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, share)
    splitter.setSizes([share * 1000 for _, share in parts])
    return splitter


def subviews(*pages: tuple[QWidget, str]) -> QTabWidget:
    """The pages of one view, under a second row of tabs."""
    tabs = QTabWidget()
    tabs.tabBar().setProperty("role", "pages")
    for page, title in pages:
        tabs.addTab(page, title)
    return tabs


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    area.viewport().setAutoFillBackground(False)
    content.setAutoFillBackground(False)
    return area


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True


def pass_wheel_on(parent: QWidget) -> None:
    """The wheel scrolls. It must not turn the controls and tabs that are under the pointer."""
    for kind in (QAbstractSpinBox, QComboBox, QSlider, QTabBar):
        for control in parent.findChildren(kind):
            if control.findChild(_WheelGuard) is None:
                if control.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                    control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                control.installEventFilter(_WheelGuard(control))


class Panel(QFrame):
    """A card with a heading. `header` takes controls beside the title."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.title = ShortLabel(bold=True)
        self.title.setText(title)
        self.header = row(self.title, gap=6)
        self.body = column(self.header, gap=4)
        self.body.setContentsMargins(10, 7, 10, 8)
        self.setLayout(self.body)


class Empty(QFrame):
    """What a view shows while it has nothing to show: why, and what to do next."""

    def __init__(self, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.heading = label(title, scale=1.3, bold=True)
        self.text = label(text, "muted", wrap=True)
        for each in (self.heading, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                None, self.heading, self.text, row(None, *buttons, None), None, gap=12, margin=28
            )
        )


def ask_save_path(
    parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str], replaces: bool = True
) -> Path | None:
    """`kinds` maps suffixes to their names. A name without a known suffix gets the chosen one."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    options = QFileDialog.Option(0) if replaces else QFileDialog.Option.DontConfirmOverwrite
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, str(suggestion), ";;".join(filters), "", options
    )
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower() in kinds:
        return path
    completed = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
    # The dialog asked about overwriting the name as typed, not the completed one.
    return (
        ask_save_path(parent, title, completed, kinds)
        if replaces and completed.exists()
        else completed
    )


def confirm(parent: QWidget, question: str, verb: str) -> bool:
    box = QMessageBox(
        QMessageBox.Icon.Question,
        verb,
        left_to_right(question),
        QMessageBox.StandardButton.Cancel,
        parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    return box.clickedButton() is agree


def plain_list(name: str) -> QTreeWidget:
    widget = QTreeWidget()
    widget.setAccessibleName(name)
    widget.setHeaderHidden(True)
    widget.setIndentation(0)
    widget.setUniformRowHeights(True)
    return widget


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
