"""A drawing as a file of a known size on paper."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import WorkbenchError
from workbench.core.paths import APPLICATION, replacing
from workbench.render.drawing import Drawing, em
from workbench.render.fonts import font_for
from workbench.render.themes import LIGHT

PICTURE_KINDS = {".pdf": "PDF document", ".svg": "SVG drawing", ".png": "PNG image"}
MARGIN = 3  # pixels around a drawing
_TEXT_POINTS = 9  # the size on paper of the window's font
_DOTS_PER_INCH = 600
_MOST_DOTS = 16e6
_INCH = 2.54  # centimetres


def pixels_per_centimetre() -> float:
    """So that text has the same size on paper, whatever its size on the screen."""
    return em(font_for()) / _TEXT_POINTS * 72 / _INCH


def save_picture(drawing: Drawing, path: Path) -> None:
    """As PDF, SVG or PNG, by the name's ending."""
    buffer = QBuffer()  # Qt's writers do not say when a file was cut short
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    match path.suffix.lower():
        case ".pdf":
            _write_pdf(drawing, buffer)
        case ".svg":
            _write_svg(drawing, buffer)
        case ".png":
            as_image(drawing).save(buffer, "PNG")  # type: ignore[call-overload]
        case _:
            raise WorkbenchError(
                f"A picture's name ends in .pdf, .svg or .png, unlike {path.name}."
            )
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.data().data())


def as_image(drawing: Drawing) -> QImage:
    """It records its resolution, so a word processor shows it at the right size."""
    inches = _inches(drawing)
    density = min(_DOTS_PER_INCH, math.sqrt(_MOST_DOTS / (inches.width() * inches.height())))
    image = QImage((inches * density).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.panel))
    _paint(drawing, image, image.width())
    # Only now, or the text would be drawn at that resolution.
    image.setDotsPerMeterX(round(density / _INCH * 100))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _write_pdf(drawing: Drawing, buffer: QBuffer) -> None:
    pdf, inches = QPdfWriter(buffer), _inches(drawing)
    pdf.setCreator(APPLICATION)
    pdf.setResolution(_font_resolution())
    points = QSizeF(math.ceil(inches.width() * 72), math.ceil(inches.height() * 72))
    pdf.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    _paint(drawing, pdf, inches.width() * _font_resolution())


def _write_svg(drawing: Drawing, buffer: QBuffer) -> None:
    size = _inches(drawing) * _font_resolution()
    svg = QSvgGenerator()  # no QObject: it would ignore keyword arguments
    svg.setOutputDevice(buffer)
    svg.setResolution(_font_resolution())
    svg.setSize(QSize(round(size.width()), round(size.height())))
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    _paint(drawing, svg, size.width())


def _font_resolution() -> int:
    """Text was measured for the screen, and must come out at that size."""
    return round(QFontMetricsF(font_for()).fontDpi())


def _inches(drawing: Drawing) -> QSizeF:
    size = QSizeF(drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN)
    return size / (pixels_per_centimetre() * _INCH)


def _paint(drawing: Drawing, device: QPaintDevice, width: float) -> None:
    whole = QRectF(0, 0, drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN)
    with QPainter(device) as painter:
        painter.scale(width / whole.width(), width / whole.width())
        painter.fillRect(whole, QColor(LIGHT.panel))
        painter.translate(MARGIN, MARGIN)
        drawing.paint(painter)
