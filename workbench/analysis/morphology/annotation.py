"""The answers around annotating: the words to analyse next, and the learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.analysis.morphology.scores import out_of_100
from workbench.analysis.morphology.tables import parted
from workbench.core.packed.strings import Strings
from workbench.core.result import Result
from workbench.core.table import Numbers, Shares, Table, Words
from workbench.training.guiding.curve import LEAST_FOR_CURVE, CurvePoint
from workbench.training.guiding.suggesting import Suggestion

_SMALL_GAIN = 0.01


@dataclass(frozen=True, eq=False)
class Suggestions(Result):
    words: Sequence[Suggestion]

    def sentences(self) -> list[str]:
        if not self.words:
            return ["Every common word of the corpus has been analysed."]
        guesser = (
            "They are cut as the analyses so far suggest."
            if any(each.confidence for each in self.words)
            else "Until there are more analyses, the guesses are Morfessor's."
        )
        return [f"These words would teach the most. {guesser}"]

    def tables(self) -> list[Table]:
        words = self.words
        guesses = Strings.of("|".join(each.morphemes) for each in words)
        counts = np.array([each.count for each in words], np.int64)
        sure = np.array([each.confidence or np.nan for each in words], np.float64)
        columns = [
            Words(
                "Guess", "The word, cut.", guesses, shown=lambda row: parted(words[row].morphemes)
            ),
            Numbers("Count", "Its occurrences in the corpus.", counts),
            Shares("Confidence", "The estimated chance that the whole cut is right.", sure),
        ]
        return [Table(len(words), columns)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            {
                "word": each.word,
                "morphemes": each.morphemes,
                "confidence": each.confidence,
                "count": each.count,
            }
            for each in self.words
        ]


@dataclass(frozen=True, eq=False)
class LearningCurve(Result):
    points: Sequence[CurvePoint]

    def sentences(self) -> list[str]:
        if len(self.points) < 2:
            return [
                f"From {LEAST_FOR_CURVE} analyses on, a curve shows how much more of them help."
            ]
        before, last = self.points[-2:]
        gain = last.boundary_f1 - before.boundary_f1
        advice = "More should still help." if gain >= _SMALL_GAIN else "More may help little."
        return [
            f"With {last.analyses:,} analyses, the guesses for held-out words have a boundary F1 "
            f"of {out_of_100(last.boundary_f1)}; with half as many, "
            f"{out_of_100(before.boundary_f1)}. {advice}"
        ]

    def tables(self) -> list[Table]:
        sizes = np.array([point.analyses for point in self.points], np.int64)
        scores = 100 * np.array([point.boundary_f1 for point in self.points])
        columns = [
            Numbers("Analyses", "The first of them, of which a tenth is held out.", sizes),
            Numbers("Boundary F1", "Of the segmenter, on held-out words.", scores, "{:.1f}"),
        ]
        return [Table(len(sizes), columns)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [point._asdict() for point in self.points]
