"""The causes of a text's cuts as one divided bar. A cause has the same colour everywhere."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF

from workbench.analysis.audit.examples import TOPICS
from workbench.render.drawing import LEFT, Drawing, Spot, em, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import SERIES, theme

# The harmless cause first, and the gravest last.
COLOURS = {
    "missing": SERIES[4],
    "pre-tokenizer": SERIES[2],
    "normalizer": SERIES[3],
    "bytes": SERIES[1],
    "unknown": SERIES[5],
}
_INK = "#10161C"


def draw_causes(totals: Mapping[str, int], width: float) -> Drawing:
    """A spot's target is its cause."""
    font, whole = font_for(scale=0.8), sum(totals[cause] for cause in COLOURS)
    drawing, x = Drawing(width, round(em(font) * 1.45)), 0.0
    for cause, colour in COLOURS.items():
        if not totals[cause]:
            continue
        share = totals[cause] / whole
        area = QRectF(min(x, width - 1), 0, max(1.0, width * share - 1), drawing.height)
        drawing.box(area, colour, radius=2)
        labels = (f"{TOPICS[cause].title} {share:.0%}", f"{share:.0%}")
        if fitting := [text for text in labels if text_width(text, font) + 6 < area.width()]:
            drawing.text(area, fitting[0], font, _INK)
        drawing.spots.append(Spot(area, f"{TOPICS[cause].title}: {totals[cause]:,} cuts", cause))
        x += width * share
    return drawing


def draw_cause_legend(width: float) -> Drawing:
    font, keys = font_for(scale=0.92), []
    size = em(font)
    for cause, colour in COLOURS.items():
        key, title = Drawing(), TOPICS[cause].title
        key.box(QRectF(0, size * 0.35, size * 0.8, size * 0.8), colour, radius=2)
        area = QRectF(size * 1.15, 0, text_width(title, font), size * 1.5)
        key.text(area, title, font, theme().text, LEFT)
        keys.append(key)
    return flow(keys, [0] * len(keys), False, width, gap=size * 1.2)
