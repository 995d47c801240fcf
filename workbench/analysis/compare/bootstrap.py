"""The paired bootstrap over lines (Koehn 2004), for two tokenizers' numbers of tokens."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.progress import Progress

RESAMPLES = 2000
CONFIDENCE = 0.95
_DRAWS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Interval:
    """For the second's tokens less the first's, and for that as a share of the first's."""

    low: float
    high: float
    relative_low: float
    relative_high: float


def resampled_totals(by_line: Ints, resamples: int, seed: int, progress: Progress) -> Ints:
    """Both totals in each resample: as many lines, drawn with replacement, the same for both.

    Lines with the same two numbers are interchangeable, so one multinomial draw says how many of
    each kind a resample holds. The work grows with the kinds, not with the lines.
    """
    base, lines = int(by_line[1].max()) + 1, by_line.shape[1]
    keys, counts = np.unique(by_line[0] * base + by_line[1], return_counts=True)
    kinds, random = np.stack(np.divmod(keys, base), axis=1), np.random.default_rng(seed)
    totals, step = [], max(1, _DRAWS_AT_ONCE // len(kinds))
    for done in range(0, resamples, step):
        progress.update("Resampling the lines", done / resamples)
        totals.append(
            random.multinomial(lines, counts / lines, min(step, resamples - done)) @ kinds
        )
    return np.concatenate(totals).T


def paired_interval(by_line: Ints, resamples: int, seed: int, progress: Progress) -> Interval:
    first, second = resampled_totals(by_line, resamples, seed, progress)
    ends = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    differences = [second - first, (second - first) / np.maximum(first, 1)]
    return Interval(*np.quantile(differences, ends, axis=1).T.ravel().tolist())
