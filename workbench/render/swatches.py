"""A square of colour, to stand before a name in a list."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from workbench.render.drawing import Drawing


def swatch(colour: str | None) -> QIcon:
    """Without a colour it is blank, so that the names still line up."""
    picture, drawing = QPixmap(32, 32), Drawing()
    picture.fill(Qt.GlobalColor.transparent)
    drawing.box(QRectF(6, 6, 20, 20), colour or "transparent", radius=5)
    with QPainter(picture) as painter:
        drawing.paint(painter)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
    return icon
