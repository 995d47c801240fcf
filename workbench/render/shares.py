"""Parts of a whole: one divided bar and its legend."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from workbench.core.wording import percent
from workbench.render.drawing import LEFT, Drawing, Spot, em, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import SERIES, theme


def draw_shares(parts: Sequence[tuple[str, int]], unit: str, width: float) -> Drawing:
    """Largest first. Those for which no colour is left are summed, and listed in the tip."""
    colours, font, drawing = theme(), font_for(scale=0.94), Drawing()
    total, size = sum(count for _, count in parts), em(font)
    groups = [[part] for part in parts[: len(SERIES)]]
    if len(parts) > len(SERIES):
        groups.append(list(parts[len(SERIES) :]))
    x, keys = 0.0, []
    for group, colour in zip(groups, (*SERIES, colours.muted), strict=False):
        share = sum(count for _, count in group) / total
        name = group[0][0] if len(group) == 1 else f"{len(group)} others"
        tip = "\n".join(f"{part}: {count:,} {unit}" for part, count in group)
        area = QRectF(x, 0, min(max(1.0, width * share - 1), width - x), 8)
        drawing.box(area, colour, radius=2)
        drawing.spots.append(Spot(area, tip))
        x += width * share
        key, label = Drawing(), f"{name} {percent(share)}"
        key.box(QRectF(0, size * 0.75 - 4, 8, 8), colour, radius=2)
        key.text(
            QRectF(12, 0, text_width(label, font), size * 1.5), label, font, colours.text, LEFT
        )
        key.spots.append(Spot(QRectF(0, 0, key.width, key.height), tip))
        keys.append(key)
    drawing.include(flow(keys, [0] * len(keys), False, width, gap=size), 0, 13)
    return drawing
