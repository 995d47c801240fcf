"""Choosing the next merge.

The heap holds each candidate under a ceiling of its score (`scores.py`), lowered lazily. Choosing
takes candidates off until none that is left could beat or tie with the best so far.

Where a merge raises other pairs' scores, most pairs are *cold*: their ceiling allows for their
parts' counts to sink by a sixteenth, and they are looked at again only when one has. A pair that
reaches the top of the heap turns *hot*, and follows every change of its parts' counts.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Bytes, Floats, Ids, Ints, Records
from workbench.core.kernel import EMPTY, helper, kernel, pair_key, subroutine
from workbench.training.merging.entries import draft
from workbench.training.merging.heap import FIRST_SEEN, Heap, beats, pop, push, put
from workbench.training.merging.pairs import Text, first_position
from workbench.training.merging.scores import FREQUENCY, ceiling, score

RULES = np.dtype([("score", "i8"), ("min_count", "i8"), ("max_length", "i8")])
COLD, HOT = 0, 2  # where each kind's two lists begin


class Queue(NamedTuple):
    heap: Heap
    rules: Records
    floors: Ints
    # Unless the score is frequency: each pair's ceiling in the heap and its heat, and for each
    # symbol four linked lists, of the cold and the hot pairs that have it left and right.
    queued: Floats
    heat: Bytes
    first_with: Ids
    next_with: Ids


@helper
def _ceiling(queue: Queue, text: Text, number: int) -> float:
    pair, kind = text.pairs[number], queue.rules[0].score
    floors = text.totals if kind != FREQUENCY and queue.heat[number] == HOT else queue.floors
    left, right = floors[pair.left], floors[pair.right]
    return ceiling(kind, pair.count, left, right, pair.left == pair.right, text.used[0].tokens)


@helper
def exact_score(queue: Queue, text: Text, number: int) -> float:
    pair, kind = text.pairs[number], queue.rules[0].score
    left, right = text.totals[pair.left], text.totals[pair.right]
    return score(kind, pair.count, left, right, pair.left == pair.right, text.used[0].tokens)


@helper
def tie_order(queue: Queue, text: Text, number: int) -> int:
    if queue.heap.facts[0].ties == FIRST_SEEN:
        return first_position(text, number)
    return pair_key(text.pairs[number].left, text.pairs[number].right)


@helper
def _enqueue(queue: Queue, value: float, order: int, number: int) -> None:
    push(queue.heap, value, order, number)
    if queue.rules[0].score != FREQUENCY:
        queue.queued[number] = value


@helper
def is_candidate(queue: Queue, text: Text, number: int) -> bool:
    pair, rules, lengths = text.pairs[number], queue.rules[0], queue.heap.entries.lengths
    if pair.count < rules.min_count:
        return False
    return bool(lengths[pair.left] + lengths[pair.right] <= rules.max_length)


@helper
def _link(queue: Queue, number: int, symbol: int, which: int) -> None:
    queue.next_with[number, which] = queue.first_with[symbol, which]
    queue.first_with[symbol, which] = number


@helper
def _set_heat(queue: Queue, text: Text, number: int, heat: int) -> None:
    queue.heat[number] = heat
    _link(queue, number, text.pairs[number].left, heat)
    _link(queue, number, text.pairs[number].right, heat + 1)


@helper
def set_floor(queue: Queue, text: Text, symbol: int) -> None:
    queue.floors[symbol] = text.totals[symbol] - (text.totals[symbol] >> 4)


@subroutine
def admit(queue: Queue, text: Text, first: int) -> None:
    """Queue the candidates among the pairs from `first` on."""
    for number in range(first, text.used[0].pairs):
        if is_candidate(queue, text, number):
            if queue.rules[0].score != FREQUENCY:
                _set_heat(queue, text, number, COLD)
            _enqueue(queue, _ceiling(queue, text, number), tie_order(queue, text, number), number)


@subroutine
def raise_ceilings(queue: Queue, text: Text, symbol: int) -> None:
    """After a symbol's count has fallen: for its hot pairs, and below its floor for all."""
    if queue.rules[0].score == FREQUENCY:
        return
    sunk = text.totals[symbol] < queue.floors[symbol]
    if sunk:
        set_floor(queue, text, symbol)
    for which in range(COLD if sunk else HOT, HOT + 2):
        number, queue.first_with[symbol, which] = queue.first_with[symbol, which], EMPTY
        while number != EMPTY:
            later = queue.next_with[number, which]
            alive = text.pairs[number].count >= queue.rules[0].min_count
            if alive and queue.heat[number] == which & HOT:
                _link(queue, number, symbol, which)
                value = _ceiling(queue, text, number)
                if value > queue.queued[number]:
                    _enqueue(queue, value, tie_order(queue, text, number), number)
            number = later


@subroutine
def choose(queue: Queue, text: Text) -> tuple[int, float, bool]:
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
            if queue.heat[number] == COLD and _ceiling(queue, text, number) >= value:
                _set_heat(queue, text, number, HOT)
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
def fill_queue(queue: Queue, text: Text) -> None:
    queue.heap.facts[0].size = 0
    for symbol in range(len(queue.floors)):
        set_floor(queue, text, symbol)
        for which in range(HOT + 2):
            queue.first_with[symbol, which] = EMPTY
    admit(queue, text, 0)
