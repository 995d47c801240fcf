"""WordPiece's look-ups: a line for each piece, with what was tried before the match."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QRectF

from workbench.core.unicode.display import display_text
from workbench.render.drawing import Drawing, Spot, em, flow, stack, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import faded, theme
from workbench.tokenizer.columns import token_tip
from workbench.tokenizer.models.base import LookUp
from workbench.tokenizer.tokenizer import Tokenizer

MAX_LINES, _MAX_TRIES = 40, 14


def draw_attempts(
    tokenizer: Tokenizer, words: Sequence[Sequence[LookUp]], mirrored: bool, width: float
) -> Drawing:
    """A spot's target is an id."""
    tries = [list(run) for word in words for _, run in groupby(word, lambda tried: tried.start)]
    lines = []
    for number, line in enumerate(tries[:MAX_LINES]):
        fill = theme().fills[number % len(theme().fills)]
        chips = [_draw(tokenizer, tried, fill) for tried in line[-_MAX_TRIES:]]
        if len(line) > _MAX_TRIES:
            chips.insert(0, _note(f"{len(line) - _MAX_TRIES} longer ones,", theme().muted))
        if line[-1].id is None:
            chips.append(_note("nothing fits", theme().warning))
        lines.append(flow(chips, [int(mirrored)] * len(chips), mirrored, width, gap=3, line_gap=1))
    return stack(lines, gap=7)


def _note(text: str, colour: str) -> Drawing:
    font, drawing = font_for(), Drawing()
    drawing.text(
        QRectF(0, 0, text_width(text, font) + 6, round(em(font) * 1.72)), text, font, colour
    )
    return drawing


def _draw(tokenizer: Tokenizer, tried: LookUp, fill: str) -> Drawing:
    colours, label, chip = theme(), display_text(tokenizer.word_surface(tried.token)), Drawing()
    font = font_for(label)
    area = QRectF(0, 0, text_width(label, font) + em(font) * 0.7, round(em(font) * 1.72))
    if tried.id is None:
        chip.text(area, label, font, colours.muted)
        middle = area.center().y() + 0.5
        chip.line([(3, middle), (area.right() - 3, middle)], faded(colours.muted, 0.55))
        chip.spots.append(Spot(area, f"{label} is not in the vocabulary"))
    else:
        chip.box(area, fill)
        chip.text(area, label, font, colours.text)
        chip.spots.append(Spot(area, token_tip(tokenizer, tried.id), tried.id))
    return chip
