"""Seeding: every frequent substring that is not always followed by the same symbol.

The positions of the text are sorted by what follows them, one symbol at a time and depth first.
Each group of positions shares a substring, and a group that splits is a piece.
"""

from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Ids, Ints, Records
from workbench.base.kernel import helper, kernel, prefetch
from workbench.base.progress import Progress
from workbench.training.alphabet import SpelledWords
from workbench.training.unigram.pieces import NONE, PIECE, Lattices

# The positions `first` to `last` share `depth` symbols, and `prefix` is their longest piece so far.
_GROUP = np.dtype([(name, "i8") for name in ("first", "last", "depth", "prefix", "count")])
_BUCKET = np.dtype([("size", "i8"), ("count", "i8"), ("cursor", "i8")])
_WORK_PER_CALL = 1 << 20
_LOOK_AHEAD = 16


class _Sorter(NamedTuple):
    text: Ids
    weights: Ints
    items: Ints  # the index of a weight above a position
    sorted_items: Ints
    following: Ids
    buckets: Records  # by following symbol; the last is for the end of a word
    seen: Ids
    stack: Records


def find_seeds(
    words: SpelledWords, start_size: int, min_count: int, max_length: int, progress: Progress
) -> Lattices:
    """Until EM has run, a piece's `probability` is its count."""
    text = np.insert(words.symbols, words.bounds[1:], NONE)
    weights, weight_of_word = np.unique(words.counts, return_inverse=True)
    items = np.repeat(weight_of_word << 32, np.diff(words.bounds)) | np.flatnonzero(text != NONE)
    size = len(items)
    sorter = _Sorter(
        text,
        weights,
        items,
        np.empty(size, np.int64),
        np.empty(size, np.int32),
        np.zeros(start_size + 1, _BUCKET),
        np.empty(start_size + 1, np.int32),
        np.empty(min(size, max_length * start_size) + 1, _GROUP),
    )
    sorter.stack[0] = (0, size, 0, NONE, 0)
    longest = np.full(len(text), NONE, np.int32)
    # A tree with a leaf for each position has fewer than twice as many nodes.
    pieces, where = (
        np.empty(start_size + 2 * size, PIECE),
        np.zeros(start_size + 2 * size, np.int32),
    )
    pieces[:start_size] = (0, NONE, 1)
    groups, found = 1, start_size
    while groups:
        progress.update(
            "Finding frequent substrings", 1 - sorter.stack["last"][groups - 1] / (size + 1)
        )
        groups, found = _sort(sorter, groups, min_count, max_length, longest, pieces, where, found)
    bounds = words.bounds + np.arange(len(words.bounds))
    return Lattices(text, bounds, words.counts, longest, pieces[:found], where[:found])


@helper
def _tally(sorter: _Sorter, first: int, last: int, depth: int, at_limit: bool) -> int:
    """Count the symbols that follow a group; returns how many kinds there are."""
    kinds = 0
    for index in range(first, last):
        prefetch(
            sorter.text, (sorter.items[min(index + _LOOK_AHEAD, last - 1)] & 0xFFFFFFFF) + depth
        )
        item = sorter.items[index]
        symbol = NONE if at_limit else sorter.text[(item & 0xFFFFFFFF) + depth]
        sorter.following[index], bucket = symbol, sorter.buckets[symbol]
        if not bucket.size:
            sorter.seen[kinds], kinds = symbol, kinds + 1
        bucket.size += 1
        bucket.count += sorter.weights[item >> 32]
    return kinds


@kernel
def _sort(
    sorter: _Sorter,
    groups: int,
    min_count: int,
    max_length: int,
    longest: Ids,
    pieces: Records,
    where: Ids,
    found: int,
) -> tuple[int, int]:
    work = 0
    while groups and work < _WORK_PER_CALL:
        groups -= 1
        group = sorter.stack[groups]
        first, last, depth, piece = group.first, group.last, group.depth, group.prefix
        kinds = _tally(sorter, first, last, depth, depth == max_length)
        if depth == 1:
            pieces[piece].probability = group.count
        elif depth and (kinds > 1 or sorter.seen[0] == NONE):
            new = pieces[found]
            new.probability, new.shorter, new.length = group.count, piece, depth
            where[found] = sorter.items[first] & 0xFFFFFFFF
            piece, found = found, found + 1
        filled = first
        for kind in range(kinds):
            symbol = sorter.seen[kind]
            bucket = sorter.buckets[symbol]
            bucket.cursor = NONE
            if symbol != NONE and (bucket.count >= min_count or not depth):
                child = sorter.stack[groups]
                child.first, child.last, child.count = filled, filled + bucket.size, bucket.count
                child.depth, child.prefix = depth + 1, piece if depth else symbol
                bucket.cursor, filled, groups = filled, filled + bucket.size, groups + 1
            bucket.size = bucket.count = 0
        for index in range(first, last):
            bucket = sorter.buckets[sorter.following[index]]
            if bucket.cursor == NONE:
                longest[sorter.items[index] & 0xFFFFFFFF] = piece
            else:
                sorter.sorted_items[bucket.cursor] = sorter.items[index]
                bucket.cursor += 1
        for index in range(first, filled):
            sorter.items[index] = sorter.sorted_items[index]
        work += last - first + 8
    return groups, found
