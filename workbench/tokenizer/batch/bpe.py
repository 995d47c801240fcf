"""BPE for many words: linked symbols, and a tournament that finds each word's next merge.

Each position is a leaf, and holds the priority of the merge that starts there and the position
itself, packed into one number. Every node above holds the lesser of its two children. Unlike a
heap, this is updated without a branch that the processor could guess wrong.
"""

from itertools import chain

import numpy as np

from workbench.core.arrays import Ids, Ints, Records, bounds_of
from workbench.core.kernel import EMPTY, helper, kernel, pair_key, pair_slot, pair_table
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import cancellable
from workbench.tokenizer.batch.symbols import Symbolizer
from workbench.tokenizer.batch.trie import build_trie, descend
from workbench.tokenizer.models.bpe import Bpe

_LINK = np.dtype([("following", "i4"), ("preceding", "i4"), ("result", "i4")], align=True)
_NO_MERGE = (1 << 63) - 1
_LOW = 0xFFFFFFFF
_WINNER = 1


class BpeEncoder:
    def __init__(self, model: Bpe) -> None:
        self._model = model
        self._symbolize = Symbolizer(model.vocabulary, fuse=model.fuse_unknown)
        self._merges = np.array(model.merges, np.int32).reshape(-1, 3)
        self._ranks = pair_table(len(self._merges))
        priorities = np.arange(len(self._merges)) if model.tiers is None else model.tiers
        _index(self._merges, priorities.astype(np.int64), self._ranks)
        tokens = model.vocabulary.findable_packed
        self._whole = build_trie(tokens) if model.ignore_merges else None

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        if not self._model.inner_splits:
            return self._cut(words)
        parts = list(map(self._model.parts, cancellable(words)))
        ids, bounds = self._cut(Strings.of(chain.from_iterable(parts)))
        return ids, bounds[bounds_of(np.array(list(map(len, parts)), np.int64))]

    def _cut(self, words: Strings) -> tuple[Ids, Ints]:
        symbols, bounds = self._symbolize(words)
        if self._whole is not None:
            _take_whole(*code_points(words), self._whole, symbols, bounds)
        longest = int(np.diff(bounds).max(initial=0))
        links, tree = np.empty(longest + 1, _LINK), np.empty(2 * longest, np.int64)
        out_bounds = np.zeros_like(bounds)
        _encode(symbols, bounds, self._ranks, self._model.at_once, links, tree, out_bounds)
        return symbols[: out_bounds[-1]].copy(), out_bounds


@kernel
def _take_whole(codes: Ids, code_bounds: Ints, trie: Records, symbols: Ids, bounds: Ints) -> None:
    """Put its id in the place of a word that is an entry, and close the gaps."""
    size, start = 0, 0
    for row in range(len(bounds) - 1):
        node, end = descend(trie, codes, code_bounds[row], code_bounds[row + 1]), bounds[row + 1]
        whole = node != EMPTY and trie[node]["entry"] != EMPTY and start < end
        for position in range(start, start + 1 if whole else end):
            symbols[size] = trie[node]["entry"] if whole else symbols[position]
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
def _offer(word: Ids, at: int, following: int, ranks: Ints, links: Records) -> int:
    """The leaf for the merge that starts at a position. Its result is noted in the links."""
    if following == len(word):
        return _NO_MERGE
    rank = ranks[pair_slot(ranks, pair_key(word[at], word[following])), 1]
    links[at]["result"] = rank & _LOW
    return _NO_MERGE if rank == EMPTY else rank & ~_LOW | at


@helper
def _replay(tree: Ints, node: int, value: int) -> None:
    """Give a leaf a new value, and play its matches again."""
    tree[node] = value
    while node > _WINNER:
        value, node = min(value, tree[node ^ 1]), node >> 1
        tree[node] = value


@helper
def _merge(word: Ids, ranks: Ints, at_once: bool, links: Records, tree: Ints) -> None:
    size = len(word)  # and the number of the first leaf
    for at in range(size):
        links[at]["following"], links[at]["preceding"] = at + 1, at - 1
        tree[size + at] = _offer(word, at, at + 1, ranks, links)
    for node in range(size - 1, 0, -1):
        tree[node] = min(tree[2 * node], tree[2 * node + 1])
    turn, after = 0, size
    while size and tree[_WINNER] != _NO_MERGE:
        at = after if at_once else size
        while at < size and tree[size + at] != turn | at:
            at = links[at]["following"]
        if at == size:
            turn, at = tree[_WINNER] & ~_LOW, tree[_WINNER] & _LOW
        before, right = links[at]["preceding"], links[at]["following"]
        after = links[right]["following"]
        word[at], links[at]["following"], links[after]["preceding"] = links[at]["result"], after, at
        _replay(tree, size + right, _NO_MERGE)
        _replay(tree, size + at, _offer(word, at, after, ranks, links))
        if at:
            _replay(tree, size + before, _offer(word, before, at, ranks, links))


@kernel
def _encode(
    symbols: Ids,
    bounds: Ints,
    ranks: Ints,
    at_once: bool,
    links: Records,
    tree: Ints,
    out_bounds: Ints,
) -> None:
    """Merge in place, and move each word's tokens up to those of the word before."""
    written = 0
    for row in range(len(bounds) - 1):
        word, at = symbols[bounds[row] : bounds[row + 1]], 0
        _merge(word, ranks, at_once, links, tree)
        while at < len(word):
            symbols[written] = word[at]
            written, at = written + 1, links[at]["following"]
        out_bounds[row + 1] = written
