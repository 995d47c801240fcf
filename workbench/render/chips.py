"""Tokens as separate chips, and ranked segmentations as chips beside bars."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont

from workbench.core.unicode.display import display_text
from workbench.core.wording import percent
from workbench.render.drawing import RIGHT, Drawing, Spot, em, flow, stack, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import theme
from workbench.render.tokens import CutText, Group, Shown


def draw_chips(cut: CutText, width: float, ids: bool = True) -> Drawing:
    """A spot's target is an id. The tokens of a divided character stand under that character."""
    font = font_for(cut.text, 1.08 if ids else 1.0)
    groups = [_draw_group(cut, group, font, ids) for group in cut.groups]
    levels = [cut.level_of(group) for group in cut.groups]
    return flow(groups, levels, cut.right_to_left, width, gap=3, line_gap=4)


def _draw_group(cut: CutText, group: Group, font: QFont, ids: bool) -> Drawing:
    chips = [draw_chip(token, font, ids) for token in group.tokens]
    row = flow(chips, [cut.level_of(group)] * len(chips), False, float("inf"), gap=1)
    if len(chips) == 1 or not ids:
        return row
    colours, whole, height = theme(), Drawing(), em(font) * 1.45
    formed = display_text(cut.text[group.start : group.end].lstrip(" "))
    whole.text(QRectF(0, 0, row.width, height), formed, font, colours.text)
    bracket = [(2, height + 3), (2, height), (row.width - 2, height), (row.width - 2, height + 3)]
    whole.line(bracket, colours.warning)
    whole.include(row, 0, height + 5)
    return whole


def draw_chip(token: Shown, font: QFont, ids: bool, least: float = 0) -> Drawing:
    colours, small, chip, size = theme(), font_for(scale=0.8), Drawing(), em(font)
    number = str(token.id) if ids else ""
    width = max(text_width(token.label, font) + size * 0.7, text_width(number, small) + 2, least)
    area = QRectF(0, 0, width, round(size * 1.72))
    chip.box(area, token.fill)
    chip.text(area, token.label, font, colours.text)
    if ids:
        chip.text(QRectF(0, area.bottom(), width, size * 1.1), number, small, colours.muted)
    chip.spots.append(Spot(area, token.tip, token.id))
    return chip


def draw_ranking(rows: Sequence[tuple[CutText, float, str]], width: float) -> Drawing:
    """Each row is a segmentation, its probability, and a tip for the bar."""
    colours, font = theme(), font_for()
    size = em(font)
    number_width, bar_width, height = text_width(">99.9%", font), size * 4.5, round(size * 1.72)
    indent = number_width + bar_width + size * 1.3
    lines = []
    for cut, probability, tip in rows:
        line = Drawing()
        line.text(
            QRectF(0, 0, number_width, height), percent(probability), font, colours.text, RIGHT
        )
        track = QRectF(number_width + size * 0.55, (height - 8) / 2, bar_width, 8)
        line.box(track, colours.window, radius=2)
        filled = QRectF(track.left(), track.top(), max(1.0, bar_width * probability), 8)
        line.box(filled, colours.accent, radius=2)
        line.spots.append(Spot(QRectF(0, 0, indent, height), tip))
        line.include(draw_chips(cut, width - indent, ids=False), indent, 0)
        lines.append(line)
    return stack(lines, gap=4)
