"""Drawing the resamples of lines that `intervals.py` makes its bounds from."""

from functools import lru_cache

import numpy as np

from workbench.analysis.audit.intervals import FEWEST_LINES, MOST_BLOCKS, RESAMPLES, Resampled
from workbench.core.arrays import Bytes, Floats, Ints
from workbench.core.kernel import kernel


def block_starts(lines: int) -> Ints:
    """The first line of each of the runs that are drawn."""
    blocks = min(lines, MOST_BLOCKS)
    return np.arange(blocks) * lines // max(blocks, 1)


def resample(by_line: Ints) -> Resampled | None:
    """None for too few lines."""
    if len(by_line) < FEWEST_LINES:
        return None
    summed = np.add.reduceat(by_line, block_starts(len(by_line))).astype(np.float64)
    sums = np.zeros(RESAMPLES)
    _add_up(_times_drawn(len(summed)), summed, sums)  # whole numbers add up exactly
    return Resampled(len(summed), sums)


@lru_cache(2)
def _times_drawn(blocks: int) -> Bytes:
    """How often each block is in each resample. As bytes, they fit the processor's cache."""
    random, times = np.random.default_rng(blocks), np.empty((RESAMPLES, blocks), np.uint8)
    for row in times:
        row[:] = np.bincount(random.integers(blocks, size=blocks), minlength=blocks)
    return times.T.copy()


@kernel
def _add_up(times: Bytes, by_block: Floats, sums: Floats) -> None:
    for block in range(len(by_block)):
        amount = by_block[block]
        for draw in range(len(sums)):
            sums[draw] += times[block, draw] * amount
