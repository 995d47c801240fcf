"""The distinct words that a run learns from, with their counts."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from workbench.core.arrays import Flags, Ints, with_room
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.core.wording import counted, file_size
from workbench.tokenizer.batch.words import WordCounter, respell
from workbench.tokenizer.pipeline import Pipeline
from workbench.training.guide import GoldCuts

R = TypeVar("R")
WEIGHT_PRECISION = 1000
_MAX_TOTAL = 1 << 53  # scores are floats, which hold counts exactly up to here
_MAX_SYMBOLS = 1 << 30  # positions are 32-bit
_BYTES_PER_SYMBOL = 48  # what the hungrier trainer, Unigram, needs


@dataclass(frozen=True, eq=False)
class TrainingText:
    """One corpus's training text."""

    texts: Texts
    words: int  # between white space
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class TrainingWords:
    """`counts` are in units of 1/`scale`, so that fractional corpus weights stay exact."""

    unspelled: Strings
    respellings: tuple[Callable[[Strings], Strings], ...]
    counts: Ints
    scale: int
    running_words: int
    added_tokens: int  # uses of special tokens, in the same units
    notes: tuple[str, ...]
    # Every word before respelling, with its plain count: what entries are counted on.
    plain: Strings
    plain_added: Flags
    plain_counts: Ints
    weighted: bool  # whether `counts` differ from the plain ones
    cuts: Rows | None = None  # in a guided run: where in each word nothing may be joined
    # With several corpora: the words that each holds, and how often, before any weight.
    by_corpus: Sequence[tuple[Ints, Ints]] = ()

    @cached_property
    def strings(self) -> Strings:
        """As the model sees them. `in_parts` spares the memory for this."""
        return self._respelled(slice(None))

    def in_parts(self, work: Callable[[Strings, Ints], R]) -> Iterator[R]:
        """`work` on some of `strings` and their counts at a time, on every core."""
        parts = self.unspelled.batches()
        return ordered_map(lambda rows: work(self._respelled(rows), self.counts[rows]), parts)

    def _respelled(self, rows: slice) -> Strings:
        strings = self.unspelled.take(rows)
        for respelling in self.respellings:
            strings = respelling(strings)
        return strings


def count_words(
    pipeline: Pipeline,
    sources: Sequence[TrainingText],
    word_counts: str,
    progress: Progress,
    gold: GoldCuts | None = None,
) -> TrainingWords:
    weights = [Fraction(round(s.weight * WEIGHT_PRECISION), WEIGHT_PRECISION) for s in sources]
    scale = math.lcm(*(weight.denominator for weight in weights))
    counter = WordCounter(pipeline)
    counts, before = np.zeros((2, 0), np.int64)
    total, done, mass = sum(len(source.texts) for source in sources), 0, 0.0
    running, by_corpus = 0.0, []
    for source, weight in zip(sources, weights, strict=True):
        for rows, _, _ in counter.add(source.texts):
            progress.update("Splitting words", (done + rows.stop) / total)
        done += len(source.texts)
        size = len(counter.counts)
        own, before = counter.counts - with_room(before, size)[:size], counter.counts.copy()
        if word_counts != "raw":
            own = (
                np.minimum(own, 1)
                if word_counts == "type"
                else np.rint(np.log2(own + 1)).astype(np.int64)
            )
        if len(sources) > 1:
            by_corpus.append((np.flatnonzero(own), own[own != 0]))
        running += source.weight * (source.words if word_counts == "raw" else int(own.sum()))
        mass += float(own.astype(np.float64) @ counter.words.lengths) * float(weight * scale)
        if mass > _MAX_TOTAL:
            raise WorkbenchError("The weighted counts are too large. Use smaller corpus weights.")
        counts = with_room(counts, size)[:size] + own * int(weight * scale)
    usable = np.flatnonzero((counts > 0) & ~counter.added)
    kept, notes = _within_budget(counter.words.lengths[usable], counts[usable])
    words = counter.words.take(usable[kept])
    return TrainingWords(
        unspelled=words,
        respellings=(partial(respell, pipeline),),
        counts=counts[usable[kept]],
        scale=scale,
        running_words=round(running),
        added_tokens=int(counts[counter.added].sum()),
        notes=notes,
        plain=counter.words,
        plain_added=counter.added,
        plain_counts=counter.counts,
        weighted=bool(notes) or not np.array_equal(counts, counter.counts),
        cuts=gold.find(words, progress) if gold else None,
        by_corpus=_renumbered(by_corpus, usable[kept], len(counts)),
    )


def _renumbered(
    by_corpus: list[tuple[Ints, Ints]], kept: Ints, size: int
) -> list[tuple[Ints, Ints]]:
    if not by_corpus:
        return []
    numbers = np.full(size, -1)
    numbers[kept] = np.arange(len(kept))
    return [(numbers[rows][numbers[rows] >= 0], own[numbers[rows] >= 0]) for rows, own in by_corpus]


def memory_budget() -> int:
    """Bytes that training may use: `WORKBENCH_MEMORY_MB`, or half of the machine's memory."""
    if (chosen := os.environ.get("WORKBENCH_MEMORY_MB", "")).isdecimal():
        return int(chosen) * 1_000_000
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    except (AttributeError, ValueError, OSError):  # Windows has no `sysconf`
        return 4_000_000_000


def _within_budget(lengths: Ints, counts: Ints) -> tuple[Ints | slice, tuple[str, ...]]:
    budget = memory_budget()
    room = min(budget // _BYTES_PER_SYMBOL, _MAX_SYMBOLS)
    if lengths.sum() + len(lengths) <= room:
        return slice(None), ()
    commonest = np.argsort(-counts, kind="stable")
    fitting = int(np.searchsorted(np.cumsum(lengths[commonest] + 1), room, "right"))
    left_out = counted(len(counts) - fitting, "rare word")
    note = f"{left_out} did not fit the memory budget of {file_size(budget)} and took no part."
    return np.sort(commonest[:fitting]), (note,)
