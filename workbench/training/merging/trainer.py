"""The merge trainer: it owns the arrays, and runs the kernel a few milliseconds at a time."""

import math
from dataclasses import replace
from enum import IntEnum

import numpy as np

from workbench.base.arrays import Floats, Ints, Records, with_room
from workbench.base.kernel import EMPTY, kernel, pair_table
from workbench.base.progress import Progress
from workbench.text.string_kernels import code_points
from workbench.text.strings import Strings
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.settings import MAX_VOCABULARY, Settings
from workbench.training.alphabet import Alphabet, SpelledWords
from workbench.training.merging import cells, entries, heap, queue, scores
from workbench.training.merging.cells import END, Cells, merge
from workbench.training.merging.entries import Entries, draft, keep_draft
from workbench.training.merging.queue import Queue, admit, choose, raise_ceilings, set_floor
from workbench.training.merging.scores import FREQUENCY
from workbench.training.run import STEP

_WORK_PER_CALL = 300_000  # positions visited
_WORK_PER_MERGE = 300
_CELLS_PER_CALL = 1 << 18


class Outcome(IntEnum):
    PAUSED = 0
    REACHED = 1
    NO_PAIR = 2
    LOW_GAIN = 3
    RESPELLED = 4
    NEEDS_ROOM = 5


@kernel
def _merge_some(
    waiting: Queue, text: Cells, steps: Records, done: int, size: int, min_gain: float
) -> tuple[int, Outcome]:
    spelled, rules, work = waiting.heap.entries, waiting.rules[0], 0
    facts, used = spelled.facts[0], text.used[0]
    while done < len(steps) and facts.size < size:
        most_pairs = used.pairs + 2 * facts.size + 2
        most_items = waiting.heap.facts[0].size + 2 * facts.size + 2
        if work > _WORK_PER_CALL:
            return done, Outcome.PAUSED
        if (
            most_pairs > len(text.pairs)
            or most_items + (rules.score != FREQUENCY) * 2 * most_pairs >= len(waiting.heap.items)
            or spelled.bounds[facts.size] + 2 * facts.longest > len(spelled.codes)
        ):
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
        done, work = done + 1, work + pair.size + _WORK_PER_MERGE
        if symbol < facts.size:
            return done, Outcome.RESPELLED
        keep_draft(spelled)
        set_floor(waiting, text, symbol)
        raise_ceilings(waiting, text, pair.left)
        raise_ceilings(waiting, text, pair.right)
        admit(waiting, text, first_new)
    return done, Outcome.REACHED


class MergeTrainer:
    """Counts and scores are in the units of the words' counts."""

    def __init__(
        self,
        settings: Settings,
        alphabet: Alphabet,
        words: SpelledWords,
        scale: int,
        progress: Progress,
        lengths: Ints | None = None,
    ) -> None:
        """To continue a vocabulary, give it as the alphabet, with the `lengths` of its entries."""
        self._alphabet = alphabet.vocabulary
        self._tokens = list(alphabet.vocabulary.tokens)
        self._size = settings.size or MAX_VOCABULARY
        self._min_gain = float(scale) * (
            -math.inf if settings.min_gain is None else settings.min_gain
        )
        self._min_count = min(settings.min_count * scale, 1 << 62)
        wanted = self._size if settings.merges is None else settings.merges
        # A merge that respells an entry adds none, so there can be more merges than entries.
        self._steps = np.zeros(wanted if settings.size is None else len(words.symbols), STEP)
        self.done = 0
        symbols = len(self._tokens) + min(wanted, len(words.symbols)) + 2
        self.text = _lay_out(words, symbols)
        self.start_tokens = int(self.text.used["tokens"][0])
        longest = min(settings.max_length or 1 << 62, 1 << 62)
        rules = (scores.SCORES[settings.score], self._min_count, longest)
        self.queue = Queue(
            heap.Heap(
                np.empty(0, heap.ITEM),
                np.array([(0, heap.TIE_RULES[settings.ties])], heap.HEAP_FACTS),
                _spell(alphabet, symbols, lengths),
            ),
            np.array([rules], queue.RULES),
            floors=np.zeros(symbols, np.int64),
            queued=np.empty(0),
            heat=np.empty(0, np.uint8),
            first_with=np.empty((symbols, 4), np.int32),
            next_with=np.empty((0, 4), np.int32),
        )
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

    def advance(self, until: int | None = None) -> Outcome:
        """Merge for a few milliseconds, but not past `until` merges. `PAUSED` means: call again."""
        before, steps = self.done, self._steps[:until]
        self.done, outcome = _merge_some(
            self.queue, self.text, steps, before, self._size, self._min_gain
        )
        tokens, skip = self._tokens, len(self._alphabet.continuation)
        for left, right, result in steps[before : self.done][["left", "right", "result"]].tolist():
            if result == len(tokens):
                tokens.append(tokens[left] + tokens[right][skip:])
        if outcome == Outcome.RESPELLED:
            # The old entry's pairs and the new ones must become one. It is rare, so start over.
            cells.forget_pairs(self.text)
            self._index(Progress())
        elif outcome == Outcome.NEEDS_ROOM:
            self._make_room()
        else:
            self._make_room_to_draft()
            return outcome
        return Outcome.PAUSED

    def _index(self, progress: Progress) -> None:
        """Find, count and queue all pairs."""
        text, at, last = self.text, 1, len(self.text.cells) - 1
        text.neighbours[:] = EMPTY
        text.pairs[0] = (0, END, 0, 0, 0)  # the cell before the first word holds this one
        text.used["pairs"], text.used["pool"] = 1, 0
        table = pair_table(0)
        while at < last:
            stop, known = min(at + _CELLS_PER_CALL, last), int(text.used["pairs"][0])
            text = text._replace(pairs=with_room(text.pairs, known + stop - at))
            if (known + stop - at) * 4 > len(table) * 3:
                table, known = pair_table(known + stop - at), 1
            at = cells.find_pairs(text, table, known, at, stop)
            progress.update("Counting pairs", at / last)
        cells.fill_pool(text, self._min_count)
        most = int(text.pairs["size"][: text.used["pairs"][0]].max())
        self.text = text._replace(log=np.empty((2 * max(most, 0), 2), np.int32))
        self._make_room()

    def _make_room(self) -> None:
        """Grow what is full, and queue the pairs afresh, which also clears out stale items."""
        self._make_room_to_draft()
        text, waiting = self.text, self.queue
        pairs = with_room(text.pairs, 2 * (int(text.used["pairs"][0]) + 2 * self.size + 2))
        tracked = len(pairs) if waiting.rules["score"][0] != FREQUENCY else 0
        items = np.empty(len(pairs) + 3 * tracked + 2, heap.ITEM)
        self.text = text._replace(pairs=pairs)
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


def _lay_out(words: SpelledWords, symbols: int) -> Cells:
    weights = np.unique(words.counts)
    text = Cells(
        cells=np.zeros((len(words.symbols) + 2, 2), np.int32),
        weights=weights,
        pairs=np.zeros(1, cells.PAIR),
        # Each merged occurrence removes a token and adds two positions. Unused pages cost nothing.
        pool=np.empty(3 * len(words.symbols), np.int32),
        totals=np.zeros(symbols, np.int64),
        neighbours=np.empty((symbols, 2), np.int32),
        log=np.empty((0, 2), np.int32),
        used=np.zeros(1, cells.USED),
    )
    cells.lay_out(text, words.symbols, words.bounds, np.searchsorted(weights, words.counts))
    return text


def _spell(alphabet: Alphabet, symbols: int, given: Ints | None) -> Entries:
    vocabulary = alphabet.vocabulary
    codes, bounds = code_points(Strings.of(vocabulary.tokens))
    lengths = np.ones(symbols, np.int64)
    if given is not None:
        lengths[: len(given)] = given
    if vocabulary.separate_suffix:
        lengths[vocabulary.ids[vocabulary.suffix]] = 0
    facts = (0, 0, alphabet.reserved, len(vocabulary.continuation), vocabulary.byte_fallback)
    spelled = Entries(
        codes,
        with_room(bounds, symbols + 1),
        lengths,
        pair_table(symbols),
        np.array([facts], entries.FACTS),
    )
    entries.keep_alphabet(spelled, len(vocabulary))
    return spelled
