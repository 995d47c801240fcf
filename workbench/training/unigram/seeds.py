"""Seeding: every frequent substring that is not always followed by the same symbol.

The positions of the text are sorted by what follows them, one symbol at a time and depth first.
Each group of positions shares a substring, and a group that splits is a piece.

Groups share no position, so threads take them. Each numbers its pieces from a place of its own,
in the order that one thread would have taken, and the gaps are closed at the end.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ids, Ints, Records, batches, bounds_of
from workbench.core.kernel import helper, kernel, prefetch
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.training.alphabet import SpelledWords
from workbench.training.unigram.pieces import NONE, PIECE, Lattices, renumber

# The positions `first` to `last` share `depth` symbols, and `prefix` is their longest piece so far.
_GROUP = np.dtype([(name, "i8") for name in ("first", "last", "depth", "prefix", "count")])
_BUCKET = np.dtype([("size", "i8"), ("count", "i8"), ("cursor", "i8")])
_WORK_PER_CALL = 1 << 20
_LOOK_AHEAD = 16
_TASKS = 16


class _Sorter(NamedTuple):
    text: Ids
    weights: Ints
    items: Ints  # the index of a weight above a position
    sorted_items: Ints
    following: Ids
    buckets: Records  # by following symbol; the last is for the end of a word
    seen: Ids
    stack: Records
    longest: Ids
    pieces: Records
    where: Ids


def find_seeds(
    words: SpelledWords, start_size: int, min_count: int, max_length: int, progress: Progress
) -> Lattices:
    """Until EM has run, a piece's `probability` is its count."""
    progress.update("Finding frequent substrings")
    sorter = _sorter_of(words, start_size)
    places = _sort_all(sorter, start_size, min_count, max_length, progress)
    text, longest, pieces, numbers = sorter.text, sorter.longest, sorter.pieces, sorter.where
    del sorter  # its positions take more memory than all the rest
    pieces = np.concatenate([pieces[place] for place in places])
    where, done = np.concatenate([numbers[place] for place in places]), 0
    for place in places:
        numbers[place] = np.arange(done, done := done + place.stop - place.start)
    numbers[NONE] = NONE
    pieces["shorter"] = numbers[pieces["shorter"]]
    renumber(longest, numbers)
    bounds = words.bounds + np.arange(len(words.bounds))
    return Lattices(text, bounds, words.counts, longest, pieces, where)


def _sort_all(
    sorter: _Sorter, start_size: int, min_count: int, max_length: int, progress: Progress
) -> list[slice]:
    """Returns the stretches of `sorter.pieces` that were filled."""
    sorter.stack[0] = (0, len(sorter.items), 0, NONE, 0)
    groups, _ = _sort(sorter, 1, min_count, max_length, start_size, 1)
    by_symbol = sorter.stack[:groups][::-1]
    ends = bounds_of(by_symbol["last"] - by_symbol["first"])

    def work(rows: slice) -> slice:
        first = start_size + 2 * int(ends[rows.start])
        deepest = min(int(ends[rows.stop] - ends[rows.start]), (max_length + 1) * start_size)
        stack, groups, found = np.empty(deepest + 1, _GROUP), rows.stop - rows.start, first
        stack[:groups] = by_symbol[rows][::-1]
        own = sorter._replace(buckets=sorter.buckets.copy(), seen=sorter.seen.copy(), stack=stack)
        while groups:
            progress.check()
            groups, found = _sort(own, groups, min_count, max_length, found, _WORK_PER_CALL)
        return slice(first, found)

    places = [slice(0, start_size)]
    for place in ordered_map(work, batches(ends, len(sorter.items) // _TASKS)):
        progress.update("Finding frequent substrings", place.start / len(sorter.pieces))
        places.append(place)
    return places


def _sorter_of(words: SpelledWords, start_size: int) -> _Sorter:
    size, weights = len(words.symbols), np.unique(words.counts)
    text = np.insert(words.symbols, words.bounds[1:], NONE)
    items = np.repeat(np.searchsorted(weights, words.counts) << 32, np.diff(words.bounds))
    items |= np.flatnonzero(text != NONE)
    # A tree with a leaf for each position has fewer than twice as many nodes.
    pieces = np.empty(start_size + 2 * size + 1, PIECE)
    pieces[:start_size] = (0, NONE, 1)
    return _Sorter(
        text,
        weights,
        items,
        sorted_items=np.empty(size, np.int64),
        following=np.empty(size, np.int32),
        buckets=np.zeros(start_size + 1, _BUCKET),
        seen=np.empty(start_size + 1, np.int32),
        stack=np.empty(start_size + 1, _GROUP),
        longest=np.full(len(text), NONE, np.int32),
        pieces=pieces,
        where=np.zeros(len(pieces), np.int32),
    )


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
    sorter: _Sorter, groups: int, min_count: int, max_length: int, found: int, work: int
) -> tuple[int, int]:
    """Split groups until `work` is spent. Returns how many are left, and the next piece's place."""
    longest, pieces, where = sorter.longest, sorter.pieces, sorter.where
    while groups and work > 0:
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
        work -= last - first + 8
    return groups, found
