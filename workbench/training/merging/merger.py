"""The merge trainer: it owns the arrays, and runs the kernel a few milliseconds at a time."""

import math
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints, Records, bounds_of, with_room
from workbench.core.kernel import EMPTY, helper, kernel, pair_table
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import BYTE_SYMBOLS, SPACE_MARK, symbols_to_bytes
from workbench.training.alphabet import Alphabet
from workbench.training.history import STEP
from workbench.training.merging import entries, heap, pairs, queue, scores
from workbench.training.merging.entries import Entries, draft, keep_draft
from workbench.training.merging.layout import CellLayout
from workbench.training.merging.pairs import Text, merge
from workbench.training.merging.queue import Queue, admit, choose, raise_ceilings, set_floor
from workbench.training.merging.scores import FREQUENCY
from workbench.training.settings import Settings

WORK_PER_CALL = 300_000  # positions visited
WORK_PER_MERGE = 300
_CELLS_PER_CALL = 1 << 20
# In real text the k-th merge has a count of 1/20 to 1/60 of the starting tokens over k.
_MARGIN = 128
_RETREAT = 8


class Outcome(IntEnum):
    PAUSED = 0
    REACHED = 1
    NO_PAIR = 2
    LOW_GAIN = 3
    RESPELLED = 4
    NEEDS_ROOM = 5


class Turn(NamedTuple):
    language: int
    tokens: list[int]  # that each language takes for the steering lines
    counts: Ints  # of each pair, in that language
    cells: range  # its words


@helper
def lacks_room(spelled: Entries, text: Text, pool_room: int) -> bool:
    """For what one more merge might make."""
    facts, used = spelled.facts[0], text.used[0]
    return bool(
        used.pairs + 2 * facts.size + 2 > len(text.pairs)
        or used.pool > pool_room
        or spelled.bounds[facts.size] + 2 * facts.longest > len(spelled.codes)
    )


@kernel
def _merge_some(
    waiting: Queue, text: Text, steps: Records, done: int, size: int, min_gain: float, room: int
) -> tuple[int, Outcome]:
    spelled, rules, work = waiting.heap.entries, waiting.rules[0], 0
    facts, used = spelled.facts[0], text.used[0]
    while done < len(steps) and facts.size < size:
        most_pairs = used.pairs + 2 * facts.size + 2
        most_items = waiting.heap.facts[0].size + 2 * facts.size + 2
        if work > WORK_PER_CALL:
            return done, Outcome.PAUSED
        if rules.score != FREQUENCY:
            most_items += 2 * most_pairs
        if lacks_room(spelled, text, room) or most_items >= len(waiting.heap.items):
            return done, Outcome.NEEDS_ROOM
        number, score, tied = choose(waiting, text)
        if number == EMPTY:
            return done, Outcome.NO_PAIR
        if score < min_gain:
            return done, Outcome.LOW_GAIN
        pair, step, first_new = text.pairs[number], steps[done], used.pairs
        symbol = draft(spelled, pair.left, pair.right)
        step.left, step.right, step.result = pair.left, pair.right, symbol
        step.count, step.score, step.tied = pair.count, score, tied
        merge(text, number, symbol, rules.min_count)
        step.tokens = used.tokens
        done, work = done + 1, work + pair.size + WORK_PER_MERGE
        if symbol < facts.size:
            return done, Outcome.RESPELLED
        keep_draft(spelled)
        set_floor(waiting, text, symbol)
        raise_ceilings(waiting, text, pair.left)
        raise_ceilings(waiting, text, pair.right)
        admit(waiting, text, first_new)
    return done, Outcome.REACHED


class Merger:
    """Counts and scores are in the units of the words' counts.

    By frequency, it follows only the pairs that are common enough to win before the run ends. That
    is a guess, which costs time but never changes a result: if those run out, it counts again.
    """

    def __init__(
        self,
        settings: Settings,
        alphabet: Alphabet,
        layout: CellLayout,
        scale: int,
        progress: Progress,
        lengths: Ints | None = None,
        every_pair: bool = False,
        most_words: int = 0,
    ) -> None:
        """To continue a vocabulary, give it as the alphabet, with the `lengths` of its entries.

        The layout is used up. Under the tie rule `first-seen` it must be in order.
        """
        self._alphabet = alphabet.vocabulary
        self._tokens = list(alphabet.vocabulary.tokens)
        self._size = settings.size or MAX_VOCABULARY
        self._min_gain = float(scale) * (
            -math.inf if settings.min_gain is None else settings.min_gain
        )
        self._min_count = min(settings.min_count * scale, 1 << 62)
        wanted = self._size if settings.merges is None else settings.merges
        # A merge that respells an entry adds none, so there can be more merges than entries.
        self._steps = np.zeros(wanted if settings.size is None else len(layout.cells), STEP)
        self.done = 0
        symbols = len(self._tokens) + min(wanted, len(layout.cells)) + 2
        self.text = _text_of(layout, symbols)
        self.start_tokens = int(self.text.used["tokens"][0])
        longest = min(settings.max_length or 1 << 62, 1 << 62)
        least = self._min_count
        if settings.score == "frequency" and not every_pair:
            to_learn = wanted if settings.size is None else wanted - self.size
            least = max(least, self._smallest_text() // (_MARGIN * max(to_learn, 1)))
        rules = (scores.SCORES[settings.score], least, longest)
        self.queue = Queue(
            heap.Heap(
                np.empty(0, heap.ITEM),
                np.array([(0, heap.TIE_RULES[settings.ties])], heap.HEAP_FACTS),
                _spell(settings, alphabet, symbols, lengths, most_words),
            ),
            np.array([rules], queue.RULES),
            floors=np.zeros(symbols, np.int64),
            queued=np.empty(0),
            heat=np.empty(0, np.uint8),
            first_with=np.empty((symbols, 4), np.int32),
            next_with=np.empty((0, 4), np.int32),
        )
        self._pool_room = 0
        self._index(progress)

    @property
    def steps(self) -> Records:
        return self._steps[: self.done]

    @property
    def size(self) -> int:
        return len(self._tokens)

    @property
    def vocabulary(self) -> Vocabulary:
        return replace(self._alphabet, tokens=list(self._tokens))

    @property
    def totals(self) -> Ints:
        """How often each entry now occurs in the words."""
        return self.text.totals[: self.size].copy()

    @property
    def _least(self) -> int:
        """The count below which pairs are not followed."""
        return int(self.queue.rules["min_count"][0])

    def advance(self, until: int | None = None) -> Outcome:
        """Merge for a few milliseconds, but not past `until` merges. `PAUSED` means: call again."""
        before, steps = self.done, self._steps[:until]
        self.done, outcome = self._merge_some(steps)
        tokens, skip = self._tokens, len(self._alphabet.continuation)
        made = (steps[part][before : self.done].tolist() for part in ("left", "right", "result"))
        for left, right, result in zip(*made, strict=True):
            if result == len(tokens):
                tokens.append(tokens[left] + tokens[right][skip:])
        if outcome == Outcome.RESPELLED:
            # The old entry's pairs and the new ones must become one. It is rare, so start over.
            self._index(Progress())
        elif outcome == Outcome.NO_PAIR and self._least > self._min_count:
            self.queue.rules["min_count"] = max(self._min_count, self._least // _RETREAT)
            self._index(Progress())
        elif outcome == Outcome.NEEDS_ROOM:
            self._make_room()
        else:
            self._make_room_to_draft()
            return outcome
        return Outcome.PAUSED

    def turn(self, allowed: Flags) -> Turn | None:
        """Whose pairs the next merge is chosen from, if not everyone's. `allowed` is by pair."""
        return None

    def _smallest_text(self) -> int:
        """The length of the shortest text that pairs are counted in."""
        return self.start_tokens

    def _merge_some(self, steps: Records) -> tuple[int, Outcome]:
        return _merge_some(
            self.queue, self.text, steps, self.done, self._size, self._min_gain, self._pool_room
        )

    def _index(self, progress: Progress) -> None:
        """Find, count and queue the pairs."""
        at, last, used = 0, len(self.text.cells) - 1, self.text.used
        self._keep_pairs(self.text.pairs[:0])
        while at < last:
            if used["pairs"][0] == len(self.text.pairs):
                self._keep_pairs(self.text.pairs)
            at = pairs.count_pairs(self.text, at, min(at + _CELLS_PER_CALL, last))
            progress.update("Counting pairs", at / last / 2)
        common = self._common_pairs()
        bounds, most = bounds_of(common["size"]), int(common["size"].max(initial=0))
        common["start"], common["size"], used["pool"], at = bounds[:-1], 0, bounds[-1], 0
        self._keep_pairs(common)
        while at < last:
            at = pairs.fill_pool(self.text, at, min(at + _CELLS_PER_CALL, last))
            progress.update("Counting pairs", (1 + at / last) / 2)
        self.text = self.text._replace(log=np.empty((2 * most, 2), np.int32))
        self._queue_pairs()

    def _common_pairs(self) -> Records:
        recorded = self.text.pairs[: self.text.used["pairs"][0]]
        return recorded.compress(recorded["count"] >= self._least)

    def _keep_pairs(self, kept: Records) -> None:
        """Only these pairs, with room for more."""
        room = 2 * (len(kept) + 2 * self.size + 2)
        self.text = self.text._replace(pairs=with_room(kept, room), table=pair_table(room))
        self.text.used["pairs"] = len(kept)
        pairs.tabulate(self.text)

    def _make_room(self) -> None:
        """Forget the pairs that were merged or have become rare, with their positions."""
        common = self._common_pairs()
        self.text.used["pool"] = pairs.close_gaps(self.text.pool, common)
        self._keep_pairs(common)
        self._queue_pairs()

    def _queue_pairs(self) -> None:
        self._make_room_to_draft()
        text = self.text
        self._pool_room = int(text.used["pool"][0]) + len(text.cells) // 6 + _CELLS_PER_CALL
        self._fill_queue()

    def _fill_queue(self) -> None:
        text, waiting = self.text, self.queue
        tracked = len(text.pairs) if waiting.rules["score"][0] != FREQUENCY else 0
        items = np.empty(len(text.pairs) + 3 * tracked + 2, heap.ITEM)
        self.queue = waiting._replace(
            heap=waiting.heap._replace(items=items),
            queued=np.empty(tracked),
            heat=np.empty(tracked, np.uint8),
            next_with=np.empty((tracked, 4), np.int32),
        )
        queue.fill_queue(self.queue, self.text)

    def _make_room_to_draft(self) -> None:
        """Between calls any pair can be spelled after the last entry, as stepping does."""
        spelled = self.queue.heap.entries
        room = 2 * (spelled.bounds[self.size] + 2 * spelled.facts["longest"][0])
        spelled = spelled._replace(codes=with_room(spelled.codes, room))
        self.queue = self.queue._replace(heap=self.queue.heap._replace(entries=spelled))


def plain_scores(values: Floats, score: str, scale: int) -> Floats:
    """Scores as they would be if the words' counts were not scaled."""
    return values * scale if score == "ratio" else values / scale


def _text_of(layout: CellLayout, symbols: int) -> Text:
    return Text(
        layout.cells,
        layout.weights,
        layout.shift,
        totals=with_room(layout.totals, symbols),
        pairs=np.zeros(0, pairs.PAIR),
        table=pair_table(0),
        # Each merged occurrence removes a token and adds two positions. Unused pages cost nothing.
        pool=np.empty(3 * len(layout.cells), np.int32),
        neighbours=np.zeros(2 * symbols, pairs.NEIGHBOUR),
        met=np.empty(2 * symbols + 1, np.int32),
        log=np.empty((0, 2), np.int32),
        used=np.array([(0, 0, layout.totals.sum())], pairs.USED),
    )


def _spell(
    settings: Settings, alphabet: Alphabet, symbols: int, given: Ints | None, most_words: int
) -> Entries:
    vocabulary = alphabet.vocabulary
    codes, bounds = code_points(Strings.of(vocabulary.tokens))
    lengths = np.ones(symbols, np.int64)
    if given is not None:
        lengths[: len(given)] = given
    if vocabulary.separate_suffix:
        lengths[vocabulary.ids[vocabulary.suffix]] = 0
    lacking = np.full(symbols, entries.WHOLE, np.int64)
    if settings.whole_characters:
        lacking[: len(vocabulary)] = [_lacking(vocabulary, token) for token in vocabulary.tokens]
    space = " " if settings.boundary == "none" else SPACE_MARK
    if settings.base == "bytes":
        space = BYTE_SYMBOLS[ord(" ")]
    marks = (len(vocabulary.continuation), ord(space))
    facts = (0, 0, alphabet.reserved, *marks, most_words, vocabulary.byte_fallback)
    spelled = Entries(
        codes,
        with_room(bounds, symbols + 1),
        lengths,
        lacking,
        pair_table(symbols),
        np.array([facts], entries.FACTS),
    )
    entries.keep_alphabet(spelled, len(vocabulary))
    return spelled


def _lacking(vocabulary: Vocabulary, token: str) -> int:
    body = token.removeprefix(vocabulary.continuation).removesuffix(vocabulary.suffix)
    return entries.bytes_lacking(symbols_to_bytes(body))
