"""The answers of the commands around gold morphology."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.analysis.morphology.blame import Culprit
from workbench.analysis.morphology.cuts import Attempt
from workbench.analysis.morphology.evaluation import Morphology, standard_of
from workbench.analysis.morphology.scores import Scores
from workbench.analysis.morphology.tables import (
    CUT_EVERYWHERE,
    ScoreLine,
    gold_table,
    lines_of,
    scores_table,
    sheet_of,
)
from workbench.core.progress import current_progress
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import analysis_json, boundaries, why_unplaced
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.tokenizer import Tokenizer

_MEASURES = ("boundaries", "morphemes")
_SHARES = ("precision", "recall", "f1")
_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class MorphologyScores(Result):
    name: str
    found: Morphology
    tokenizer: Tokenizer | None  # none for another program's predictions
    distance: float

    def sentences(self) -> list[str]:
        return [
            f"{counted(self.found.scores.rows, 'row')}; mean edit distance {self.distance:.2f}."
        ]

    def tables(self) -> list[Table]:
        sheet = sheet_of(self.found, current_progress())
        baseline = ScoreLine(CUT_EVERYWHERE, self.found.standard.baseline)
        return [
            scores_table([*lines_of(self.name, None, sheet), baseline]),
            sheet.words,
            sheet.blame,
        ]

    def cautions(self) -> list[str]:
        return [*self.found.standard.warnings, *self.found.warnings]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        found, guided, tokenizer = self.found, self.found.guided, self.tokenizer
        worst = [
            _attempt_json(attempt)
            | {"guided": bool(guided and attempt.analysis.word in guided.words)}
            for attempt in found.worst[:limit]
        ]
        return _scores_json(found.scores) | {
            "baseline": _scores_json(found.standard.baseline),
            "distance": self.distance,
            "left_out_reasons": found.left_out,
            "warnings": self.cautions(),
            "guided": guided
            and {
                "guide": guided.name,
                "rows": guided.rows,
                "others": guided.others and _scores_json(guided.others),
            },
            "worst": worst,
            "blame": [_culprit_json(each, tokenizer) for each in found.blame[:limit] if tokenizer],
        }


@dataclass(frozen=True, eq=False)
class GoldRows(Result):
    analyses: Sequence[Analysis]

    def tables(self) -> list[Table]:
        progress = current_progress()
        return [gold_table(standard_of(self.analyses, progress), progress)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            analysis_json(row)
            | {"left_out": why_unplaced(row) if boundaries(row) is None else None}
            for row in self.analyses
        ]


def _scores_json(scores: Scores) -> dict[str, Any]:
    result = dict(vars(scores))
    del result["places"]
    for measure in _MEASURES:
        score = result[measure]
        result[measure] = {share: getattr(score, share) for share in _SHARES} | vars(score)
    return result


def _attempt_json(attempt: Attempt) -> dict[str, Any]:
    errors = {"missed": attempt.missed, "extra": attempt.extra}
    ours = {"pieces": attempt.readable_pieces, "cuts": list(attempt.cuts)}
    return analysis_json(attempt.analysis) | ours | errors


def _culprit_json(culprit: Culprit, tokenizer: Tokenizer) -> dict[str, Any]:
    left, right = tokenizer.spell(culprit.part_ids) if culprit.rank else (None, None)
    entry = {"id": culprit.id, "token": tokenizer.vocabulary.tokens[culprit.id]}
    merge = {"rank": culprit.rank, "left": left, "right": right}
    counts = {"missed": culprit.missed, "uses": culprit.uses, "share": culprit.share}
    return entry | merge | counts | {"words": culprit.examples(_EXAMPLES)}
