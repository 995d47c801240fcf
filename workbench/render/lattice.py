"""A Unigram lattice: pieces as arcs over the word, and under it the chance of each cut."""

from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from workbench.core.unicode.display import display_text
from workbench.core.wording import percent
from workbench.render.drawing import Drawing, Spot, em, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import faded, theme
from workbench.tokenizer.columns import token_tip
from workbench.tokenizer.models.lattice import UNKNOWN, Edge, Lattice
from workbench.tokenizer.tokenizer import Tokenizer

MAX_SYMBOLS = 120
MAX_ARCS = 60


def draw_lattice(tokenizer: Tokenizer, lattice: Lattice, mirrored: bool, width: float) -> Drawing:
    """A spot's target is an id. The best path is in the accent colour."""
    colours, font, drawing = theme(), font_for(lattice.word), Drawing()
    size = em(font)
    surfaces = [tokenizer.decoder.surface(symbol, tokenizer.vocabulary) for symbol in lattice.word]
    letters = [display_text(surface) for surface in surfaces]
    least = max(size * 1.9, min(size * 3.2, (width - size * 2) / len(letters)))
    cells = [max(least, text_width(letter, font) + size) for letter in letters]
    xs = list(accumulate(cells, initial=size * 0.4))
    if mirrored:
        xs = [max(width, xs[-1] + size * 0.4) - x for x in xs]
    chances = {edge: lattice.edge_probability(edge) for edge in lattice.edges}
    best = set(lattice.best_paths(1)[0][0])
    lanes = _lanes(chances, best)
    height = round(size * 1.6)
    baseline = (max(lanes.values()) + 0.5) * (height + 3)
    ordered = sorted(lanes, key=lambda edge: (edge in best, chances[edge]))
    for edge in ordered:
        colour = colours.accent if edge in best else faded(colours.muted, 0.3 + chances[edge])
        y = baseline - lanes[edge] * (height + 3)
        drawing.path(_arc(xs[edge.start], xs[edge.end], baseline, y), colour, 1 + 2 * chances[edge])
    for edge in ordered:
        whole = lanes[edge] > 0
        label = display_text(tokenizer.surface(edge.id)) if whole else letters[edge.start]
        area = QRectF(0, 0, max(text_width(label, font) + size * 0.5, size * 1.2), height)
        area.moveCenter(
            QPointF((xs[edge.start] + xs[edge.end]) / 2, baseline - lanes[edge] * (height + 3))
        )
        if edge in best:
            drawing.box(area, colours.fills[0], colours.accent)
        else:
            drawing.box(area, colours.panel, colours.border)
        drawing.text(area, label, font, colours.text)
        known = edge.id != UNKNOWN
        facts = f"Used with probability {percent(chances[edge])}; log probability {edge.score:.2f}"
        about = token_tip(tokenizer, edge.id) if known else "This character has no entry."
        drawing.spots.append(Spot(area, f"{facts}\n{about}", edge.id if known else None))
    for x in xs:
        drawing.box(QRectF(x - 2.5, baseline - 2.5, 5, 5), colours.muted, radius=2.5)
    _draw_cuts(drawing, xs[1:-1], lattice.cut_probabilities(), baseline + height / 2 + 3, size)
    return drawing


def _lanes(chances: dict[Edge, float], best: set[Edge]) -> dict[Edge, int]:
    """Single symbols lie on the baseline; longer pieces take the lowest lane that is free."""
    lanes = {edge: 0 for edge in chances if edge.end - edge.start == 1}
    longer = sorted(set(chances) - set(lanes), key=lambda e: (e not in best, -chances[e], e))
    for edge in sorted(longer[:MAX_ARCS], key=lambda e: (e.end - e.start, e.start)):
        taken = {lane for o, lane in lanes.items() if o.start < edge.end and edge.start < o.end}
        lanes[edge] = min(set(range(1, len(taken) + 2)) - taken)
    return lanes


def _arc(start: float, end: float, baseline: float, y: float) -> QPainterPath:
    bend = min(abs(end - start) / 3, 10 + (baseline - y) / 5) * (1 if end > start else -1)
    path = QPainterPath(QPointF(start, baseline))
    path.quadTo(start, y, start + bend, y)
    path.lineTo(end - bend, y)
    path.quadTo(end, y, end, baseline)
    return path


def _draw_cuts(
    drawing: Drawing, xs: list[float], chances: list[float], top: float, size: float
) -> None:
    colours, small, height = theme(), font_for(scale=0.76), size * 1.7
    for x, chance in zip(xs, chances, strict=True):
        drawing.box(QRectF(x - 3.5, top, 7, height), colours.window, radius=2)
        drawing.box(QRectF(x - 3.5, top, 7, height * chance), colours.accent, radius=2)
        area = QRectF(x - size * 0.95, top + height, size * 1.9, size * 1.1)
        drawing.text(area, f"{chance:.0%}", small, colours.muted)
        tip = f"A cut falls here with probability {percent(chance)}"
        drawing.spots.append(Spot(area.adjusted(0, -height, 0, 0), tip))
