"""The training words at one step of a merge run, with the pair that is about to be merged."""

from PySide6.QtCore import QRectF

from workbench.core.unicode.display import display_texts, is_right_to_left
from workbench.render.chips import draw_chip
from workbench.render.drawing import Drawing, Spot, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import theme
from workbench.render.tokens import Shown
from workbench.training.merging.stepping import Step, StepWord


def draw_step_words(step: Step, pair: tuple[int, int] | None, width: float) -> Drawing:
    """A spot's target is a word's text."""
    words = [_draw_word(step, word, pair, width) for word in step.words]
    return flow(words, [0] * len(words), False, width, gap=18, line_gap=9)


def _draw_word(step: Step, word: StepWord, pair: tuple[int, int] | None, width: float) -> Drawing:
    colours, surfaces = theme(), [step.speller.surface(token_id) for token_id in word.ids]
    text = b"".join(surface.data for surface in surfaces).decode(errors="ignore")
    fills, at = [colours.window] * len(word.ids), 0
    while at < len(fills) - 1:  # leftmost first, as the merge itself goes
        if (word.ids[at], word.ids[at + 1]) == pair:
            fills[at : at + 2] = colours.fills[:2]
            at += 1
        at += 1
    font, small = font_for(text, 1.12), font_for(scale=0.86)
    shown = map(Shown, word.ids, display_texts(surfaces), [""] * len(fills), fills)
    parts = [draw_chip(token, font, ids=False) for token in shown]
    levels = [int(is_right_to_left(text))] * len(parts)
    after = ("… " if not word.complete else "") + (
        f"×{word.count:,.10g}" if word.count != 1 else ""
    )
    if after:
        parts.append(count := Drawing())
        count.text(
            QRectF(0, 0, text_width(after, small) + 4, parts[0].height), after, small, colours.muted
        )
    drawing = flow(parts, [*levels, 0], False, width, gap=2, line_gap=2)
    drawing.spots = [Spot(QRectF(0, 0, drawing.width, drawing.height), "", text)]
    return drawing
