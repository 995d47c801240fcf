"""A binary heap of pairs: highest score first, then by the tie rule."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Records
from workbench.core.kernel import helper, subroutine
from workbench.training.merging.entries import Entries, compare

OLDEST, FIRST_SEEN, GREATEST, LEAST = range(4)
TIE_RULES = {"oldest": OLDEST, "first-seen": FIRST_SEEN, "greatest": GREATEST, "least": LEAST}
# `order` is the pair's first position under `first-seen`, and otherwise its two ids.
ITEM = np.dtype([("score", "f8"), ("order", "i8"), ("pair", "i8")])
HEAP_FACTS = np.dtype([("size", "i8"), ("ties", "i8")])


class Heap(NamedTuple):
    items: Records
    facts: Records
    entries: Entries


@subroutine
def _spelled_order(entries: Entries, order: int, other: int) -> int:
    lefts = compare(entries, order >> 32, other >> 32)
    return lefts if lefts else compare(entries, order & 0xFFFFFFFF, other & 0xFFFFFFFF)


@helper
def beats(heap: Heap, score: float, order: int, other_score: float, other_order: int) -> bool:
    if score != other_score:
        return score > other_score
    ties = heap.facts[0].ties
    if ties < GREATEST:
        return order < other_order
    difference = _spelled_order(heap.entries, order, other_order)
    return difference > 0 if ties == GREATEST else difference < 0


@helper
def put(items: Records, at: int, score: float, order: int, pair: int) -> None:
    items[at].score, items[at].order, items[at].pair = score, order, pair


@subroutine
def push(heap: Heap, score: float, order: int, pair: int) -> None:
    items, at = heap.items, heap.facts[0].size
    heap.facts[0].size += 1
    while at:
        parent = items[(at - 1) >> 1]
        if not beats(heap, score, order, parent.score, parent.order):
            break
        put(items, at, parent.score, parent.order, parent.pair)
        at = (at - 1) >> 1
    put(items, at, score, order, pair)


@helper
def pop(heap: Heap) -> None:
    heap.facts[0].size -= 1
    items, size = heap.items, heap.facts[0].size
    score, order, pair = items[size].score, items[size].order, items[size].pair
    at, child = 0, 1
    while child < size:
        left, right = items[child], items[child + 1]
        child += child + 1 < size and beats(heap, right.score, right.order, left.score, left.order)
        better = items[child]
        if not beats(heap, better.score, better.order, score, order):
            break
        put(items, at, better.score, better.order, better.pair)
        at, child = child, 2 * child + 1
    put(items, at, score, order, pair)
