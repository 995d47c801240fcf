"""A vocabulary as a trie over code points, in one hash table keyed by (node, code point)."""

from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Ids, Ints
from workbench.base.kernel import EMPTY, kernel, pair_key, pair_slot, pair_table
from workbench.text.string_kernels import code_points
from workbench.text.strings import Strings

ROOT = 0


class Trie(NamedTuple):
    children: Ints
    entries: Ids  # the id of the entry that ends at each node, or EMPTY


def build_trie(tokens: Strings) -> Trie:
    codes, bounds = code_points(tokens)
    trie = Trie(pair_table(len(codes)), np.full(len(codes) + 1, EMPTY, np.int32))
    _insert(codes, bounds, *trie)
    return trie


@kernel
def _insert(codes: Ids, bounds: Ints, children: Ints, entries: Ids) -> None:
    nodes = 1
    for token_id in range(len(bounds) - 1):
        node = ROOT
        for at in range(bounds[token_id], bounds[token_id + 1]):
            key = pair_key(node, codes[at])
            slot = pair_slot(children, key)
            if children[slot, 0] == EMPTY:
                children[slot, 0], children[slot, 1] = key, nodes
                nodes += 1
            node = children[slot, 1]
        entries[node] = token_id
