"""Wrapped text as a drawing. Its lines are evenly spaced, however tall another script's font is."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption

from workbench.core.unicode.display import anchored
from workbench.render.drawing import Drawing, em
from workbench.render.fonts import font_for
from workbench.render.themes import theme


def draw_paragraph(
    text: str,
    width: float,
    colour: str,
    scale: float = 1.0,
    lead: str = "",
    remark: str = "",
    right: bool = False,
) -> Drawing:
    """The `lead` stands in bold before the text, and the `remark` small after it."""
    lead, remark = anchored(lead), f" {anchored(remark)}" if remark else ""
    whole = " ".join(filter(None, [lead, anchored(text)])).replace("\n", "\u2028") + remark
    font = font_for(whole, scale)
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    layout, option = QTextLayout(whole, font), QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(
        [
            _span("", lead, font_for(whole, scale, bold=True), colour),
            _span(whole.removesuffix(remark), remark, font_for(whole, scale * 0.85), theme().muted),
        ]
    )
    size, top = em(font), 0.0
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top + size * 1.08 - line.ascent()))
        top += round(size * 1.44)
    layout.endLayout()
    drawing = Drawing(width, top)
    drawing.shaped(layout, QPointF(), colour)
    return drawing


def _span(before: str, text: str, font: QFont, colour: str) -> QTextLayout.FormatRange:
    span, style = QTextLayout.FormatRange(), QTextCharFormat()
    style.setFont(font)
    style.setForeground(QColor(colour))
    span.start, span.length = (len(part.encode("utf-16-le")) // 2 for part in (before, text))
    span.format = style
    return span
