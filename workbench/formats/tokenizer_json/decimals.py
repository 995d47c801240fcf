"""Scores as the library reads them.

Its JSON parser makes a float of the digits and then divides by a power of ten. That rounds twice,
so it may miss Python's value by the last bit, which decides a tie between two cuts.
"""

import math
import re
from fractions import Fraction

_LIMIT = 1 << 64  # digits beyond it are dropped
_EXACT_DIGITS = 15
_SCORE_LINE = re.compile(rb"(?m)(?<=^    )-?\d+(?:\.\d+|(?=e))(?:e[+-]\d+)?$")


def parse_decimal(text: str) -> float:
    mantissa, _, power = text.lower().partition("e")
    whole, _, fraction = mantissa.removeprefix("-").partition(".")
    digits, exponent = int(whole + fraction), int(power or 0) - len(fraction)
    while digits >= _LIMIT:
        digits, exponent = digits // 10, exponent + 1
    if abs(exponent) > 308:
        return float(text)
    scale = float(10 ** abs(exponent))
    size = float(digits) * scale if exponent >= 0 else float(digits) / scale
    return -size if text.startswith("-") else size


def with_exact_scores(document: bytes) -> bytes:
    """`document` is from `json_bytes`, where a score stands on a line of its own."""
    return _SCORE_LINE.sub(lambda score: _spelled(score[0].decode()).encode(), document)


def _spelled(text: str) -> str:
    """Digits that the library reads as this number. The few that have none stay a bit off."""
    score = float(text)
    if parse_decimal(text) == score or not 1e-200 < abs(score) < 1e15:
        return text
    first = _EXACT_DIGITS - math.floor(math.log10(abs(score)))
    for places in range(first, first + 5):
        nearest = round(Fraction(score) * 10**places)
        step = max(int(math.ulp(nearest)), 1)
        for digits in (nearest, nearest - step, nearest + step):
            if parse_decimal(spelling := f"{digits}e-{places}") == score:
                return spelling
    return text
