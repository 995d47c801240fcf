"""Taking a chart or a drawing out of the window, and telling the window so."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QWidget

from workbench.gui.widgets.basics import ask_save_path, button, check_box, column, label, row
from workbench.gui.work.session import Session
from workbench.render import (
    LIGHT,
    MARGIN,
    PICTURE_KINDS,
    Chart,
    Drawing,
    as_image,
    draw_chart,
    on_paper,
    pixels_per_centimetre,
    save_picture,
    theme,
)

_WIDTHS = {"Page": 16.0, "One column": 8.0, "Slide": 24.0}  # centimetres
_OTHER = "Other"
_TALLEST = 500


def session_of(widget: QWidget) -> Session | None:
    """That of the view or the window around it."""
    session, parent = getattr(widget, "session", None), widget.parentWidget()
    if isinstance(session, Session):
        return session
    return session_of(parent) if parent else None


def announcer(widget: QWidget) -> Callable[[Path], object]:
    """Tells the window of a written file, even if the widget is gone by then."""
    session = session_of(widget)
    return session.written.emit if session else lambda _: None


def suggested_path(widget: QWidget, title: str, suffix: str) -> Path:
    """Beside the project, and named after what it shows."""
    name = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*.]', " ", title).split())[:60].strip()
    session = session_of(widget)
    folder = session.state.project.path.parent if session and session.state.is_open else Path()
    return folder / f"{name or 'Untitled'}{suffix}"


def copy_picture(drawing: Drawing) -> None:
    QGuiApplication.clipboard().setImage(as_image(drawing))


def ask_and_save(widget: QWidget, drawing: Drawing, title: str, suffix: str = ".pdf") -> bool:
    kinds = {suffix: PICTURE_KINDS[suffix]} | PICTURE_KINDS
    path = ask_save_path(widget, "Save the picture", suggested_path(widget, title, suffix), kinds)
    if path:
        save_picture(drawing, path)
        announcer(widget)(path)
    return path is not None


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.drawing = Drawing(1, 1)
        self.setMinimumSize(300, 160)

    def sizeHint(self) -> QSize:
        return QSize(700, 420)

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = QRectF(0, 0, self.drawing.width, self.drawing.height).adjusted(-8, -8, 8, 8)
        scale = min(1.3, (self.width() - 2) / sheet.width(), (self.height() - 2) / sheet.height())
        with QPainter(self) as painter:
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-sheet.center())
            painter.setPen(QColor(theme().border))
            painter.setBrush(QColor(LIGHT.panel))
            painter.drawRect(sheet)
            self.drawing.paint(painter)


class ChartDialog(QDialog):
    """Shows a chart as it will be on paper. The next one opens with the same width and ink."""

    _last = (_WIDTHS["Page"], False, True)

    def __init__(self, parent: QWidget, chart: Chart) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle("Save the chart")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._chart, self._own_height = chart, False
        width, grey, titled = ChartDialog._last
        self.preview, self.sizes = _Preview(), QComboBox()
        self.sizes.setAccessibleName("Size")
        self.sizes.addItems([*_WIDTHS, _OTHER])
        self.across, self.down = _length("Width", 5, 60), _length("Height", 3, _TALLEST)
        self.across.setValue(width)
        self.grey, self.titled = check_box("Grey", grey), check_box("With its title", titled)
        self.copy = button("Copy", self._copy, about="Copy it as a picture.")
        self.png = button("PNG…", self._saver(".png"), about="For Word and the web.")
        self.svg = button("SVG…", self._saver(".svg"), about="For a drawing program.")
        self.pdf = button("Save as PDF…", self._saver(".pdf"), "primary", "For LaTeX and print.")
        choices = row(
            self.sizes,
            label("Width"),
            self.across,
            label("Height"),
            self.down,
            None,
            self.grey,
            self.titled,
        )
        ends = row(self.copy, None, button("Cancel", self.reject), self.png, self.svg, self.pdf)
        self.setLayout(column(choices, self.preview, ends, grow=self.preview, gap=12, margin=16))
        self.pdf.setFocus()
        self.sizes.activated.connect(self._choose_size)
        self.across.valueChanged.connect(self._show)
        self.down.valueChanged.connect(self._keep_height)
        for box in (self.grey, self.titled):
            box.toggled.connect(self._show)
        self._show()

    def _choose_size(self) -> None:
        if self.sizes.currentText() != _OTHER:
            self._own_height = False
            self.across.setValue(_WIDTHS[self.sizes.currentText()])
            self._show()

    def _keep_height(self) -> None:
        self._own_height = True
        self._show()

    def _show(self) -> None:
        width, grey, titled = self.across.value(), self.grey.isChecked(), self.titled.isChecked()
        ChartDialog._last = (width, grey, titled)
        height = self.down.value() if self._own_height else None
        drawing = self.preview.drawing = on_sheet(self._chart, width, height, grey, titled)
        self.preview.update()
        self.down.blockSignals(True)
        self.down.setValue((drawing.height + 2 * MARGIN) / pixels_per_centimetre())
        self.down.blockSignals(False)
        named = [name for name in _WIDTHS if _WIDTHS[name] == width and not self._own_height]
        self.sizes.setCurrentText(named[0] if named else _OTHER)

    def _saver(self, suffix: str) -> Callable[[], None]:
        def save() -> None:
            if ask_and_save(self, self.preview.drawing, self._chart.title, suffix):
                self.accept()

        return save

    def _copy(self) -> None:
        copy_picture(self.preview.drawing)
        self.accept()


def on_sheet(
    chart: Chart,
    width: float = _WIDTHS["Page"],
    height: float | None = None,
    grey: bool = False,
    titled: bool = False,
) -> Drawing:
    """Saved, it has this size in centimetres."""

    def inner(length: float) -> float:
        return length * pixels_per_centimetre() - 2 * MARGIN

    with on_paper():
        drawing = draw_chart(chart, inner(width), inner(height) if height else None, grey, titled)
        if drawing.height > inner(_TALLEST):  # the longest page that PDF allows
            drawing = draw_chart(chart, inner(width), inner(_TALLEST), grey, titled)
    return drawing


def _length(name: str, least: float, most: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=" cm", decimals=1, minimum=least, maximum=most, singleStep=0.5)
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    return box
