"""A report on A4 pages. Blocks become strips, and a page ends only between two strips."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from workbench.core.paths import APPLICATION
from workbench.core.progress import Progress
from workbench.render.drawing import LEFT, RIGHT, Drawing, em
from workbench.render.fonts import font_for
from workbench.render.paragraph import draw_paragraph
from workbench.render.report.blocks import (
    Block,
    Box,
    Heading,
    Paragraph,
    Picture,
    ReportTable,
    SummaryEnd,
    text_room,
)
from workbench.render.themes import LIGHT, faded

_MARGIN, _PAPER = 0.11, 297 / 210  # the first as a share of the text's width
_HEADINGS = {1: (2.0, 0.0), 2: (1.45, 1.7), 3: (1.08, 1.1)}  # the scale, and the ems above it
_UNBROKEN_ROWS = 14  # a table of no more rows stays on one page


@dataclass(frozen=True)
class _Strip:
    drawing: Drawing
    above: float  # in ems; dropped at the top of a page
    with_next: bool = False
    header: "_Strip | None" = None  # repeated if a page begins with this strip
    ends_page: bool = False


def page_height() -> float:
    """Of the text."""
    margin = text_room() * _MARGIN
    return (text_room() + 2 * margin) * _PAPER - 2 * margin


def height_of(blocks: Iterable[Block]) -> float:
    size = em(font_for())
    return sum(s.above * size + s.drawing.height for block in blocks for s in _strips(block))


def pdf_pages(blocks: Iterable[Block], title: str, progress: Progress) -> bytes:
    room, size = text_room(), em(font_for())
    margin, foot = room * _MARGIN, page_height()
    pages = list(_paginate([strip for block in blocks for strip in _strips(block)], foot, size))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(APPLICATION)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    # Text was measured for the screen, and must come out at that size.
    writer.setResolution(round(QFontMetricsF(font_for()).fontDpi()))
    small, scale = font_for(title, 0.8), writer.width() / (room + 2 * margin)
    running = QFontMetricsF(small).elidedText(title, Qt.TextElideMode.ElideRight, room * 0.8)
    with QPainter(writer) as painter:
        painter.scale(scale, scale)
        painter.translate(margin, margin * 0.9)
        for number, page in enumerate(pages, 1):
            progress.update("Writing the pages", number / len(pages))
            area = QRectF(0, foot + size * 2, room, size)
            page.text(area, running, small, LIGHT.muted, LEFT)
            page.text(area, f"{number} of {len(pages)}", small, LIGHT.muted, RIGHT)
            page.paint(painter)
            if number < len(pages):
                writer.newPage()
    return bytes(buffer.data().data())


def _paginate(strips: Sequence[_Strip], foot: float, size: float) -> Iterator[Drawing]:
    needed = [0.0] * (len(strips) + 1)  # by each strip, and those that it must stay with
    for k, strip in reversed(list(enumerate(strips))):
        needed[k] = strip.above * size + strip.drawing.height + needed[k + 1] * strip.with_next
    page, top = Drawing(), 0.0
    for k, strip in enumerate(strips):
        wanted = needed[k] if needed[k] < 0.6 * foot else strip.above * size + strip.drawing.height
        if top and (strips[k - 1].ends_page or top + wanted > foot):
            yield page
            page, top = Drawing(), 0.0
            if strip.header:
                page.include(strip.header.drawing, 0, 0)
                top = strip.header.drawing.height
        if top:
            top += strip.above * size
        page.include(strip.drawing, 0, top)
        top += strip.drawing.height
    yield page


def _strips(block: Block) -> Iterator[_Strip]:
    room = text_room()
    match block:
        case Heading(text, level):
            scale, above = _HEADINGS[level]
            drawing = draw_paragraph("", room, LIGHT.text, scale, lead=text)
            if level == 2:
                drawing.box(QRectF(0, drawing.height + 2, room, 1.4), LIGHT.accent, radius=0)
            yield _Strip(drawing, above, with_next=True)
        case Paragraph(text, role, lead, introduces):
            scale, colour = 0.92 if role else 1, getattr(LIGHT, role or "text")
            drawing = draw_paragraph(text, room, colour, scale, lead=lead)
            yield _Strip(drawing, 0.8 if lead else 0.5, introduces)
        case Picture(drawing, _, introduces):
            yield _Strip(drawing, 0.3 if drawing.height < room / 8 else 1.0, introduces)
        case SummaryEnd():
            yield _Strip(Drawing(), 0, ends_page=True)
        case ReportTable():
            yield from _table(block, room)


def _table(grid: ReportTable, room: float) -> Iterator[_Strip]:
    edges = [room * share / sum(grid.shares) for share in accumulate(grid.shares, initial=0.0)]
    header, count = None, len(grid.rows)
    if grid.headings:
        heads = [Box(text) for text in grid.headings]
        yield (header := _Strip(_row(grid, heads, edges, LIGHT.muted), 0.6, with_next=True))
    for k, row in enumerate(grid.rows):
        bound = k + 1 < count and (count <= _UNBROKEN_ROWS or k < 2 or k + 3 >= count)
        strip = _Strip(_row(grid, row, edges, LIGHT.text), 0, bound, header)
        yield replace(strip, above=0.3) if not (k or header) else strip


def _row(grid: ReportTable, boxes: Sequence[Box], edges: Sequence[float], colour: str) -> Drawing:
    size = em(font_for())
    side = size * 0.45
    widths = [edges[k + 1] - edges[k] - 2 * side for k in range(len(boxes))]
    cells = [_cell(box, widths[k], grid.is_number(k), colour) for k, box in enumerate(boxes)]
    height, row = max(cell.height for cell in cells) + size * 0.3, Drawing()
    for k, (box, cell) in enumerate(zip(boxes, cells, strict=True)):
        if box.bar is not None:
            length = max(0.8, (widths[k] + side) * box.bar)
            area = QRectF(edges[k + 1] - length, size * 0.2, length, height - size * 0.36)
            row.box(area, faded(box.colour, box.tint), radius=2)
        row.include(cell, edges[k] + side, (height - cell.height) / 2)
    row.box(QRectF(0, height, edges[-1], 0.6), LIGHT.border, radius=0)
    return row


def _cell(box: Box, width: float, right: bool, colour: str) -> Drawing:
    if box.picture:
        return box.picture
    colour = LIGHT.warning if box.doubtful else colour
    return draw_paragraph(box.text, width, colour, 0.92, remark=box.remark, right=right)
