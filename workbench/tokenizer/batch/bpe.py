"""BPE for many words: linked symbols, and a tournament that finds each word's next merge.

Each position is a leaf, and holds the priority of the merge that starts there and the position
itself, packed into one number. Every node above holds the lesser of its two children. Unlike a
heap, this is updated without a branch that the processor could guess wrong.
"""

from itertools import chain

import numpy as np

from workbench.core.arrays import Bytes, Ids, Ints, Records, bounds_of
from workbench.core.kernel import EMPTY, helper, kernel, mix, pair_key, pair_slot, pair_table
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import cancellable
from workbench.tokenizer.batch.draws import draw
from workbench.tokenizer.batch.symbols import Symbolizer
from workbench.tokenizer.batch.trie import build_trie, descend
from workbench.tokenizer.models.bpe import Bpe

_LINK = np.dtype([("following", "i4"), ("preceding", "i4"), ("result", "i4")], align=True)
_NO_MERGE = (1 << 63) - 1
_LOW = 0xFFFFFFFF
_WINNER = 1
# The table of merges, and a bit for each pair's hash. Most pairs are no merge, and the bits, which
# stay in the processor's cache, say so sooner.
_Ranks = tuple[Ints, Bytes]
_BARRIER = (1 << 31) - 1  # a symbol that is in no merge, and is no token


class BpeEncoder:
    def __init__(self, model: Bpe) -> None:
        self._model = model
        self._symbolize = Symbolizer(model.vocabulary, fuse=model.fuse_unknown)
        self._ranks = _rank_table(model)
        tokens = model.vocabulary.findable_packed
        self._whole = build_trie(tokens) if model.ignore_merges else None

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        if not self._model.inner_splits:
            return self._cut(words)
        parts, firsts = _parts(self._model, words)
        ids, bounds = self._cut(parts)
        return ids, bounds[firsts]

    def _cut(self, words: Strings) -> tuple[Ids, Ints]:
        symbols, bounds = self._symbolize(words)
        if self._whole is not None:
            _take_whole(*code_points(words), self._whole, symbols, bounds)
        longest = int(np.diff(bounds).max(initial=0))
        links, tree = np.empty(longest + 1, _LINK), np.empty(2 * longest, np.int64)
        out_bounds = np.zeros_like(bounds)
        _encode(symbols, bounds, self._ranks, self._model.at_once, links, tree, out_bounds)
        return symbols[: out_bounds[-1]].copy(), out_bounds


class BpeSampler:
    """BPE-dropout. A merge that is passed over sits out until another has been made."""

    def __init__(self, model: Bpe, dropout: float) -> None:
        self._model = model
        self._symbolize = Symbolizer(model.vocabulary, fuse=model.fuse_unknown)
        self._rules = _rank_table(model), float(dropout)

    def __call__(self, words: Strings, numbers: Ints, keys: Ints) -> tuple[Ids, Ints]:
        symbols, bounds = self._symbols(words)
        lengths = np.diff(bounds)
        longest = int(lengths.max(initial=0))
        links, tree = np.empty(longest + 1, _LINK), np.empty(2 * longest, np.int64)
        dropped: Ints = np.empty(longest, np.int64)
        ids = np.empty(lengths[numbers].sum(), np.int32)
        out_bounds = np.zeros(len(numbers) + 1, np.int64)
        _sample(symbols, bounds, numbers, keys, *self._rules, links, tree, dropped, ids, out_bounds)
        return ids[: out_bounds[-1]], out_bounds

    def _symbols(self, words: Strings) -> tuple[Ids, Ints]:
        """A word's parts are drawn together, since it is finished only when all of them are."""
        if not self._model.inner_splits:
            return self._symbolize(words)
        parts, firsts = _parts(self._model, words)
        symbols, bounds = self._symbolize(parts)
        return np.insert(symbols, bounds[1:], _BARRIER), bounds[firsts] + firsts


def _rank_table(model: Bpe) -> _Ranks:
    merges = np.array(model.merges, np.int32).reshape(-1, 3)
    priorities = np.arange(len(merges)) if model.tiers is None else model.tiers
    table = pair_table(len(merges))
    ranks = table, np.zeros(len(table), np.uint8)
    _index(merges, priorities.astype(np.int64), ranks)
    return ranks


def _parts(model: Bpe, words: Strings) -> tuple[Strings, Ints]:
    """What the inner splits make of the words, and where each word's parts begin."""
    parts = list(map(model.parts, cancellable(words)))
    firsts = bounds_of(np.array(list(map(len, parts)), np.int64))
    return Strings.of(chain.from_iterable(parts)), firsts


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


@helper
def _bit_of(key: int, bits: Bytes) -> tuple[int, int]:
    """Which byte, and which of its bits."""
    hashed = mix(key)
    return hashed >> 3 & (len(bits) - 1), 1 << (hashed & 7)


@kernel
def _index(merges: Ids, priorities: Ints, ranks: _Ranks) -> None:
    """Map each pair to its priority and its result, packed into one number."""
    table, bits = ranks
    for rank in range(len(merges)):
        key = pair_key(merges[rank, 0], merges[rank, 1])
        slot, (byte, bit) = pair_slot(table, key), _bit_of(key, bits)
        table[slot, 0], table[slot, 1] = key, pair_key(priorities[rank], merges[rank, 2])
        bits[byte] |= bit


@helper
def _offer(word: Ids, at: int, following: int, ranks: _Ranks, links: Records) -> int:
    """The leaf for the merge that starts at a position. Its result is noted in the links."""
    if following == len(word):
        return _NO_MERGE
    (table, bits), key = ranks, pair_key(word[at], word[following])
    byte, bit = _bit_of(key, bits)
    if not bits[byte] & bit:
        return _NO_MERGE
    rank = table[pair_slot(table, key), 1]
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
def _begin(word: Ids, ranks: _Ranks, links: Records, tree: Ints) -> None:
    size = len(word)  # and the number of the first leaf
    for at in range(size):
        links[at]["following"], links[at]["preceding"] = at + 1, at - 1
        tree[size + at] = _offer(word, at, at + 1, ranks, links)
    for node in range(size - 1, 0, -1):
        tree[node] = min(tree[2 * node], tree[2 * node + 1])


@helper
def _join(word: Ids, at: int, ranks: _Ranks, links: Records, tree: Ints) -> int:
    """Make the merge that starts at a position. Returns the position after its result."""
    size, before, right = len(word), links[at]["preceding"], links[at]["following"]
    after = links[right]["following"]
    word[at], links[at]["following"], links[after]["preceding"] = links[at]["result"], after, at
    _replay(tree, size + right, _NO_MERGE)
    _replay(tree, size + at, _offer(word, at, after, ranks, links))
    if at:
        _replay(tree, size + before, _offer(word, before, at, ranks, links))
    return int(after)


@helper
def _merge(word: Ids, ranks: _Ranks, at_once: bool, links: Records, tree: Ints) -> None:
    _begin(word, ranks, links, tree)
    size, turn, after = len(word), 0, len(word)
    while size and tree[_WINNER] != _NO_MERGE:
        at = after if at_once else size
        while at < size and tree[size + at] != turn | at:
            at = links[at]["following"]
        if at == size:
            turn, at = tree[_WINNER] & ~_LOW, tree[_WINNER] & _LOW
        after = _join(word, at, ranks, links, tree)


@helper
def _merge_by_chance(
    word: Ids, key: int, ranks: _Ranks, dropout: float, links: Records, tree: Ints, dropped: Ints
) -> None:
    _begin(word, ranks, links, tree)
    size, waiting = len(word), 0
    while size and tree[_WINNER] != _NO_MERGE:
        at = tree[_WINNER] & _LOW
        chance, key = draw(key)
        if chance < dropout:
            dropped[waiting] = tree[_WINNER]
            waiting += 1
            _replay(tree, size + at, _NO_MERGE)
            continue
        while waiting:
            waiting -= 1
            _replay(tree, size + (dropped[waiting] & _LOW), dropped[waiting])
        _join(word, at, ranks, links, tree)


@kernel
def _encode(
    symbols: Ids,
    bounds: Ints,
    ranks: _Ranks,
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


@kernel
def _sample(
    symbols: Ids,
    bounds: Ints,
    numbers: Ints,
    keys: Ints,
    ranks: _Ranks,
    dropout: float,
    links: Records,
    tree: Ints,
    dropped: Ints,
    ids: Ids,
    out_bounds: Ints,
) -> None:
    written = 0
    for row in range(len(numbers)):
        start, end = bounds[numbers[row]], bounds[numbers[row] + 1]
        word = ids[written : written + end - start]
        for at in range(len(word)):
            word[at] = symbols[start + at]
        _merge_by_chance(word, keys[row], ranks, dropout, links, tree, dropped)
        at = 0
        while at < len(word):
            if word[at] != _BARRIER:
                ids[written] = word[at]
                written += 1
            at = links[at]["following"]
        out_bounds[row + 1] = written
