"""A model of token pairs, learned from nineteen lines in twenty and tested on the rest.

The pairs inside a unit are counted once for each distinct unit, and only the others line by line.
"""

import numpy as np

from workbench.analysis.audit.counting.sums import PairSums
from workbench.core.arrays import Flags, Ids, Ints, batches
from workbench.core.kernel import kernel, pair_key
from workbench.core.packed.rows import Rows
from workbench.core.progress import Progress

_KEY, _SEEN, _TESTED = range(3)  # the columns of a row of pairs
_LOW = 0xFFFFFFFF
_TOKENS_AT_ONCE = 1 << 16


class Bigrams:
    def __init__(self, size: int) -> None:
        """`size` is that of the vocabulary, and the id of a line's beginning."""
        self._size, self._sums = size, PairSums(2)

    def add(self, pairs: Ints) -> None:
        self._sums.add(pairs)

    def add_inner(self, ids: Rows, counts: Ints, held: Ints, progress: Progress) -> None:
        for units in batches(ids.bounds, _TOKENS_AT_ONCE):
            progress.check()
            bounds = ids.bounds[units.start : units.stop + 1]
            pairs = np.empty((bounds[-1] - bounds[0], 3), np.int64)
            self.add(pairs[: _inner(ids.values, bounds, counts[units], held[units], pairs)])

    def bits(self) -> float | None:
        """Witten–Bell interpolation, down to equal shares of the whole vocabulary."""
        pairs, size = self._sums.rows(), self._size
        uses, after, followers = np.zeros((3, size + 1), np.int64)
        tokens, types = _margins(pairs, uses, after, followers)
        tested = pairs[pairs[:, _TESTED] > 0]
        if not (tokens and len(tested)):
            return None
        # In the order of their keys, since a sum of floats depends on the order.
        asked, together, times = tested[np.argsort(tested[:, _KEY])].T
        alone = (uses[asked & _LOW] + types / size) / (tokens + types)
        kinds = np.maximum(followers[asked >> 32], 1)
        return float(-np.log2((together + kinds * alone) / (after[asked >> 32] + kinds)) @ times)


def pairs_across(ids: Rows, line_bounds: Ints, held: Flags, size: int) -> Ints:
    """Each unit's first token with the one before it. `ids` are by unit; lines are of units."""
    pairs = np.empty((len(ids), 3), np.int64)
    return pairs[: _across(ids.values, ids.bounds, line_bounds, held, size, pairs)]


@kernel
def _across(ids: Ids, bounds: Ints, lines: Ints, held: Flags, beginning: int, pairs: Ints) -> int:
    size = 0
    for line in range(len(held)):
        before, tested = beginning, int(held[line])
        for unit in range(lines[line], lines[line + 1]):
            if bounds[unit] < bounds[unit + 1]:
                pairs[size, _KEY] = pair_key(before, ids[bounds[unit]])
                pairs[size, _SEEN], pairs[size, _TESTED] = 1 - tested, tested
                before, size = ids[bounds[unit + 1] - 1], size + 1
    return size


@kernel
def _inner(ids: Ids, bounds: Ints, counts: Ints, held: Ints, pairs: Ints) -> int:
    size = 0
    for unit in range(len(counts)):
        for at in range(bounds[unit] + 1, bounds[unit + 1]):
            pairs[size, _KEY] = pair_key(ids[at - 1], ids[at])
            pairs[size, _SEEN], pairs[size, _TESTED] = counts[unit] - held[unit], held[unit]
            size += 1
    return size


@kernel
def _margins(pairs: Ints, uses: Ints, after: Ints, followers: Ints) -> tuple[int, int]:
    """Returns the tokens that were seen, and how many differ."""
    tokens, types = 0, 0
    for row in range(len(pairs)):
        left, right, seen = pairs[row, _KEY] >> 32, pairs[row, _KEY] & _LOW, pairs[row, _SEEN]
        if seen:
            tokens += seen
            types += uses[right] == 0
            uses[right] += seen
            after[left] += seen
            followers[left] += 1
    return tokens, types
