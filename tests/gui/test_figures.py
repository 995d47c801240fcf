"""Where the figures put their tokens."""

import math
import random
from itertools import pairwise

import pytest
from PySide6.QtGui import QImage, QPainter

from tests.support.texts import hostile_lines
from workbench.project.project import Project
from workbench.render.chips import draw_chips
from workbench.render.segmented import draw_segmented
from workbench.render.shares import draw_shares
from workbench.render.tokens import cut_text
from workbench.tokenizer.tokenizer import TokenSpan


@pytest.fixture(scope="module")
def tokenizers(application, prepared):
    project = Project.open(prepared)
    return {name: project.tokenizers.load(name).tokenizer for name in ("bytes", "unigram", "bpe")}


def cut_at_bars(tokenizer, marked):
    tokens, start = [], 0
    for number, piece in enumerate(marked.split("|")):
        tokens.append(TokenSpan(300 + number, start, start + len(piece)))
        start += len(piece)
    return cut_text(tokenizer, marked.replace("|", ""), tokens)


def left_to_right(drawing):
    return sorted(drawing.spots, key=lambda spot: spot.area.center().x())


@pytest.mark.parametrize(
    ("marked", "direction"), [("کتاب\u200c|ها|یمان", -1), ("un|believ|able", 1), ("도서|관|에", 1)]
)
def test_rectangles_run_in_reading_order_and_tile_the_word(tokenizers, marked, direction):
    cut = cut_at_bars(tokenizers["bpe"], marked)
    drawing = draw_segmented(cut, 400, tight=True)
    areas = [spot.area for spot in drawing.spots][::direction]
    assert len(areas) == 3 and all(area.width() > 2 for area in areas)
    assert (areas[0].left(), areas[-1].right()) == pytest.approx((0, drawing.width))
    for left, right in pairwise(areas):
        assert left.right() == pytest.approx(right.left())
    assert drawing.texts == [cut.text]  # shaped whole, so the letters stay joined
    chips = [spot.target for spot in left_to_right(draw_chips(cut, 400))]
    assert chips == [300, 301, 302][::direction]


def test_latin_inside_persian_keeps_its_own_direction(tokenizers):
    cut = cut_at_bars(tokenizers["bpe"], "من| ab|cd| را")
    assert [spot.target for spot in left_to_right(draw_chips(cut, 400))] == [303, 301, 302, 300]
    assert [spot.target for spot in left_to_right(draw_segmented(cut, 400))] == [9, 4, 6, 1]


@pytest.mark.parametrize("name", ["bytes", "bpe"])
def test_bytes_are_grouped_under_their_character(tokenizers, name):
    cut = cut_text(tokenizers[name], "a🦊b", tokenizers[name].place("a🦊b"))
    groups = [(cut.text[group.start : group.end], len(group.tokens)) for group in cut.groups]
    assert groups == [("a", 1), ("🦊", 4), ("b", 1)]
    assert draw_chips(cut, 400).texts.count("🦊") == 1


def test_a_token_without_width_still_gets_a_mark(tokenizers):
    drawing = draw_segmented(cut_at_bars(tokenizers["bpe"], "می|\u200c|روم"), 400)
    assert [spot.area.width() > 2 for spot in drawing.spots] == [True] * 3


@pytest.mark.parametrize("name", ["bytes", "unigram", "bpe"])
def test_hostile_text_has_finite_coordinates_and_loses_no_chip(tokenizers, name):
    tokenizer, image = tokenizers[name], QImage(50, 50, QImage.Format.Format_ARGB32)
    for text in hostile_lines(random.Random(2), 80):
        tokens = tokenizer.place(text)
        cut = cut_text(tokenizer, text, tokens)
        chips = draw_chips(cut, 200)
        assert sorted(spot.target for spot in chips.spots) == sorted(token.id for token in tokens)
        for drawing in (chips, draw_segmented(cut, 200)):
            numbers = [x for spot in drawing.spots for x in spot.area.getCoords()]
            assert all(math.isfinite(x) and -5 < x < 2000 for x in [drawing.width, *numbers]), text
            with QPainter(image) as painter:
                drawing.paint(painter)


def test_shares_beyond_the_palette_are_summed(application):
    drawing = draw_shares([(f"script {k}", 10) for k in range(10)], "characters", 500)
    assert drawing.texts[-1].startswith("3 others 30")
    assert drawing.width <= 500
