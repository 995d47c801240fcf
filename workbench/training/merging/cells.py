"""The training words as one array of cells, and the pairs of neighbours in them.

A token covers one cell for each of its starting symbols. Its first cell holds the id of the pair
that begins there; the last token of a word pairs with `END`. A longer token's second and last
cells hold minus its length, which links it to both neighbours without pointers.

Each pair owns a slice of one pool with its positions, in order. Positions go stale and are
skipped. Every pair that a merge creates holds the new symbol, so two arrays indexed by the
neighbour find it, and no hash table is needed after the start.
"""

from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Ids, Ints, Records
from workbench.base.kernel import EMPTY, helper, kernel, pair_key, pair_slot, prefetch

END = -1  # as an index it is the last slot of the arrays by symbol, which no symbol uses
PAIR = np.dtype([("left", "i4"), ("right", "i4"), ("count", "i8"), ("start", "u4"), ("size", "i4")])
USED = np.dtype([("pairs", "i8"), ("pool", "i8"), ("tokens", "i8")])
LINK, WEIGHT = range(2)  # a cell's columns
_LOOK_AHEAD = 12


class Cells(NamedTuple):
    cells: Ids
    weights: Ints  # the distinct word counts, which cells refer to
    pairs: Records
    pool: Ids
    totals: Ints  # how often each symbol occurs
    neighbours: Ids  # by symbol: its newest pair as the left, and as the right
    log: Ids  # (position, pair) for each cell that the current merge changed
    used: Records


@helper
def following(cells: Ids, at: int) -> int:
    link: int = cells[at + 1, LINK]
    return at + 1 if link >= 0 else at - link


@helper
def preceding(cells: Ids, at: int) -> int:
    link: int = cells[at - 1, LINK]
    return at - 1 if link >= 0 else at + link


@helper
def _new_pair(text: Cells, left: int, right: int) -> int:
    number: int = text.used[0].pairs
    text.used[0].pairs += 1
    pair = text.pairs[number]
    pair.left, pair.right, pair.count, pair.start, pair.size = left, right, 0, 0, 0
    return number


@kernel
def lay_out(text: Cells, symbols: Ids, bounds: Ints, weight_of_word: Ints) -> None:
    """Fill the cells between the two outer ones with 2 × symbol + (ends its word)."""
    for word in range(len(bounds) - 1):
        weight = text.weights[weight_of_word[word]]
        for at in range(bounds[word], bounds[word + 1]):
            text.cells[at + 1, LINK] = 2 * symbols[at] + (at + 1 == bounds[word + 1])
            text.cells[at + 1, WEIGHT] = weight_of_word[word]
            text.totals[symbols[at]] += weight
            text.used[0].tokens += weight


@kernel
def forget_pairs(text: Cells) -> None:
    """Turn the cells back into what `lay_out` writes."""
    at = 1
    while at < len(text.cells) - 1:
        pair = text.pairs[text.cells[at, LINK]]
        text.cells[at, LINK] = 2 * pair.left + (pair.right == END)
        at = following(text.cells, at)


@kernel
def find_pairs(text: Cells, table: Ints, tabled: int, at: int, stop: int) -> int:
    """Replace symbols by pairs from `at` to about `stop`; `table` lacks pairs from `tabled` on."""
    for number in range(tabled, text.used[0].pairs):
        key = pair_key(text.pairs[number].left, text.pairs[number].right + 1)
        slot = pair_slot(table, key)
        table[slot, 0], table[slot, 1] = key, number
    while at < stop:
        after, link = following(text.cells, at), text.cells[at, LINK]
        left, right = link >> 1, END if link & 1 else text.cells[after, LINK] >> 1
        key = pair_key(left, right + 1)
        slot = pair_slot(table, key)
        if table[slot, 0] == EMPTY:
            table[slot, 0], table[slot, 1] = key, _new_pair(text, left, right)
        pair = text.pairs[table[slot, 1]]
        pair.count += text.weights[text.cells[at, WEIGHT]]
        pair.size += 1
        text.cells[at, LINK], at = table[slot, 1], after
    return at


@helper
def _give_slices(text: Cells, first: int, min_count: int) -> None:
    """Counts only fall, so a pair that is too rare now never needs its positions."""
    for number in range(first, text.used[0].pairs):
        pair = text.pairs[number]
        if pair.right == END or pair.count < min_count:
            pair.size = -1
        else:
            pair.start = text.used[0].pool
            text.used[0].pool += pair.size
            pair.size = 0


@helper
def _note_position(text: Cells, number: int, at: int) -> None:
    pair = text.pairs[number]
    if pair.size >= 0:
        text.pool[pair.start + pair.size] = at
        pair.size += 1


@kernel
def fill_pool(text: Cells, min_count: int) -> None:
    _give_slices(text, 0, min_count)
    at = 1
    while at < len(text.cells) - 1:
        _note_position(text, text.cells[at, LINK], at)
        at = following(text.cells, at)


@helper
def first_position(text: Cells, number: int) -> int:
    pair = text.pairs[number]
    while pair.size > 1 and text.cells[text.pool[pair.start], LINK] != number:
        pair.start += 1
        pair.size -= 1
    return int(text.pool[pair.start])


@helper
def _relink(text: Cells, at: int, number: int, weight: int, logged: int) -> int:
    text.cells[at, LINK] = number
    text.pairs[number].count += weight
    text.pairs[number].size += 1
    text.log[logged, 0], text.log[logged, 1] = at, number
    return logged + 1


@helper
def merge(text: Cells, number: int, symbol: int, min_count: int) -> None:
    """Replace every occurrence of a pair by a symbol, leftmost first."""
    cells, pairs, neighbours = text.cells, text.pairs, text.neighbours
    pair, first_new, logged, merged = pairs[number], text.used[0].pairs, 0, 0
    stop = pair.start + pair.size
    for index in range(pair.start, stop):
        prefetch(cells, 2 * text.pool[min(index + _LOOK_AHEAD, stop - 1)])
        at = text.pool[index]
        if cells[at, LINK] != number:
            continue
        weight = text.weights[cells[at, WEIGHT]]
        before, right = preceding(cells, at), following(cells, at)
        after = following(cells, right)
        old = pairs[cells[before, LINK]]
        if old.right != END:
            old.count -= weight
            if neighbours[old.left, 0] < first_new:
                neighbours[old.left, 0] = _new_pair(text, old.left, symbol)
            logged = _relink(text, before, neighbours[old.left, 0], weight, logged)
        old = pairs[cells[right, LINK]]
        old.count -= weight
        if neighbours[old.right, 1] < first_new:
            neighbours[old.right, 1] = _new_pair(text, symbol, old.right)
        logged = _relink(text, at, neighbours[old.right, 1], weight, logged)
        cells[right, LINK] = cells[at + 1, LINK] = cells[after - 1, LINK] = at - after
        merged += weight
    pair.count = 0
    text.totals[pair.left] -= merged
    text.totals[pair.right] -= merged
    text.totals[symbol] += merged
    text.used[0].tokens -= merged
    _give_slices(text, first_new, min_count)
    for index in range(logged):
        _note_position(text, text.log[index, 1], text.log[index, 0])
