"""Choosing the next merge.

The heap holds each candidate under a ceiling of its score (`scores.py`), lowered lazily. Choosing
takes candidates off until none that is left could beat or tie with the best so far.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Floats, Ids, Ints, Records
from workbench.base.kernel import EMPTY, helper, kernel, pair_key, subroutine
from workbench.training.merging.cells import Cells, first_position
from workbench.training.merging.entries import draft
from workbench.training.merging.heap import FIRST_SEEN, Heap, beats, pop, push, put
from workbench.training.merging.scores import FREQUENCY, ceiling, floor_of, score

RULES = np.dtype([("score", "i8"), ("min_count", "i8"), ("max_length", "i8"), ("scale", "i8")])


class Queue(NamedTuple):
    heap: Heap
    rules: Records
    floors: Ints
    # Unless the score is frequency: each pair's current ceiling in the heap, and for each symbol
    # two linked lists of the candidates that have it on the left and on the right.
    queued: Floats
    first_with: Ids
    next_with: Ids


@helper
def _ceiling(queue: Queue, text: Cells, number: int) -> float:
    pair, kind = text.pairs[number], queue.rules[0].score
    left, right = queue.floors[pair.left], queue.floors[pair.right]
    return ceiling(kind, pair.count, left, right, pair.left == pair.right, text.used[0].tokens)


@helper
def exact_score(queue: Queue, text: Cells, number: int) -> float:
    pair, kind = text.pairs[number], queue.rules[0].score
    left, right = text.totals[pair.left], text.totals[pair.right]
    return score(kind, pair.count, left, right, pair.left == pair.right, text.used[0].tokens)


@helper
def tie_order(queue: Queue, text: Cells, number: int) -> int:
    if queue.heap.facts[0].ties == FIRST_SEEN:
        return first_position(text, number)
    return pair_key(text.pairs[number].left, text.pairs[number].right)


@helper
def _enqueue(queue: Queue, value: float, order: int, number: int) -> None:
    push(queue.heap, value, order, number)
    if queue.rules[0].score != FREQUENCY:
        queue.queued[number] = value


@helper
def is_candidate(queue: Queue, text: Cells, number: int) -> bool:
    pair, rules, lengths = text.pairs[number], queue.rules[0], queue.heap.entries.lengths
    if pair.size < 0 or pair.count < rules.min_count:
        return False
    return bool(lengths[pair.left] + lengths[pair.right] <= rules.max_length)


@subroutine
def admit(queue: Queue, text: Cells, first: int) -> None:
    """Queue the candidates among the pairs from `first` on."""
    for number in range(first, text.used[0].pairs):
        if is_candidate(queue, text, number):
            _enqueue(queue, _ceiling(queue, text, number), tie_order(queue, text, number), number)
            if queue.rules[0].score != FREQUENCY:
                pair = text.pairs[number]
                for side in range(2):
                    symbol = pair.right if side else pair.left
                    queue.next_with[number, side] = queue.first_with[symbol, side]
                    queue.first_with[symbol, side] = number


@subroutine
def lower_floor(queue: Queue, text: Cells, symbol: int) -> None:
    """If a symbol's count has sunk through its floor, raise the ceilings of its pairs."""
    if queue.rules[0].score == FREQUENCY or text.totals[symbol] >= queue.floors[symbol]:
        return
    queue.floors[symbol] = floor_of(text.totals[symbol], queue.rules[0].scale)
    for side in range(2):
        number, queue.first_with[symbol, side] = queue.first_with[symbol, side], EMPTY
        while number != EMPTY:
            later = queue.next_with[number, side]
            if text.pairs[number].count >= queue.rules[0].min_count:
                queue.next_with[number, side] = queue.first_with[symbol, side]
                queue.first_with[symbol, side] = number
                value = _ceiling(queue, text, number)
                if value > queue.queued[number]:
                    _enqueue(queue, value, tie_order(queue, text, number), number)
            number = later


@subroutine
def choose(queue: Queue, text: Cells) -> tuple[int, float, bool]:
    """The best pair (EMPTY if there is none), its score, and whether another scores the same."""
    heap, rules = queue.heap, queue.rules[0]
    best, best_score, best_order, tied = EMPTY, -math.inf, 0, False
    aside = len(heap.items)  # the candidates looked at wait at the far end of the heap's array
    while heap.facts[0].size:
        value, order, number = heap.items[0].score, heap.items[0].order, heap.items[0].pair
        if value < best_score or (tied and not beats(heap, value, order, best_score, best_order)):
            break
        pop(heap)
        pair = text.pairs[number]
        if pair.count < rules.min_count:
            continue
        if rules.score != FREQUENCY:
            if queue.queued[number] != value:
                continue
            queue.queued[number] = math.inf  # a second copy in the heap no longer matches
        now, order_now = _ceiling(queue, text, number), tie_order(queue, text, number)
        if now < value or order_now != order:
            _enqueue(queue, now, order_now, number)
            continue
        exact = exact_score(queue, text, number)
        if exact >= best_score:
            if draft(heap.entries, pair.left, pair.right) == EMPTY:
                continue
            tied = exact == best_score
            if beats(heap, exact, order, best_score, best_order):
                best, best_score, best_order = number, exact, order
        aside -= 1
        put(heap.items, aside, now, order, number)
    for at in range(aside, len(heap.items)):
        _enqueue(queue, heap.items[at].score, heap.items[at].order, heap.items[at].pair)
    return best, best_score, tied


@kernel
def fill_queue(queue: Queue, text: Cells) -> None:
    queue.heap.facts[0].size = 0
    for symbol in range(len(queue.floors)):
        queue.floors[symbol] = floor_of(text.totals[symbol], queue.rules[0].scale)
        queue.first_with[symbol, 0] = queue.first_with[symbol, 1] = EMPTY
    admit(queue, text, 0)
