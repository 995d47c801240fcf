"""BPE for many words: linked symbols, and a heap of (rank, position) packed into one number."""

import numpy as np

from workbench.base.arrays import Ids, Ints
from workbench.base.kernel import EMPTY, helper, kernel, pair_key, pair_slot, pair_table
from workbench.text.string_kernels import code_points
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.symbols import Symbolizer
from workbench.tokenizer.bulk.trie import ROOT, build_trie
from workbench.tokenizer.models.bpe import Bpe

_FOLLOWING, _PRECEDING, _RANK = range(3)


class BpeEncoder:
    def __init__(self, model: Bpe) -> None:
        self._symbolize = Symbolizer(model.vocabulary, fuse=model.fuse_unknown)
        self._merges = np.array(model.merges, np.int32).reshape(-1, 3)
        self._ranks = pair_table(len(self._merges))
        priorities = np.arange(len(self._merges)) if model.tiers is None else model.tiers
        _index(self._merges, priorities.astype(np.int64), self._ranks)
        tokens = model.vocabulary.findable_packed
        self._whole = build_trie(tokens) if model.ignore_merges else None

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        symbols, bounds = self._symbolize(words)
        if self._whole:
            _take_whole(*code_points(words), *self._whole, symbols, bounds)
        longest = int(np.diff(bounds).max(initial=0))
        links = np.empty((longest + 1, 3), np.int64)
        heap = np.empty(3 * longest + 1, np.int64)
        out_bounds = np.zeros_like(bounds)
        _encode(symbols, bounds, self._ranks, links, heap, out_bounds)
        return symbols[: out_bounds[-1]].copy(), out_bounds


@kernel
def _take_whole(
    codes: Ids, code_bounds: Ints, children: Ints, entries: Ids, symbols: Ids, bounds: Ints
) -> None:
    """Put its id in the place of a word that is an entry, and close the gaps."""
    size, start = 0, 0
    for row in range(len(bounds) - 1):
        node, at, end = ROOT, code_bounds[row], bounds[row + 1]
        while node != EMPTY and at < code_bounds[row + 1]:
            node, at = children[pair_slot(children, pair_key(node, codes[at])), 1], at + 1
        whole = node != EMPTY and entries[node] != EMPTY and start < end
        for position in range(start, start + 1 if whole else end):
            symbols[size] = entries[node] if whole else symbols[position]
            size += 1
        start, bounds[row + 1] = end, size


@kernel
def _index(merges: Ids, priorities: Ints, ranks: Ints) -> None:
    """Map each pair to its priority and its result, packed into one number."""
    for rank in range(len(merges)):
        key = pair_key(merges[rank, 0], merges[rank, 1])
        slot = pair_slot(ranks, key)
        ranks[slot, 0], ranks[slot, 1] = key, pair_key(priorities[rank], merges[rank, 2])


@helper
def _push(heap: Ints, size: int, value: int) -> int:
    at = size
    while at and heap[(at - 1) >> 1] > value:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at] = value
    return size + 1


@helper
def _pop(heap: Ints, size: int) -> int:
    size -= 1
    value, at, child = heap[size], 0, 1
    while child < size:
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= value:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = value
    return size


@helper
def _offer(word: Ids, at: int, ranks: Ints, links: Ints, heap: Ints, size: int) -> int:
    """Note the merge that starts at a position, if there is one."""
    following, rank = links[at, _FOLLOWING], EMPTY
    if following < len(word):
        rank = ranks[pair_slot(ranks, pair_key(word[at], word[following])), 1]
    links[at, _RANK] = rank
    return size if rank == EMPTY else _push(heap, size, pair_key(rank >> 32, at))


@kernel
def _encode(
    symbols: Ids, bounds: Ints, ranks: Ints, links: Ints, heap: Ints, out_bounds: Ints
) -> None:
    """Merge in place, and move each word's tokens up to those of the word before."""
    written = 0
    for row in range(len(bounds) - 1):
        word, size = symbols[bounds[row] : bounds[row + 1]], 0
        for at in range(len(word)):
            links[at, _FOLLOWING], links[at, _PRECEDING] = at + 1, at - 1
            size = _offer(word, at, ranks, links, heap, size)
        while size:
            rank, at = heap[0] >> 32, heap[0] & 0xFFFFFFFF
            size = _pop(heap, size)
            if links[at, _RANK] >> 32 == rank:
                right = links[at, _FOLLOWING]
                word[at], links[right, _RANK] = links[at, _RANK] & 0xFFFFFFFF, EMPTY
                links[at, _FOLLOWING] = links[right, _FOLLOWING]
                links[links[at, _FOLLOWING], _PRECEDING] = at
                size = _offer(word, at, ranks, links, heap, size)
                if at:
                    size = _offer(word, links[at, _PRECEDING], ranks, links, heap, size)
        at = 0
        while at < len(word):
            symbols[written] = word[at]
            written, at = written + 1, links[at, _FOLLOWING]
        out_bounds[row + 1] = written
