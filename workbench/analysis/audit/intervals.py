"""Bootstrap intervals over lines, for figures that are one sum over another."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats

LEVEL = 0.95
FEWEST_LINES = 10
RESAMPLES = 1000
MOST_BLOCKS = 2000  # more lines are drawn in runs, so that time and memory stay the same


class Bounds(NamedTuple):
    low: float
    high: float

    def text(self, pattern: str = "{:,.2f}") -> str:
        return f"{pattern.format(self.low)}–{pattern.format(self.high)}"


class Resampled(NamedTuple):
    """A sum over lines, in each resample. Texts of as many lines are resampled alike."""

    blocks: int
    sums: Floats


def ratio_bounds(above: Resampled | None, below: Resampled | None) -> Bounds | None:
    """Both sums are over the same lines, or over lines that translate each other."""
    if above is None or below is None or not below.sums.all():
        return None
    tail = _tail(above.blocks)
    return Bounds(*np.quantile(above.sums / below.sums, [tail, 1 - tail]).tolist())


def _tail(blocks: int) -> float:
    """Plain percentiles are too narrow for few lines, so they are widened to match Student's t."""
    normal, freedom = NormalDist(), blocks - 1
    z = normal.inv_cdf((1 + LEVEL) / 2)
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return normal.cdf(-t * math.sqrt(blocks / freedom))
