"""A line of any length as short drawings, with one tokenizer's cuts or two side by side."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from PySide6.QtCore import QRectF

from workbench.core.unicode.direction import starts_right_to_left
from workbench.render.drawing import Drawing, Spot
from workbench.render.paragraph import draw_paragraph
from workbench.render.segmented import draw_segmented
from workbench.render.themes import theme
from workbench.render.tokens import CutText, cut_text
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan

CUT_KEY = (
    "Each box is a token. A red one is unknown, or is one letter in as many tokens as it has dots."
)
_MOST_TOKENS = 200  # in one drawing, so that each is quick
_COLUMN_GAP = 22
_SCALE = 1.15
_LONGEST_WORD = 30
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = "\u200e", "\u200f"


class Cut(NamedTuple):
    tokenizer: Tokenizer
    tokens: Sequence[TokenSpan]


def draw_passages(text: str, cuts: Sequence[Cut], width: float) -> Iterator[Drawing]:
    """With two cuts, the tokens that differ are underlined. A spot's target is its word."""
    room = (width - _COLUMN_GAP * (len(cuts) - 1)) / len(cuts)
    differing = differences(text, *(cut.tokens for cut in cuts)) if len(cuts) == 2 else set()
    starts = [[token.start for token in cut.tokens] for cut in cuts]
    mirrored = starts_right_to_left(text)
    for start, end in _passages(text, starts):
        whole, shown = Drawing(), start + 1 if start and text[start] == " " else start
        for place, (cut, own) in enumerate(zip(cuts, starts, strict=True)):
            last = len(own) if end == len(text) else bisect_left(own, end)
            tokens = cut.tokens[bisect_left(own, start) : last]
            part = cut_part(cut.tokenizer, text, tokens, shown, end, mirrored)
            drawing = draw_segmented(part, room, _SCALE)
            _mark(drawing, text, shown, differing)
            whole.include(drawing, place * (room + _COLUMN_GAP), 0)
        whole.height += 2
        yield whole


def draw_line_parts(
    text: str, cuts: Sequence[Cut], width: float, warning: str
) -> Iterator[Drawing]:
    """The passages under a warning, if there is one."""
    if warning:
        yield draw_paragraph(warning.strip(), width, theme().warning, 0.92)
    yield from draw_passages(text, cuts, width)


def cut_part(
    tokenizer: Tokenizer,
    text: str,
    tokens: Iterable[TokenSpan],
    start: int,
    end: int,
    mirrored: bool,
) -> CutText:
    """A stretch of a line. It runs in the line's direction, whatever its own first letter."""
    lead = _RIGHT_TO_LEFT if mirrored else _LEFT_TO_RIGHT
    shift, size = 1 - start, 1 + end - start
    moved = [TokenSpan(k, max(1, a + shift), max(1, min(size, b + shift))) for k, a, b in tokens]
    return cut_text(tokenizer, lead + text[start:end], moved)


def differences(text: str, first: Sequence[TokenSpan], second: Sequence[TokenSpan]) -> set[int]:
    """The characters that two tokenizers do not put into the same tokens, white space aside."""

    def spans(tokens: Sequence[TokenSpan]) -> Counter[tuple[int, int]]:
        found = Counter[tuple[int, int]]()
        for _, start, end in tokens:
            if solid := [at for at in range(start, end) if not text[at].isspace()]:
                found[solid[0], solid[-1] + 1] += 1
        return found

    ours, theirs = spans(first), spans(second)
    return {at for span in (ours - theirs) + (theirs - ours) for at in range(*span)}


def _passages(text: str, starts: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """They end before a space, where there is one."""
    start = 0
    while start < len(text):
        limits = ((own, bisect_left(own, start) + _MOST_TOKENS) for own in starts)
        end = min((own[at] for own, at in limits if at < len(own)), default=len(text))
        if end < len(text) and (space := text.rfind(" ", start + 1, end + 1)) > start:
            end = space
        end = max(end, start + 1)
        yield start, end
        start = end


def _mark(drawing: Drawing, text: str, start: int, differing: set[int]) -> None:
    spots = []
    for spot in drawing.spots:
        at = start + cast(int, spot.target) - 1
        if at in differing:
            area = spot.area
            drawing.box(
                QRectF(area.left(), area.bottom() + 4, area.width(), 2), theme().text, radius=0
            )
        spots.append(Spot(spot.area, spot.tip, _word_at(text, at)))
    drawing.spots = spots


def _word_at(text: str, at: int) -> str | None:
    """Of text without spaces, the stretch around that place."""
    before = text[max(0, at - _LONGEST_WORD) : at].rpartition(" ")[2]
    return (before + text[at : at + _LONGEST_WORD].partition(" ")[0]).strip() or None


def beside(
    margin: Drawing, parts: Iterable[Drawing], indent: float, gap: float
) -> Iterator[Drawing]:
    """The parts indented, with `margin` to the left of the first, and a gap below the last."""
    for part in parts:
        whole = Drawing()
        whole.include(margin, 0, 0)
        whole.include(part, indent, 0)
        margin = Drawing()
        yield whole
    margin.height += gap
    yield margin
