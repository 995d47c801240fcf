"""What a pair is worth, and an upper bound that holds while counts fall.

Under `ratio` and `likelihood` a merge raises the score of other pairs that hold its parts, so a
queue needs a *ceiling*: the most a pair can score while its parts' counts stay above given floors.
"""

import math

import numpy as np

from workbench.core.kernel import helper

FREQUENCY, RATIO, LIKELIHOOD = range(3)
SCORES = {"frequency": FREQUENCY, "ratio": RATIO, "likelihood": LIKELIHOOD}
_PRECISION = 1e9  # gains that differ by rounding alone are ties


@helper
def _drop(total: int, taken: int) -> float:
    """f(total) − f(total − taken) for f(x) = x ln x, without subtracting two huge numbers."""
    rest = (total - taken) * math.log1p(-taken / total) if taken < total else 0.0
    return taken * math.log(total) - rest


@helper
def _gain(count: int, left: int, right: int, same: bool, tokens: int) -> float:
    parts = _drop(left, 2 * count) if same else _drop(left, count) + _drop(right, count)
    gain = count * math.log(count) + _drop(tokens, count) - parts
    return float(np.rint(gain * _PRECISION) / _PRECISION)


@helper
def score(kind: int, count: int, left: int, right: int, same: bool, tokens: int) -> float:
    """`left` and `right` are the counts of the parts, and `same` says they are one symbol."""
    if kind == FREQUENCY:
        return float(count)
    if kind == RATIO:
        return count / (float(left) * float(right))
    return _gain(min(count, left // 2) if same else count, left, right, same, tokens)


@helper
def ceiling(kind: int, count: int, left: int, right: int, same: bool, tokens: int) -> float:
    """The most a pair can come to score, given the floors of its parts."""
    if kind == LIKELIHOOD:
        if same and 5 * count >= tokens:  # here fewer merges could gain more
            return math.inf
        left, right = max(left, 2 * count if same else count), max(right, count)
    # A gain is convex in the count and 0 at 0, so a negative one rises as the count falls.
    return max(0.0, score(kind, count, left, right, same, tokens))
