"""Tokens as a person sees them."""

import pytest

from workbench.core.unicode.display import (
    Surface,
    anchored,
    describe_characters,
    display_text,
    plain_text,
)
from workbench.core.unicode.scripts import scripts_of


@pytest.mark.parametrize(
    ("token", "shown"),
    [
        (" a", "␣a"),
        ("a\u200c", "a[ZWNJ]"),
        ("\n\t\u00a0\u202e", "[U+000A][TAB][NBSP][U+202E]"),
        ("<b>&", "<b>&"),
        (Surface(b"\xd8"), "‹D8›"),
        (Surface(b"\xa9a\xf0\x9f"), "‹A9›a‹F0 9F›"),
        (Surface(b"ing", "##", "</w>"), "##ing</w>"),
    ],
)
def test_everything_unseen_is_named(token, shown):
    assert plain_text(token) == display_text(token) == shown


@pytest.mark.parametrize(("token", "shown"), [("\u0301", "◌\u0301"), ("▁\u093f", "▁◌\u093f")])
def test_a_leading_mark_gets_a_carrier(token, shown):
    assert display_text(token) == shown


def test_names_and_marks_stay_upright_in_right_to_left_tokens():
    assert display_text("می\u200c") == "\u2067می\u2066[ZWNJ]\u2069\u2069"
    assert display_text(Surface("ها".encode(), "##")) == "\u2067\u2066##\u2069ها\u2069"


def test_characters_are_described():
    assert describe_characters("\u200c\udcd8") == [
        "U+200C zero width non-joiner",
        "byte D8, part of a character",
    ]


def test_scripts_ignore_what_all_scripts_share():
    expected = {
        "▁cat,": "Latin",
        "می\u200c": "Arabic",
        "食べ": "Han + Hiragana",
        "コー": "Katakana",
        "۱2": "Digits",
        "▁!": "Punctuation",
    }
    rows, labels = scripts_of(list(expected))
    assert [labels[row] for row in rows] == list(expected.values())


def test_names_in_a_sentence_are_anchored_but_not_inside_an_isolate():
    assert anchored("in زبان فارسی. 12, عربی (3)") == "in زبان فارسی\u200e. 12, عربی\u200e (3)"
    token = display_text("می\u200cرو")
    assert anchored(f"{token} (7)") == f"{token}\u200e (7)"
