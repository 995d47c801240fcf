"""What a vocabulary does at each size, and which size that suggests."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.scorecard import MANY_UNKNOWN
from workbench.analysis.audit.train_overlap import TrainOverlap
from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.unicode.display import in_quotes
from workbench.core.wording import counted, percent
from workbench.corpus.text_measure import TextMeasure
from workbench.training.steering import worst_over_best

RARE = 5  # uses in the training text
LEAST_SAVING = 0.05  # of the tokens, for each doubling
MOST_RARE = 0.2  # of the learned entries
SMALL_TEXT = 2000  # words, or characters
_TOO_CLOSE = 1.05
_MOST_NAMED = 3


def ladder(low: int, high: int, rungs: int) -> list[int]:
    """Round sizes between two others: `rungs` for each doubling, so each has its double."""
    bases = (2**k if k < 7 else 125 * 2 ** (k - 7) for k in range(2, 21))
    sizes = (base + base * rung // rungs for base in bases for rung in range(rungs))
    return [size for size in sizes if low * _TOO_CLOSE <= size <= high / _TOO_CLOSE]


@dataclass(frozen=True)
class Sample:
    """The text of one corpus that the curves are measured on."""

    corpus: str
    held_out: bool  # only the held-out lines
    train_overlap: TrainOverlap
    measure: TextMeasure


@dataclass(frozen=True, eq=False)
class Point:
    """One size. Tuples have a value for each sample."""

    uses: tuple[Ints, ...]  # of each entry
    trained: Ints  # each entry's uses in the training text
    seldom: Flags  # which of those are too few
    learned: Ints  # the entries beyond the alphabet
    unknown_id: int
    boundary_f1: float | None
    parallel_tokens: tuple[int, ...] = ()  # of each language, for the same lines

    @property
    def worst_over_best(self) -> float | None:
        return worst_over_best(self.parallel_tokens) if self.parallel_tokens else None

    @property
    def size(self) -> int:
        return len(self.trained)

    @cached_property
    def tokens(self) -> tuple[int, ...]:
        return tuple(int(each.sum()) for each in self.uses)

    @property
    def unknown(self) -> tuple[int, ...]:
        return tuple(
            int(each[self.unknown_id]) if self.unknown_id >= 0 else 0 for each in self.uses
        )

    @cached_property
    def rare(self) -> float | None:
        """The share of the learned entries."""
        return _share(self.seldom[self.learned])

    @cached_property
    def rare_used(self) -> tuple[float | None, ...]:
        """The share of the learned entries that a sample uses."""
        return tuple(_share(self.seldom[self.learned[u[self.learned] > 0]]) for u in self.uses)


def _share(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None


class Suggestion(NamedTuple):
    size: int
    rule: str  # `flat`, `rare`, `largest` or `only`
    reason: str


@dataclass(frozen=True)
class Curves:
    samples: tuple[Sample, ...]
    points: tuple[Point, ...]  # the smallest first
    rare: int
    knows_training: bool  # or else entries were counted in the samples
    baseline_f1: float | None  # of a cut between all characters
    languages: tuple[str, ...] = ()  # if they have parallel lines

    def rates(self, sample: int) -> Floats:
        """Tokens for each word, or for each character."""
        tokens = np.array([point.tokens[sample] for point in self.points], np.float64)
        return tokens / self.samples[sample].measure.units

    @cached_property
    def suggestion(self) -> Suggestion:
        """Go up through the sizes until more entries gain little, or too many of them are rare."""
        points, last = self.points, len(self.points) - 1
        if not last:
            return Suggestion(points[0].size, "only", "There is no other size to compare it with.")
        flat = max((at + 1 for at in range(last) if self._saving(at) >= LEAST_SAVING), default=0)
        fed = max((at for at in range(flat + 1) if (points[at].rare or 0) <= MOST_RARE), default=0)
        if fed < flat and self.knows_training:
            beyond = points[fed + 1]
            reason = (
                f"More entries would save tokens, but at {beyond.size:,} the training text uses "
                f"{percent(beyond.rare or 0)} of the learned ones fewer than "
                f"{counted(self.rare, 'time')}."
            )
            return Suggestion(points[fed].size, "rare", reason)
        if flat == last:
            start = max(at for at in range(last) if not at or self._double(at) < last + 1)
            reason = (
                f"It is the largest measured, and going there from {points[start].size:,} still "
                f"saves {self._gain(start, last)}, so try a larger one too."
            )
            return Suggestion(points[last].size, "largest", reason)
        end = min(self._double(flat), last)
        reason = f"Going on to {points[end].size:,} would save only {self._gain(flat, end)}."
        return Suggestion(points[flat].size, "flat", reason)

    @property
    def morphology(self) -> str:
        if self.baseline_f1 is None:
            return ""
        best = max(self.points, key=lambda point: point.boundary_f1 or 0)
        return (
            f"Boundary F1 is highest at {best.size:,}: {best.boundary_f1:.3f}, against "
            f"{self.baseline_f1:.3f} for cutting everywhere."
        )

    @property
    def fairness(self) -> str:
        if not self.languages:
            return ""
        point = next(point for point in self.points if point.size == self.suggestion.size)
        worst = self.languages[int(np.argmax(point.parallel_tokens))]
        return (
            f"At {point.size:,}, {worst} pays most: {point.worst_over_best:.2f} times the cheapest "
            "language."
        )

    @property
    def warnings(self) -> list[str]:
        found, samples = [], self.samples
        if small := [s for s in samples if s.measure.units < SMALL_TEXT]:
            small.sort(key=lambda s: s.measure.units)
            listed = [
                f"{in_quotes(s.corpus)} has {counted(s.measure.units, s.measure.unit)}"
                for s in small
            ]
            if len(listed) > _MOST_NAMED:
                listed[1:] = [f"and {len(listed) - 1} more corpora have under {SMALL_TEXT:,}"]
            kind = "held-out text" if any(s.held_out for s in small) else "text"
            found.append(f"The {kind} is too small for steady curves: {', '.join(listed)}.")
        unread = [
            in_quotes(sample.corpus)
            for k, sample in enumerate(samples)
            if any(point.unknown[k] >= MANY_UNKNOWN * point.tokens[k] for point in self.points)
        ]
        if unread:
            found.append(f"Unknown tokens make the curve of {', '.join(unread)} look better.")
        return found

    def _double(self, at: int) -> int:
        """The first size that is at least twice as large; past the end if there is none."""
        return sum(point.size < 2 * self.points[at].size for point in self.points)

    def _kept(self, start: int, end: int) -> Floats:
        before, after = (np.array(self.points[at].tokens, np.float64) for at in (start, end))
        return after / np.maximum(before, 1)

    def _saving(self, at: int) -> float:
        """For each doubling, on the corpus that gains most."""
        end = min(self._double(at), len(self.points) - 1)
        doublings = math.log2(self.points[end].size / self.points[at].size)
        return float(1 - min(1, self._kept(at, end).min()) ** (1 / doublings))

    def _gain(self, start: int, end: int) -> str:
        kept = self._kept(start, end)
        where = f" of {in_quotes(self.samples[int(kept.argmin())].corpus)}, which gains most"
        return f"{percent(max(0, 1 - kept.min()))} of the tokens{where if len(kept) > 1 else ''}"
