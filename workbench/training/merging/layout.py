"""The training words as one array of cells, four bytes for each starting symbol.

A token covers one cell for each of its starting symbols. Its first cell holds twice its symbol,
plus one if it ends its word. A longer token's second and last cells hold minus its length, which
links it to both neighbours without pointers.

Words of the same count lie together in whole blocks, so one weight serves a block of cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.core.arrays import Ids, Ints, bounds_of, sum_by
from workbench.core.kernel import helper, kernel
from workbench.training.alphabet import SpelledWords

_PADDING = 1  # reads as a word of one token, which holds no pair
_LARGEST_SHIFT = 10


@dataclass(frozen=True, eq=False)
class CellLayout:
    cells: Ids
    weights: Ints  # of the cell at `at`: `weights[at >> shift]`
    shift: int
    totals: Ints  # how often each symbol occurs
    edges: Ints  # the cell at which each section begins, and where the last ends


def lay_out(words: SpelledWords, in_order: bool, sections: Sequence[int] = ()) -> CellLayout:
    """With `in_order`, symbol i of the words is in cell i + 1, at the price of a weight each.

    `sections` gives the numbers of words in the stretches that are to stay together.
    """
    section_bounds = bounds_of(np.array(sections or [len(words.counts)], np.int64))
    if in_order:
        weights, groups, shift = words.counts, np.arange(len(words.counts)), 0
        firsts = section_bounds
    else:
        parts = [words.counts[start:end] for start, end in pairwise(section_bounds)]
        distinct = [np.unique(part) for part in parts]
        firsts = bounds_of(np.array(list(map(len, distinct))))
        weights, groups = np.concatenate(distinct), np.empty(len(words.counts), np.int64)
        for section, (start, end) in enumerate(pairwise(section_bounds)):
            groups[start:end] = firsts[section] + np.searchsorted(distinct[section], parts[section])
        # Blocks as large as keeps the padding under a sixteenth.
        cells_to_spare = len(words.symbols) // (16 * len(weights) + 1)
        shift = min((cells_to_spare // 2).bit_length(), _LARGEST_SHIFT)
    sizes = sum_by(groups, np.diff(words.bounds), len(weights))
    blocks = np.concatenate([[1], -(-sizes >> shift), [1]])  # with one of padding at each end
    cells = np.full(int(blocks.sum()) << shift, _PADDING, np.int32)
    totals = np.zeros(int(words.symbols.max(initial=0)) + 1, np.int64)
    cursors = bounds_of(blocks)[1:] << shift
    edges = cursors[firsts]
    _place(words.symbols, words.bounds, words.counts, groups, cursors, cells, totals)
    return CellLayout(cells, np.repeat(np.pad(weights, 1), blocks), shift, totals, edges)


@kernel
def _place(
    symbols: Ids, bounds: Ints, counts: Ints, groups: Ints, cursors: Ints, cells: Ids, totals: Ints
) -> None:
    for word in range(len(counts)):
        at, end = cursors[groups[word]], bounds[word + 1]
        for index in range(bounds[word], end):
            cells[at] = 2 * symbols[index] + (index + 1 == end)
            totals[symbols[index]] += counts[word]
            at += 1
        cursors[groups[word]] = at


@helper
def following(cells: Ids, at: int) -> int:
    return at + max(1, -int(cells[at + 1]))


@helper
def preceding(cells: Ids, at: int) -> int:
    return at - max(1, -int(cells[at - 1]))


@helper
def holds(cells: Ids, at: int, left: int, right: int) -> bool:
    return bool(cells[at] == 2 * left and cells[following(cells, at)] >> 1 == right)
