"""Parity-aware BPE (Foroutan et al. 2025). `reference.parity_merges` is the same in plain Python.

The cells hold each language's training words in a section, and after those each language's steering
words, which weigh nothing in a pair's count. So one merge applies to them all. A pair's positions
are in order, so its count in one language is a sum over a stretch of them. No such count is kept:
each language's heap holds the last that was found, which can only have fallen since.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ints, Records, bounds_of
from workbench.core.kernel import EMPTY, helper, kernel, pair_key, subroutine
from workbench.core.progress import Progress
from workbench.training.alphabet import Alphabet
from workbench.training.merging.entries import draft, keep_draft
from workbench.training.merging.heap import HEAP_FACTS, ITEM, TIE_RULES, Heap, pop, push
from workbench.training.merging.layout import CellLayout, following, holds
from workbench.training.merging.merger import (
    WORK_PER_CALL,
    WORK_PER_MERGE,
    Merger,
    Outcome,
    Turn,
    lacks_room,
)
from workbench.training.merging.pairs import Text, merge
from workbench.training.merging.queue import Queue, is_candidate
from workbench.training.settings import Settings


class Languages(NamedTuple):
    edges: Ints  # of the sections
    steering_weights: Ints  # like `Text.weights`
    tokens: Ints  # that each takes for the steering lines
    retired: Flags
    items: Records  # a heap in each row
    facts: Records


@helper
def _heap_of(languages: Languages, queue: Queue, language: int) -> Heap:
    facts = languages.facts[language : language + 1]
    return Heap(languages.items[language], facts, queue.heap.entries)


@helper
def _first_from(text: Text, number: int, cell: int) -> int:
    """The place in the pool of a pair's first position at or after a cell."""
    low = int(text.pairs[number].start)
    high = low + text.pairs[number].size
    while low < high:
        middle = (low + high) >> 1
        if text.pool[middle] < cell:
            low = middle + 1
        else:
            high = middle
    return low


@subroutine
def _count_between(text: Text, number: int, first: int, last: int) -> tuple[int, int]:
    """A pair's count in some cells, and how many positions that took."""
    pair, count = text.pairs[number], 0
    start, stop = _first_from(text, number, first), _first_from(text, number, last)
    for at in text.pool[start:stop]:
        if holds(text.cells, at, pair.left, pair.right):
            count += text.weights[at >> text.shift]
    return count, stop - start


@kernel
def _count_all(text: Text, first: int, last: int, counts: Ints) -> None:
    for number in range(len(counts)):
        counts[number] = _count_between(text, number, first, last)[0]


@kernel
def _admit(languages: Languages, queue: Queue, text: Text, first: int) -> bool:
    """Queue the pairs from `first` on in each language that has them. False if a heap is full."""
    for number in range(first, text.used[0].pairs):
        if not is_candidate(queue, text, number):
            continue
        pair, language = text.pairs[number], 0
        index, stop = int(pair.start), int(pair.start) + pair.size
        while index < stop and text.pool[index] < languages.edges[len(languages.tokens)]:
            while text.pool[index] >= languages.edges[language + 1]:
                language += 1
            most = 0  # some of these positions may be stale
            while index < stop and text.pool[index] < languages.edges[language + 1]:
                most += text.weights[text.pool[index] >> text.shift]
                index += 1
            if most >= queue.rules[0].min_count:
                heap = _heap_of(languages, queue, language)
                if heap.facts[0].size + 1 >= len(heap.items):
                    return False
                push(heap, float(most), pair_key(pair.left, pair.right), number)
    return True


@helper
def _neediest(languages: Languages) -> int:
    found = EMPTY
    for language in range(len(languages.tokens)):
        needier = found == EMPTY or languages.tokens[language] > languages.tokens[found]
        if needier and not languages.retired[language]:
            found = language
    return found


@helper
def _choose(
    languages: Languages, queue: Queue, text: Text, language: int
) -> tuple[int, int, bool, int]:
    """Its commonest pair or EMPTY, that count, whether another has it too, and the work done."""
    heap, least = _heap_of(languages, queue, language), queue.rules[0].min_count
    first, last = languages.edges[language], languages.edges[language + 1]
    best, best_count, work = EMPTY, 0, 0
    while heap.facts[0].size and heap.items[0].score >= best_count:
        queued, order, number = heap.items[0].score, heap.items[0].order, heap.items[0].pair
        pop(heap)
        pair = text.pairs[number]
        if pair.count < least or draft(heap.entries, pair.left, pair.right) == EMPTY:
            continue
        count, visited = _count_between(text, number, first, last)
        work += visited
        if count == queued and best == EMPTY:
            best, best_count = number, count
        elif count >= least:
            push(heap, float(count), order, number)
            if count == queued:
                return best, best_count, True, work
    return best, best_count, False, work


@helper
def _shorten_steering(languages: Languages, text: Text, number: int) -> None:
    """Take off each language's tokens what merging a pair is about to save it."""
    pair, count, language, free = text.pairs[number], len(languages.tokens), 0, 0
    start = _first_from(text, number, languages.edges[count])
    for at in text.pool[start : int(pair.start) + pair.size]:
        if at >= free and holds(text.cells, at, pair.left, pair.right):
            while at >= languages.edges[count + language + 1]:
                language += 1
            languages.tokens[language] -= languages.steering_weights[at >> text.shift]
            free = following(text.cells, at) + 1  # `aaa` is merged once


@kernel
def _take_turns(
    languages: Languages,
    queue: Queue,
    text: Text,
    steps: Records,
    done: int,
    size: int,
    room: int,
    follows_all: bool,
) -> tuple[int, Outcome]:
    """Unless it `follows_all` pairs, a language without any may still have rarer ones."""
    spelled, work = queue.heap.entries, 0
    facts, used = spelled.facts[0], text.used[0]
    while done < len(steps) and facts.size < size:
        if work > WORK_PER_CALL:
            return done, Outcome.PAUSED
        if lacks_room(spelled, text, room):
            return done, Outcome.NEEDS_ROOM
        language = _neediest(languages)
        if language == EMPTY:
            return done, Outcome.NO_PAIR
        number, count, tied, visited = _choose(languages, queue, text, language)
        if number == EMPTY:
            if not follows_all:
                return done, Outcome.NO_PAIR
            languages.retired[language] = True
            continue
        pair, step, first_new = text.pairs[number], steps[done], used.pairs
        symbol = draft(spelled, pair.left, pair.right)
        step.left, step.right, step.result = pair.left, pair.right, symbol
        step.count, step.score, step.tied, step.language = count, count, tied, language + 1
        _shorten_steering(languages, text, number)
        merge(text, number, symbol, queue.rules[0].min_count)
        step.tokens = used.tokens
        done, work = done + 1, work + visited + pair.size + WORK_PER_MERGE
        if symbol < facts.size:
            return done, Outcome.RESPELLED
        keep_draft(spelled)
        if not _admit(languages, queue, text, first_new):
            return done, Outcome.NEEDS_ROOM
    return done, Outcome.REACHED


class ParityMerger(Merger):
    """The first `global_merges` of its settings are classic ones."""

    def __init__(
        self,
        settings: Settings,
        alphabet: Alphabet,
        layout: CellLayout,
        steering_tokens: Sequence[int],
        scale: int,
        progress: Progress,
        **options: Any,
    ) -> None:
        """The layout has a section for each language's training words, then for its steering words.

        `steering_tokens` is their length, with any tokens that are not in the layout.
        """
        count, blocks = len(steering_tokens), layout.edges >> layout.shift
        self._classic, self._layout = settings.global_merges or 0, layout
        self._languages = Languages(
            layout.edges,
            layout.weights.copy(),
            np.zeros(count, np.int64),
            np.zeros(count, np.bool_),
            np.empty((count, 1024), ITEM),
            np.array([(0, TIE_RULES[settings.ties])] * count, HEAP_FACTS),
        )
        self._outside = np.array(steering_tokens) - self._lengths()[count:]
        layout.weights[blocks[count] :] = 0
        self._queued = False
        super().__init__(settings, alphabet, layout, scale, progress, **options)

    def turn(self, allowed: Flags) -> Turn | None:
        if self.done < self._classic:
            return None
        tokens, edges = self._steering_tokens(), self._layout.edges.tolist()
        for language in np.argsort(-tokens, kind="stable").tolist():
            counts = np.zeros(len(allowed), np.int64)
            _count_all(self.text, edges[language], edges[language + 1], counts)
            counts[~allowed | (counts < self._min_count)] = 0
            if counts.any():
                break
        return Turn(language, tokens.tolist(), counts, range(*edges[language : language + 2]))

    def _lengths(self) -> Ints:
        """The tokens that each section now holds, with its padding."""
        layout, weights = self._layout, self._languages.steering_weights
        heads = (layout.cells >= 0).reshape(len(weights), -1).sum(axis=1)
        lengths: Ints = np.diff(bounds_of(heads * weights)[layout.edges >> layout.shift])
        return lengths

    def _steering_tokens(self) -> Ints:
        tokens: Ints = self._outside + self._lengths()[len(self._outside) :]
        return tokens

    def _smallest_text(self) -> int:
        return int(self._lengths()[: len(self._outside)].min())

    def _fill_queue(self) -> None:
        self._queued = False
        if self.done < self._classic:
            super()._fill_queue()

    def _merge_some(self, steps: Records) -> tuple[int, Outcome]:
        if self.done < self._classic:
            done, outcome = super()._merge_some(steps[: self._classic])
            ended = outcome == Outcome.REACHED and done == self._classic
            return done, Outcome.PAUSED if ended else outcome
        if not self._queued:
            self._fill_heaps()
        follows_all = self._least == self._min_count
        state = (self._languages, self.queue, self.text)
        return _take_turns(*state, steps, self.done, self._size, self._pool_room, follows_all)

    def _fill_heaps(self) -> None:
        self._languages.tokens[:], self._languages.retired[:] = self._steering_tokens(), False
        room = 2 * int(self._languages.facts["size"].max()) + len(self.text.pairs) // 16 + 16
        while not self._queued:
            items = np.empty((len(self._outside), room), ITEM)
            self._languages = self._languages._replace(items=items)
            self._languages.facts["size"] = 0
            self._queued, room = _admit(self._languages, self.queue, self.text, 0), 2 * room
