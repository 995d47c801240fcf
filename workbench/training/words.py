"""The distinct words that a run learns from, with their counts."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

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


class CorpusTotals(NamedTuple):
    weight: float
    words: int  # these two before that weight
    added_tokens: int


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
    corpus_totals: Sequence[CorpusTotals] = ()
    unbalanced: "TrainingWords | None" = None  # before a balance changed the weights

    def of_corpora(self, places: Sequence[int]) -> "TrainingWords":
        """Only the words of some corpora, with their counts there."""
        counts = np.zeros_like(self.counts)
        for place in places:
            rows, own = self.by_corpus[place]
            counts[rows] += own * round(self.corpus_totals[place].weight * self.scale)
        rows = np.flatnonzero(counts)
        cuts = None if self.cuts is None else self.cuts.take(rows)
        return replace(self, unspelled=self.unspelled.take(rows), counts=counts[rows], cuts=cuts)

    def size_of(self, place: int) -> float:
        """Of one corpus, in bytes and before any weight."""
        rows, own = self.by_corpus[place]
        return float(own.astype(np.float64) @ self.unspelled.lengths[rows])

    def reweighted(self, weights: Sequence[float]) -> "TrainingWords":
        """With another weight for each corpus."""
        exact, scale = _in_common_units(weights)
        _check_total(sum(self.size_of(place) * units for place, units in enumerate(exact)))
        counts = np.zeros_like(self.counts)
        for (rows, own), units in zip(self.by_corpus, exact, strict=True):
            counts[rows] += own * units
        totals = list(zip(self.corpus_totals, exact, strict=True))
        return replace(
            self,
            counts=counts,
            scale=scale,
            running_words=round(sum(each.words * units for each, units in totals) / scale),
            added_tokens=sum(each.added_tokens * units for each, units in totals),
            weighted=True,
            unbalanced=self,
            corpus_totals=[each._replace(weight=units / scale) for each, units in totals],
        )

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
    weights, scale = _in_common_units([source.weight for source in sources])
    counter = WordCounter(pipeline)
    counts, before = np.zeros((2, 0), np.int64)
    total, done, mass = sum(len(source.texts) for source in sources), 0, 0.0
    running, by_corpus, totals = 0.0, [], []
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
        length = source.words if word_counts == "raw" else int(own.sum())
        totals.append(CorpusTotals(weight / scale, length, int(own[counter.added].sum())))
        running += source.weight * length
        mass += float(own.astype(np.float64) @ counter.words.lengths) * weight
        _check_total(mass)
        counts = with_room(counts, size)[:size] + own * weight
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
        corpus_totals=totals,
    )


def _in_common_units(weights: Sequence[float]) -> tuple[list[int], int]:
    """As whole numbers, and what they were multiplied by."""
    exact = [Fraction(round(weight * WEIGHT_PRECISION), WEIGHT_PRECISION) for weight in weights]
    scale = math.lcm(*(weight.denominator for weight in exact))
    return [int(weight * scale) for weight in exact], scale


def _check_total(mass: float) -> None:
    if mass > _MAX_TOTAL:
        raise WorkbenchError("The weighted counts are too large. Use smaller corpus weights.")


def _renumbered(
    by_corpus: list[tuple[Ints, Ints]], kept: Ints, size: int
) -> list[tuple[Ints, Ints]]:
    if not by_corpus:
        return []
    numbers = np.full(size, -1)
    numbers[kept] = np.arange(len(kept))
    return [(numbers[rows][numbers[rows] >= 0], own[numbers[rows] >= 0]) for rows, own in by_corpus]


def memory_budget() -> int:
    """Bytes for training or an audit: `WORKBENCH_MEMORY_MB`, or half of the machine's memory."""
    if (chosen := os.environ.get("WORKBENCH_MEMORY_MB", "")).isdecimal():
        return int(chosen) * 1_000_000
    import psutil

    return int(psutil.virtual_memory().total) // 2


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
