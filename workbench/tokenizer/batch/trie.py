"""A vocabulary as a trie over code points, in one hash table keyed by (parent, code point).

A node's number is its slot, so a step reads one cache line. Each node also has a 32-bit sketch of
the characters that lead on from it, which rules out most dead ends without that read.
"""

import numpy as np

from workbench.core.arrays import Ids, Ints, Records
from workbench.core.kernel import EMPTY, helper, kernel, mix, prefetch
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings

ROOT = 0
# `entry` is the id of the entry that ends at the node, or EMPTY.
_NODE = np.dtype([("key", "i8"), ("entry", "i4"), ("onward", "u4")], align=True)
_CODE_BITS = 21
_ROOT_KEY = -2


def build_trie(tokens: Strings) -> Records:
    codes, bounds = code_points(tokens)
    slots = 1 << (len(codes) * 5 // 4 + 2).bit_length()
    trie: Records = np.full(2 * slots, EMPTY, np.int64).view(_NODE)
    trie[ROOT] = _ROOT_KEY, EMPTY, 0
    _insert(codes, bounds, trie)
    return trie


@helper
def _slot(trie: Records, key: int) -> int:
    mask = len(trie) - 1
    slot = mix(key) & mask
    while trie[slot]["key"] != key and trie[slot]["key"] != EMPTY:
        slot = (slot + 1) & mask
    return slot


@helper
def may_lead_on(trie: Records, node: int, code: int) -> int:
    """0 if this character surely leads nowhere, else 1."""
    return int(trie[node]["onward"] >> (code & 31) & 1)


@helper
def child(trie: Records, node: int, code: int) -> int:
    """The node after one more character, or EMPTY."""
    slot = _slot(trie, node << _CODE_BITS | code)
    return EMPTY if trie[slot]["key"] == EMPTY else slot


@helper
def expect_child(trie: Records, node: int, code: int) -> None:
    prefetch(trie, mix(node << _CODE_BITS | code) & (len(trie) - 1))


@helper
def descend(trie: Records, codes: Ids, start: int, end: int) -> int:
    """The node after these characters, or EMPTY."""
    node = ROOT
    while node != EMPTY and start < end:
        node, start = child(trie, node, codes[start]), start + 1
    return node


@kernel
def _insert(codes: Ids, bounds: Ints, trie: Records) -> None:
    for token_id in range(len(bounds) - 1):
        node = ROOT
        for at in range(bounds[token_id], bounds[token_id + 1]):
            trie[node]["onward"] |= 1 << (codes[at] & 31)
            key = node << _CODE_BITS | codes[at]
            node = _slot(trie, key)
            if trie[node]["key"] == EMPTY:
                trie[node]["key"], trie[node]["onward"] = key, 0
        trie[node]["entry"] = token_id
