"""Some entries of a vocabulary as one line of chips."""

from collections.abc import Sequence

from workbench.core.unicode.display import display_text
from workbench.render.chips import draw_chip
from workbench.render.drawing import Drawing
from workbench.render.fonts import font_for
from workbench.render.themes import theme
from workbench.render.tokens import Shown
from workbench.tokenizer.columns import token_tip
from workbench.tokenizer.tokenizer import Tokenizer

_GAP = 4


def draw_entry_line(tokenizer: Tokenizer, ids: Sequence[int], width: float) -> Drawing:
    """As many as fit. A spot's target is an id."""
    line, colours = Drawing(), theme()
    for token_id in ids:
        surface = tokenizer.surface(token_id)
        fill = colours.broken if surface.partial else colours.fills[0]
        token = Shown(token_id, display_text(surface), token_tip(tokenizer, token_id), fill)
        chip = draw_chip(token, font_for(token.label, 0.94), ids=False)
        left = line.width + (_GAP if line.width else 0)
        if left + chip.width <= width:
            line.include(chip, left, 0)
        elif line.width:
            break
    return line
