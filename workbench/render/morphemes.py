"""A word with boundaries drawn behind it: gold above a tokenizer's cut, or to be corrected."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.analysis.morphology.cuts import Attempt
from workbench.core.unicode.direction import levels, starts_right_to_left, visual_order
from workbench.core.unicode.display import Surface, display_texts
from workbench.render.chips import draw_chip
from workbench.render.drawing import LEFT, Drawing, Spot, em, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.segmented import draw_wedge
from workbench.render.shaping import ShapedRun, drawable
from workbench.render.themes import theme
from workbench.render.tokens import Shown

MAX_CHARACTERS = 100
PLACE_KEYS = "123456789abcdefghijklmnopqrstuvwxyz"
_LARGE = 3.2  # times the usual size of text


class ShapedWord:
    def __init__(self, word: str, font: QFont) -> None:
        self._word, self._font = drawable(word[:MAX_CHARACTERS]), font
        self._shaped: list[tuple[ShapedRun, float]] = []
        self._extents = [(0.0, 0.0)] * len(self._word)  # where each character begins and ends
        self._levels, self.width = levels(self._word), 0.0
        runs = self._runs(0, len(self._word))
        for index in visual_order([self._levels[start] for start, _ in runs]):
            self._lay_out(*runs[index])

    def x(self, place: float) -> float:
        """Of the place after that many characters, or half-way through one."""
        if place % 1:
            return sum(self._extents[int(place)]) / 2
        return self._extents[int(place) - 1][1]

    def draw(
        self, cuts: Collection[float] | None, marked: Collection[float], height: float
    ) -> Drawing:
        """Without `cuts` it has no colour. The `marked` places get a wedge."""
        colours, drawing, size = theme(), Drawing(self.width, height + 3), len(self._word)
        edges = sorted({0, size, *(int(at) for at in cuts or () if at < size and not at % 1)})
        boxes = ([box for box in self._boxes(*span) if box[1] > 2] for span in pairwise(edges))
        for number, piece in enumerate(filter(None, boxes)):
            fill = colours.window if cuts is None else colours.fills[number % len(colours.fills)]
            for left, width in piece:
                drawing.box(QRectF(left + 0.6, 0, width - 1.2, height), fill, radius=height / 7)
        for at in {at for at in marked if at < size}:
            draw_wedge(drawing, self.x(at), height - 2, colours.warning)
        baseline = (height + QFontMetricsF(self._font).capHeight()) / 2 - em(self._font) * 0.04
        for run, x in self._shaped:
            origin = QPointF(x - run.left, round(baseline - run.ascent))
            drawing.shaped(run.layout, origin, colours.text)
        return drawing

    def _runs(self, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches of one direction."""
        runs = (list(run) for _, run in groupby(range(start, end), self._levels.__getitem__))
        return [(run[0], run[-1] + 1) for run in runs]

    def _boxes(self, start: int, end: int) -> Iterator[tuple[float, float]]:
        for first, last in self._runs(start, end):
            left, right = sorted((self._extents[first][0], self._extents[last - 1][1]))
            yield left, right - left

    def _lay_out(self, start: int, end: int) -> None:
        run = ShapedRun(self._word[start:end], self._font, bool(self._levels[start] % 2))
        self._extents[start:end] = pairwise(self.width + x for x in run.places)
        self._shaped.append((run, self.width))
        self.width += run.width


def draw_aligned(attempt: Attempt, scale: float = 1.25) -> Drawing:
    """The gold above the tokenizer's cut. Missed boundaries and wrong cuts are marked."""
    word, gold, cuts = attempt.analysis.word, set[float](attempt.gold or ()), set(attempt.cuts)
    font, small = font_for(word, scale), font_for(scale=0.8)
    shaped, height = ShapedWord(word, font), round(em(font) * 1.4)
    spaces = {at + side for at, c in enumerate(word) if c == " " for side in (0, 1)}
    whole, indent = Drawing(), text_width("ours", small) + 8
    lines = (("gold", gold, gold - cuts), ("ours", cuts, cuts - gold))
    for number, (title, own, wrong) in enumerate(lines):
        top = number * (height + 4)
        whole.text(QRectF(0, top, indent, height), title, small, theme().muted, LEFT)
        whole.include(shaped.draw(own | spaces, wrong, height), indent, top)
    return whole


def draw_correctable(
    word: str, cuts: Collection[int] | None, caret: int | None, width: float, scale: float = 1.7
) -> Drawing:
    """A spot's target is the place between two letters that is nearest to it."""
    font = font_for(word, scale)
    shaped, height, whole = ShapedWord(word, font), round(em(font) * 1.62), Drawing()
    left = max(0.0, width - shaped.width) if starts_right_to_left(word) else 0.0
    whole.include(shaped.draw(cuts, (), height), left, 2)
    # Both sides of a ZWNJ are one point. It stands for the side that is cut, or else the later.
    ranked = sorted(range(1, len(word)), key=lambda at: at in (cuts or ()))
    places = sorted({round(left + shaped.x(at), 1): at for at in ranked}.items())
    middles = [(a + b) / 2 for (a, _), (b, _) in pairwise(places)]
    edges = pairwise([left, *middles, left + shaped.width])
    for (x, at), (start, end) in zip(places, edges, strict=False):
        if at in (cuts or ()):
            draw_wedge(whole, x, height, theme().text)
        else:
            whole.box(QRectF(x - 0.5, height + 3, 1, 3), theme().muted, radius=0)
        about = "Click to join here." if at in (cuts or ()) else "Click to cut here."
        whole.spots.append(Spot(QRectF(start, 0, end - start, height + 6), about, at))
    if caret is not None:
        whole.box(QRectF(left + shaped.x(caret) - 1, 0, 2, height + 6), theme().accent, radius=1)
    whole.height = height + 6
    return whole


def draw_numbered(word: str, cuts: Collection[int], caret: int | None, width: float) -> Drawing:
    """As large as fits, in the middle, with the key of each place under it."""
    usual = ShapedWord(word, font_for(word, _LARGE)).width
    scale = _LARGE * min(1.0, max(width - 8, 100) / max(usual, 1))
    cut, small = draw_correctable(word, cuts, caret, 0, scale), font_for(scale=0.9)
    shaped, whole = ShapedWord(word, font_for(word, scale)), Drawing()
    left = max(0.0, (width - shaped.width) / 2)
    height = round(em(font_for(scale=_LARGE)) * 1.62) + 8
    whole.include(cut, left, height - cut.height)
    places = sorted(spot.target for spot in cut.spots if isinstance(spot.target, int))
    for key, at in zip(PLACE_KEYS, places, strict=False):
        area = QRectF(left + shaped.x(at) - 8, height, 16, em(small) * 1.4)
        whole.text(area, key, small, theme().text if at in cuts else theme().muted)
    whole.height = height + em(small) * 1.4
    return whole


def draw_morphemes(morphemes: Sequence[str], source: str, width: float) -> Drawing:
    """As separate chips, which underlying forms need, and then whose analysis it is."""
    colours, word = theme(), "".join(morphemes)
    font, mirrored = font_for(word), starts_right_to_left(word)
    labels = display_texts([Surface(part.encode()) for part in morphemes[:MAX_CHARACTERS] if part])
    parts = [
        draw_chip(Shown(0, text, "", colours.fills[number % len(colours.fills)]), font, ids=False)
        for number, text in enumerate(labels)
    ]
    name = Drawing()
    source = QFontMetricsF(font).elidedText(source, Qt.TextElideMode.ElideMiddle, width - 10)
    area = QRectF(0, 0, text_width(source, font) + 10, round(em(font) * 1.72))
    name.text(area, source, font, colours.muted)
    whole = flow([*parts, name], [int(mirrored)] * (len(parts) + 1), mirrored, width, 3, 3)
    whole.spots.clear()
    return whole
