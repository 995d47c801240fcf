"""Text with its cuts drawn behind it.

Each word is shaped whole and unformatted, so that Persian stays joined and Hangul composed; the
tokens are rectangles between cursor positions. A layout holds one direction only, because Qt's
cursor positions are unreliable in mixed text.
"""

from collections.abc import Collection, Iterator
from itertools import groupby

import regex
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.render.drawing import Drawing, Spot, em, flow
from workbench.render.fonts import font_for
from workbench.render.shaping import ShapedRun, drawable
from workbench.render.themes import theme
from workbench.render.tokens import CutText, Group

# Lines break between words, between ideographs and kana, and inside a word only if it is huge.
_BREAKABLE = regex.compile(
    r"\s|(?=[\p{Han}\p{Hiragana}\p{Katakana}])\X|(?:(?![\s\p{Han}\p{Hiragana}\p{Katakana}])\X){1,30}"
)
_ROOMY = 28  # pixels; in a lower box, dots would touch the letters


def draw_segmented(
    cut: CutText,
    width: float,
    scale: float = 1.7,
    focus: tuple[int, int] | None = None,
    tight: bool = False,
    gold: Collection[int] = (),
) -> Drawing:
    """A spot's target is an offset in the text. The stretch `focus` is underlined.

    A wedge points at each offset in `gold`.
    Right-to-left text keeps to the right edge, unless the drawing is to be `tight`.
    """
    font, spans = font_for(cut.text, scale), list(_spans(cut))
    words = [_draw_word(cut, start, end, font, focus, gold) for start, end in spans]
    return flow(
        words,
        [cut.levels[start] for start, _ in spans],
        cut.right_to_left and not tight,
        width,
        0,
        2,
    )


def draw_wedge(drawing: Drawing, x: float, top: float, colour: str) -> QRectF:
    """It points up at a place between letters, and hides neither. Returns the room it takes."""
    corners = [(x, top + 1), (x + 1.6, top + 4), (x - 1.6, top + 4), (x, top + 1), (x, top + 4)]
    drawing.line(corners, colour, 1.5)
    return QRectF(x - 3, top, 6, 6)


def _spans(cut: CutText) -> Iterator[tuple[int, int]]:
    for word in _BREAKABLE.finditer(cut.text):
        start = word.start()
        for _, run in groupby(cut.levels[start : word.end()]):
            end = start + len(list(run))
            yield start, end
            start = end


def _draw_word(
    cut: CutText,
    start: int,
    end: int,
    font: QFont,
    focus: tuple[int, int] | None,
    gold: Collection[int],
) -> Drawing:
    text, size = drawable(cut.text[start:end]), em(font)
    shaped, blank = ShapedRun(text, font, bool(cut.levels[start] % 2)), text.isspace()
    length = size * 0.42 if blank else shaped.width
    height = round(size * 1.62)
    drawing = Drawing(length, height + 6)
    marks = []
    for group in cut.groups:
        inside = max(start, group.start) < min(end, group.end)
        # A space is left bare, unless it is a token by itself.
        if inside and (not blank or cut.text[group.start : group.end].isspace()):
            ends = (shaped.cursor(k - start) for k in (group.start, group.end))
            edges = (0, length) if blank else sorted(ends)
            area = QRectF(edges[0], 0, edges[1] - edges[0], height)
            if area.width() > 2:
                drawing.box(area.adjusted(0.6, 0, -0.6, 0), group.tokens[0].fill, radius=5)
            marks.append((area, group))
    for area, group in marks:
        _mark(drawing, area, group)
    baseline = (height + QFontMetricsF(font).capHeight()) / 2 - size * 0.04
    origin = QPointF(-shaped.left, round(baseline - shaped.ascent))
    drawing.shaped(shaped.layout, origin, theme().text)
    if focus and focus[0] <= start and end <= focus[1]:
        drawing.box(QRectF(0, height + 3, length, 2), theme().accent, radius=1)
    for at in range(start + 1, end + 1):
        if at in gold:
            area = draw_wedge(drawing, shaped.places[at - start], height - 3, theme().text)
            drawing.spots.append(Spot(area, "A gold boundary", at))
    drawing.width = length
    return drawing


def _mark(drawing: Drawing, area: QRectF, group: Group) -> None:
    """A tick for a token without width, and a dot for each token of a divided character."""
    colours, tokens = theme(), group.tokens
    if area.width() <= 2:
        area = QRectF(area.center().x() - 1.25, 0, 2.5, area.height())
        drawing.box(area, colours.warning, radius=1)
    elif len(tokens) > 1:
        step = min(5.0, area.width() / len(tokens))
        top = 2 if area.height() > _ROOMY else area.bottom() + 1
        for index in range(len(tokens)):
            x = area.center().x() + (index - (len(tokens) - 1) / 2) * step
            drawing.box(QRectF(x - 1.4, top, 2.8, 2.8), colours.warning, radius=1.4)
    tip = "\n\n".join(token.tip for token in tokens[:6])
    drawing.spots.append(Spot(area, tip, max(group.start, group.end - 1)))
