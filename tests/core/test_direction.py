"""Reading order. As in Unicode's own examples, capitals stand for right-to-left letters."""

from string import ascii_uppercase

import pytest

from workbench.core.unicode.direction import levels, starts_right_to_left, visual_order

HEBREW = str.maketrans(ascii_uppercase, "".join(map(chr, range(0x5D0, 0x5EA))))
ARABIC = str.maketrans(ascii_uppercase, "ابتثجحخدذرزسشصضطظعغفقكلمنه")


def displayed(text, script):
    return "".join(text[at] for at in visual_order(levels(text.translate(script))))


@pytest.mark.parametrize("script", [HEBREW, ARABIC], ids=["hebrew", "arabic"])
@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("", ""),
        ("car means CAR.", "car means RAC."),
        ("CAR MEANS car.", ".car SNAEM RAC"),
        ("say AB CD now", "say DC BA now"),
        ("AB new york CD", "DC new york BA"),
        ("AB 123 CD", "DC 123 BA"),
        ("say AB 12 CD", "say DC 12 BA"),
        ("AB 1,234.5 CD", "DC 1,234.5 BA"),
        ("AB 12, 34", "34 ,12 BA"),
        ("AB ۱۴۰۳ CD", "DC ۱۴۰۳ BA"),
        ("AB win 11 CD", "DC win 11 BA"),
        ("12 AB", "BA 12"),
        ("AB\u200cCD\u0650 x", "x \u0650DC\u200cBA"),
        ("AB ab 5%", "ab 5% BA"),
    ],
)
def test_known_orders(text, shown, script):
    assert displayed(text, script) == shown


@pytest.mark.parametrize(
    ("text", "hebrew", "arabic"),
    [("AB 50%", "50% BA", "%50 BA"), ("AB $5", "$5 BA", "5$ BA"), ("AB 1-2", "1-2 BA", "2-1 BA")],
)
def test_signs_belong_to_a_number_except_after_arabic_letters(text, hebrew, arabic):
    assert (displayed(text, HEBREW), displayed(text, ARABIC)) == (hebrew, arabic)


def test_the_first_letter_sets_the_direction():
    assert starts_right_to_left("12 «کتاب» book")
    assert not any(map(starts_right_to_left, ["book کتاب", "۱۲", ""]))
