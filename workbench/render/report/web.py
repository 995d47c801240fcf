"""A report as one HTML file. Drawings go in as pictures, so the reader needs no font for them."""

import base64
import html
import math
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter

from workbench.core.unicode.display import anchored
from workbench.render.drawing import Drawing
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
from workbench.render.themes import LIGHT

_SHARPNESS = 2  # pixels of a picture to one of the page
_STYLE = """
body {{ font: 15px/1.5 "Noto Sans", "Segoe UI", system-ui, sans-serif; color: {text};
  background: {panel}; max-width: 54em; margin: 3em auto; padding: 0 1.2em; }}
h1 {{ font-size: 2em; line-height: 1.2; margin: 0 0 .2em; }}
h2 {{ margin: 2em 0 .4em; padding-bottom: .15em; border-bottom: 2px solid {accent}; }}
h3 {{ font-size: 1.08em; margin: 1.5em 0 .2em; }}
h1, h2, h3, b {{ font-weight: 600; }}
p {{ margin: .55em 0; overflow-wrap: anywhere; }}
nav {{ margin-top: 2.5em; break-before: page; }}
nav a {{ color: {accent}; text-decoration: none; margin-right: .9em; white-space: nowrap; }}
.muted, th, small {{ color: {muted}; }}
.warning {{ color: {warning}; }}
p.muted, p.warning {{ font-size: .92em; }}
table {{ width: 100%; table-layout: fixed; border-collapse: collapse; margin: .5em 0;
  font-size: .94em; font-variant-numeric: tabular-nums; }}
th, td {{ text-align: left; padding: .22em .5em; border-bottom: 1px solid {border};
  overflow-wrap: anywhere; }}
th {{ font-weight: normal; vertical-align: bottom; }}
.number {{ text-align: right; }}
td {{ position: relative; }}
.bar {{ position: absolute; right: 0; top: 3px; bottom: 3px; border-radius: 2px; min-width: 1px; }}
img {{ max-width: 100%; vertical-align: middle; }}
"""


def escape(text: str) -> str:
    return html.escape(anchored(text))


def web_page(blocks: Iterable[Block]) -> str:
    body, sections, title, contents_at = list[str](), list[str](), "", 0
    for block in blocks:
        match block:
            case Heading(text, level):
                title = title or text
                if level == 2:
                    sections.append(text)
                anchor = f' id="part-{len(sections)}"' if level == 2 else ""
                body.append(f"<h{level}{anchor}>{escape(text)}</h{level}>")
            case Paragraph(text, role, lead):
                bold = f"<b>{escape(lead)}</b> " if lead else ""
                body.append(f"<p{_classes(role)}>{bold}{escape(text)}</p>")
            case Picture(drawing, description):
                body.append(f"<p>{_image(drawing, description)}</p>")
            case SummaryEnd():
                contents_at = len(body)
            case ReportTable():
                body.extend(_table(block))
    links = (f'<a href="#part-{n}">{escape(text)}</a>' for n, text in enumerate(sections, 1))
    body.insert(contents_at, f"<nav>{' '.join(links)}</nav>")
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            f"<style>{_STYLE.format(**vars(LIGHT))}</style>\n</head>\n<body>",
            *body,
            "</body>\n</html>\n",
        ]
    )


def _table(grid: ReportTable) -> Iterator[str]:
    total = sum(grid.shares)
    yield "<table>" + "".join(f'<col style="width:{s / total:.1%}">' for s in grid.shares)
    if grid.headings:
        heads = (
            f"<th{_classes('number' if grid.is_number(k) else '')}>{escape(text)}</th>"
            for k, text in enumerate(grid.headings)
        )
        yield f"<tr>{''.join(heads)}</tr>"
    for row in grid.rows:
        yield f"<tr>{''.join(_cell(box, grid.is_number(k)) for k, box in enumerate(row))}</tr>"
    yield "</table>"


def _cell(box: Box, number: bool) -> str:
    content = _image(box.picture, box.text) if box.picture else escape(box.text)
    if box.remark:
        content += f" <small>{escape(box.remark)}</small>"
    if box.bar is not None:
        style = f"width:{0.95 * box.bar:.1%};background:{box.colour};opacity:{box.tint}"
        content += f'<i class="bar" style="{style}"></i>'
    classes = _classes("number" if number else "", "warning" if box.doubtful else "")
    return f"<td{classes}>{content}</td>"


def _classes(*names: str) -> str:
    return f' class="{" ".join(filter(None, names))}"' if any(names) else ""


def _image(drawing: Drawing, description: str) -> str:
    width, height = math.ceil(drawing.width) + 2, math.ceil(drawing.height) + 2
    image = QImage(width * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        painter.translate(1, 1)
        drawing.paint(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    data, shown = base64.b64encode(buffer.data().data()).decode(), 810 * width / text_room()
    return (
        f'<img src="data:image/png;base64,{data}" width="{shown:.0f}" alt="{escape(description)}">'
    )
