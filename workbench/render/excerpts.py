"""Words and lines as a tokenizer cuts them, small enough to stand in running text."""

from collections.abc import Iterable, Sequence

from workbench.render.drawing import Drawing, Spot, flow
from workbench.render.segmented import draw_segmented
from workbench.render.tokens import cut_text
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan

Example = tuple[str, list[TokenSpan]]


def place_examples(tokenizer: Tokenizer, words: Iterable[str], spaced: bool) -> list[Example]:
    """Cut as inside a line: after a space, if the text has spaces."""
    return [
        (
            word,
            [
                TokenSpan(token.id, max(0, token.start - spaced), max(0, token.end - spaced))
                for token in tokenizer.place((" " if spaced else "") + word, initial=False)
            ],
        )
        for word in words
    ]


def draw_examples(tokenizer: Tokenizer, examples: Sequence[Example], width: float) -> Drawing:
    """A spot's target is its word."""
    drawings = []
    for word, placed in examples:
        drawing = draw_segmented(cut_text(tokenizer, word, placed), width, 1.2, tight=True)
        drawing.spots = [Spot(spot.area, spot.tip, word) for spot in drawing.spots]
        drawings.append(drawing)
    return flow(drawings, [0] * len(drawings), False, width, gap=18)


def draw_line(tokenizer: Tokenizer, line: str, width: float) -> Drawing:
    return draw_segmented(cut_text(tokenizer, line, tokenizer.place(line)), width, 1.05, tight=True)
