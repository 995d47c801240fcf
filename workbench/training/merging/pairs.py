"""The pairs of neighbours in the cells: their counts, their positions, and merging one.

Counts only fall, so a pair that is too rare when it is made is never recorded, and most are. The
others each own a slice of one pool with their positions, in order. Positions go stale and are
skipped.

Every pair that a merge makes or breaks holds one of its symbols and a neighbour. So the merge only
tallies by neighbour as it goes through the cells, and looks each pair up once at the end.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ids, Ints, Records
from workbench.core.kernel import EMPTY, helper, kernel, mix, pair_key, pair_slot, prefetch
from workbench.training.merging.layout import following, holds, preceding

PAIR = np.dtype([("left", "i4"), ("right", "i4"), ("count", "i8"), ("start", "u4"), ("size", "i4")])
NEIGHBOUR = np.dtype([("count", "i8"), ("cursor", "u4"), ("size", "i4")])
USED = np.dtype([("pairs", "i8"), ("pool", "i8"), ("tokens", "i8")])
_BEFORE, _AFTER = range(2)  # the sides of a neighbour
_LOOK_AHEAD = 16


class Text(NamedTuple):
    cells: Ids  # these three are a `Layout`'s
    weights: Ints
    shift: int
    totals: Ints  # how often each symbol occurs
    pairs: Records
    table: Ints  # from a pair's key to its number
    pool: Ids
    neighbours: Records  # of the current merge, at 2 × symbol + side
    met: Ids  # which of those it has met
    log: Ids  # (position, neighbour) for each pair that it made
    used: Records


@helper
def _record(text: Text, slot: int, left: int, right: int) -> int:
    number: int = text.used[0].pairs
    text.used[0].pairs += 1
    text.table[slot, 0], text.table[slot, 1] = pair_key(left, right), number
    pair = text.pairs[number]
    pair.left, pair.right, pair.count, pair.start, pair.size = left, right, 0, 0, 0
    return number


@kernel
def tabulate(text: Text) -> None:
    """Enter the pairs in an empty table."""
    for number in range(text.used[0].pairs):
        key = pair_key(text.pairs[number].left, text.pairs[number].right)
        slot = pair_slot(text.table, key)
        text.table[slot, 0], text.table[slot, 1] = key, number


@kernel
def count_pairs(text: Text, at: int, stop: int) -> int:
    """From `at` to about `stop`, or until there is no room for a pair. Returns where it got to."""
    cells = text.cells
    while at < stop and text.used[0].pairs < len(text.pairs):
        after = following(cells, at)
        if not cells[at] & 1:
            left, right = cells[at] >> 1, cells[after] >> 1
            slot = pair_slot(text.table, pair_key(left, right))
            number = text.table[slot, 1]
            pair = text.pairs[_record(text, slot, left, right) if number == EMPTY else number]
            pair.count += text.weights[at >> text.shift]
            pair.size += 1
        at = after
    return at


@kernel
def fill_pool(text: Text, at: int, stop: int) -> int:
    """Add the positions from `at` to about `stop` to their pairs' slices."""
    cells = text.cells
    while at < stop:
        after = following(cells, at)
        if not cells[at] & 1:
            key = pair_key(cells[at] >> 1, cells[after] >> 1)
            number = text.table[pair_slot(text.table, key), 1]
            if number != EMPTY:
                pair = text.pairs[number]
                text.pool[pair.start + pair.size] = at
                pair.size += 1
        at = after
    return at


@kernel
def close_gaps(pool: Ids, pairs: Records) -> int:
    """Move the pairs' slices together. Returns where they end."""
    end = 0
    for pair in pairs:
        for offset in range(pair.size):
            pool[end + offset] = pool[pair.start + offset]
        pair.start, end = end, end + pair.size
    return end


@helper
def first_position(text: Text, number: int) -> int:
    pair = text.pairs[number]
    while pair.size > 1 and not holds(text.cells, text.pool[pair.start], pair.left, pair.right):
        pair.start += 1
        pair.size -= 1
    return int(text.pool[pair.start])


@helper
def _tally(text: Text, index: int, at: int, weight: int, met: int, logged: int) -> tuple[int, int]:
    neighbour = text.neighbours[index]
    text.met[met] = index
    met += neighbour.size == 0
    neighbour.count += weight
    neighbour.size += 1
    text.log[logged, 0], text.log[logged, 1] = at, index
    return met, logged + 1


@helper
def _join_cells(text: Text, number: int, symbol: int) -> tuple[int, int, int]:
    """Returns the weight of what was joined, and the lengths of `met` and `log`."""
    cells, pool, pair = text.cells, text.pool, text.pairs[number]
    left, right, start, stop = pair.left, pair.right, int(pair.start), pair.start + pair.size
    joined = met = logged = 0
    for index in range(start, min(start + _LOOK_AHEAD, stop)):
        prefetch(cells, pool[index])
    for index in range(start, stop):
        ahead = pool[min(index + _LOOK_AHEAD, stop - 1)]
        prefetch(cells, ahead - 2)
        prefetch(cells, ahead + 8)
        at = pool[index]
        if not holds(cells, at, left, right):
            continue
        before, second = preceding(cells, at), following(cells, at)
        after, ends_word = following(cells, second), cells[second] & 1
        weight = text.weights[at >> text.shift]
        if not cells[before] & 1:
            met, logged = _tally(text, cells[before] | _BEFORE, before, weight, met, logged)
        if not ends_word:
            met, logged = _tally(text, cells[after] | _AFTER, at, weight, met, logged)
        cells[at] = 2 * symbol + ends_word
        cells[second] = cells[at + 1] = cells[after - 1] = at - after
        joined += weight
    return joined, met, logged


@helper
def _with_neighbour(index: int, left: int, right: int) -> tuple[int, int]:
    """The pair that a neighbour forms with the token on its side."""
    return (right, index >> 1) if index & _AFTER else (index >> 1, left)


@helper
def _record_new_pairs(text: Text, symbol: int, met: int, logged: int, least: int) -> None:
    used = text.used[0]
    for index in text.met[:met]:
        neighbour = text.neighbours[index]
        if neighbour.count >= least:
            left, right = _with_neighbour(index, symbol, symbol)
            slot = pair_slot(text.table, pair_key(left, right))
            pair = text.pairs[_record(text, slot, left, right)]
            pair.count, pair.start, pair.size = neighbour.count, used.pool, neighbour.size
            neighbour.cursor = used.pool
            used.pool += neighbour.size
    for row in range(logged):
        neighbour = text.neighbours[text.log[row, 1]]
        # Without a branch: the position of a rare pair goes to the pool's free end.
        kept = neighbour.count >= least
        text.pool[neighbour.cursor if kept else used.pool] = text.log[row, 0]
        neighbour.cursor += kept


@helper
def merge(text: Text, number: int, symbol: int, least: int) -> None:
    """Replace every occurrence of a pair by a symbol, leftmost first."""
    pair = text.pairs[number]
    joined, met, logged = _join_cells(text, number, symbol)
    for index in text.met[:met]:
        left, right = _with_neighbour(index, pair.left, pair.right)
        prefetch(text.table, 2 * (mix(mix(pair_key(left, right))) & (len(text.table) - 1)))
    # The new pairs first: in `abab` the second merge breaks a pair that the first has made.
    _record_new_pairs(text, symbol, met, logged, least)
    for index in text.met[:met]:
        neighbour = text.neighbours[index]
        left, right = _with_neighbour(index, pair.left, pair.right)
        broken = text.table[pair_slot(text.table, pair_key(left, right)), 1]
        if broken != EMPTY:
            text.pairs[broken].count -= neighbour.count
        neighbour.count = neighbour.size = 0
    pair.count = 0
    text.totals[pair.left] -= joined
    text.totals[pair.right] -= joined
    text.totals[symbol] += joined
    text.used[0].tokens -= joined
