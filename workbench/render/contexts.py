"""A concordance line with its cuts drawn on."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QRectF

from workbench.core.unicode.display import joins
from workbench.core.unicode.properties import ZWJ
from workbench.corpus.concordance import Hit
from workbench.render.drawing import Drawing
from workbench.render.passages import cut_part
from workbench.render.segmented import draw_segmented
from workbench.render.themes import theme
from workbench.render.tokens import MAX_TOKENS, CutText, Group
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan

_SHOWN = 60  # characters on each side; the word at the very edge of a hit may be incomplete


def draw_context(
    tokenizer: Tokenizer, hit: Hit, tokens: Sequence[TokenSpan], mirrored: bool
) -> list[Drawing]:
    """What is before the match, the match, and what is after. `tokens` are those of all three."""
    text, start = hit.before + hit.match + hit.after, len(hit.before)
    end = start + len(hit.match)
    first, last = max(0, start - _SHOWN), min(len(text), end + _SHOWN)
    while len(own := [t for t in tokens if t.end > first and t.start < last]) > MAX_TOKENS:
        first, last = (first + start + 1) // 2, (last + start) // 2
    cut = cut_part(tokenizer, text, own, first, last, mirrored)
    # In `cut`, a direction mark stands before the text.
    edges = [min(at, last) - first + 1 for at in (first, start, end, last)]
    drawings = [
        draw_segmented(_stretch(cut, *span), math.inf, 1.0, tight=True) for span in pairwise(edges)
    ]
    match = drawings[1]
    match.box(QRectF(0, match.height - 6, match.width, 2), theme().accent, radius=0)
    return drawings


def _stretch(cut: CutText, start: int, end: int) -> CutText:
    """A token keeps its colour across the stretches, and a letter its joined form."""
    before = ZWJ if joins(cut.text[:start], cut.text[start:]) else ""
    after = ZWJ if joins(cut.text[:end], cut.text[end:]) else ""
    shift, own = len(before) - start, cut.levels[start:end]
    if not own:
        return CutText("", [], [])
    groups = [
        Group(group.tokens, max(group.start, start) + shift, min(group.end, end) + shift)
        for group in cut.groups
        if group.end > start and group.start < end
    ]
    padded = own[: len(before)] + own + own[len(own) - len(after) :]
    return CutText(before + cut.text[start:end] + after, groups, padded)
