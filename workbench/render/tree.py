"""Merges as trees: starting symbols at the bottom, tokens on top, each merge with its rank."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from workbench.core.unicode.display import display_text
from workbench.render.drawing import Drawing, Spot, em, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import theme
from workbench.tokenizer.columns import token_tip
from workbench.tokenizer.models.base import Node
from workbench.tokenizer.tokenizer import Tokenizer


def draw_trees(
    tokenizer: Tokenizer,
    trees: Sequence[Node],
    fills: Sequence[str],
    right_to_left: bool,
    width: float,
) -> Drawing:
    """A spot's target is an id."""
    drawn = [
        _draw(tokenizer, tree, fill, right_to_left)[0]
        for tree, fill in zip(trees, fills, strict=True)
    ]
    return flow(drawn, [int(right_to_left)] * len(drawn), right_to_left, width, gap=6, line_gap=14)


def _draw(tokenizer: Tokenizer, node: Node, fill: str, mirrored: bool) -> tuple[Drawing, float]:
    """A node over its parts, and where its centre is. Only a finished token has a `fill`."""
    colours, label = theme(), display_text(tokenizer.surface(node.piece.id))
    font, small = font_for(label), font_for(scale=0.76)
    size = em(font)
    own_width, own_height = max(text_width(label, font) + size * 0.6, size * 1.4), round(size * 1.6)
    drawing, centre, tip = Drawing(), own_width / 2, token_tip(tokenizer, node.piece.id)
    if node.parts:
        first, second = (
            _draw(tokenizer, part, "", mirrored) for part in node.parts[:: -1 if mirrored else 1]
        )
        (left, left_centre), (right, right_centre) = first, second
        right_x = left.width + 3
        middle = (left_centre + right_x + right_centre) / 2
        shift = max(0.0, own_width / 2 - middle)
        centre, fork = middle + shift, own_height + round(size * 0.62) + 0.5
        bottom = fork + round(size * 0.62) + max(left.height, right.height)
        ends = [(shift + left_centre, left), (shift + right_x + right_centre, right)]
        (x1, y1), (x2, y2) = ((x, bottom - part.height) for x, part in ends)
        drawing.line([(x1, y1), (x1, fork), (x2, fork), (x2, y2)], colours.muted, 0.8)
        drawing.include(left, shift, y1)
        drawing.include(right, shift + right_x, y2)
        rank = str(node.rank + 1)
        gap = QRectF(0, fork - size * 0.4, text_width(rank, small) + 3, size * 0.8)
        gap.moveLeft(centre - gap.width() / 2)
        drawing.box(gap, colours.panel)
        drawing.text(gap, rank, small, colours.accent)
        tip = f"Made by merge {node.rank + 1:,}\n{tip}"
    area = QRectF(centre - own_width / 2, 0.5, own_width, own_height - 1)
    drawing.box(area, fill or colours.stripe, None if fill else colours.border)
    drawing.text(area, label, font, colours.text)
    drawing.spots.append(Spot(area, tip, node.piece.id))
    return drawing, centre
