"""The pipeline as an interlinear text: a row for each stage, a column for each word."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont

from workbench.analysis.inspection.stages import StageColumn, StageTrace
from workbench.core.unicode.direction import starts_right_to_left
from workbench.core.unicode.display import (
    describe_characters,
    display_text,
    display_texts,
    is_right_to_left,
)
from workbench.render.chips import draw_chip
from workbench.render.drawing import LEFT, Drawing, Spot, em, flow, text_width
from workbench.render.fonts import font_for
from workbench.render.themes import theme
from workbench.render.tokens import Shown
from workbench.tokenizer.columns import token_tip
from workbench.tokenizer.tokenizer import Tokenizer

MAX_COLUMNS = 80
ROWS = {
    "Original": "The text as it was typed.",
    "Normalized": "After the normalizers.",
    "Split": "The words that no token may cross, with their boundary marks.",
    "Cut": "The model's tokens.",
    "With specials": "With the template's start and end tokens, if it has any.",
    "Ids": "What a language model receives.",
    "Decoded": "The text that the ids give back.",
}
MAX_LENGTH = 200  # of one column, in tokens and in characters


def draw_stages(tokenizer: Tokenizer, stages: StageTrace, width: float) -> Drawing:
    """What a stage changes or loses is marked. A spot's target is an id."""
    text = "".join(column.original for column in stages.columns)
    colours, font, mirrored = theme(), font_for(text, 1.12), starts_right_to_left(text)
    height, heading = round(em(font) * 2.1), font_for()
    indent = max(text_width(name, heading) for name in ROWS) + 20
    blocks: list[list[Drawing]] = []
    used, number = 0.0, 0
    for column in stages.columns[:MAX_COLUMNS]:
        drawn = _draw_column(tokenizer, column, font, height, number, mirrored)
        if not blocks or used + drawn.width > width - indent:
            blocks.append([])
            used = 0.0
        blocks[-1].append(drawn)
        used, number = used + drawn.width + 14, number + len(column.ids)
    whole = Drawing()
    for index, block in enumerate(blocks):
        top = index * (height * len(ROWS) + 22)
        length = sum(drawn.width + 14 for drawn in block) - 14
        for row, (name, about) in enumerate(ROWS.items()):
            band = QRectF(0, top + row * height, max(width, indent + length), height)
            whole.box(band, colours.panel if row % 2 else colours.stripe)
            area = QRectF(6, band.top(), indent - 6, height)
            whole.text(area, name, heading, colours.muted, LEFT)
            whole.spots.append(Spot(area, about))
        room = max(width - indent - 6, length + 1)
        whole.include(
            flow(block, [int(mirrored)] * len(block), mirrored, room, gap=14), indent, top
        )
    return whole


def _draw_column(
    tokenizer: Tokenizer,
    column: StageColumn,
    font: QFont,
    height: float,
    number: int,
    mirrored: bool,
) -> Drawing:
    colours, ids = theme(), column.ids[:MAX_LENGTH]
    level = int(is_right_to_left(column.original))

    def line(chips: list[Drawing]) -> Drawing:
        return flow(chips, [level] * len(chips), False, float("inf"), gap=2)

    def plain(text: str, label: str, fill: str = "") -> Drawing:
        about = "\n".join(describe_characters(text[:16]))
        chip = draw_chip(Shown(0, label, about, fill or "transparent"), font, ids=False)
        chip.spots = [Spot(spot.area, about) for spot in chip.spots]
        return chip

    def stage(text: str, changed: bool) -> Drawing:
        label = display_text(text[:MAX_LENGTH]) if text else ("∅" if changed else "")
        return plain(text, label, colours.broken * changed) if label else Drawing()

    labels, tokens, numbers = display_texts([tokenizer.surface(k) for k in ids]), [], []
    for index, (token_id, label) in enumerate(zip(ids, labels, strict=True)):
        lost = token_id == tokenizer.vocabulary.unknown_id
        fill = colours.broken if lost else colours.fills[(number + index) % len(colours.fills)]
        token = Shown(
            token_id,
            label,
            token_tip(tokenizer, token_id),
            colours.border if column.template else fill,
        )
        small = font_for(scale=0.9)
        tokens.append(draw_chip(token, font, ids=False, least=text_width(str(token_id), small) + 5))
        numbers.append(Drawing())
        numbers[-1].text(
            QRectF(0, 0, tokens[-1].width, tokens[-1].height), str(token_id), small, colours.text
        )
    words = [
        plain(w, display_text(tokenizer.word_surface(w[:MAX_LENGTH])), colours.border)
        for w in column.words
    ]
    rows = [
        stage(column.original, False),
        stage(column.normalized, column.normalized != column.original),
        line(words) if words else stage("", bool(column.normalized)),
        Drawing() if column.template else line(tokens),
        line(tokens),
        line(numbers),
        stage("".join(column.decoded), column.lossy),
    ]
    drawing, width = Drawing(), max(row.width for row in rows)
    for index, row in enumerate(rows):
        drawing.include(
            row, (width - row.width) * mirrored, index * height + (height - row.height) // 2
        )
    drawing.height = height * len(rows)
    return drawing
