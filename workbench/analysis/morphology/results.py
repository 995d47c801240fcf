"""The answers of the commands around gold morphology."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.analysis.morphology.blame import Culprit
from workbench.analysis.morphology.cuts import Attempt
from workbench.analysis.morphology.evaluation import Morphology, standard_of
from workbench.analysis.morphology.scores import Scores
from workbench.analysis.morphology.tables import (
    Sheet,
    baseline_lines,
    gold_table,
    lines_of,
    scores_table,
    sheet_of,
    verdict,
)
from workbench.core.progress import current_progress
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import analysis_json, why_left_out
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
    corpus: str = ""  # where its tokens were counted

    @cached_property
    def _sheet(self) -> Sheet:
        return sheet_of(self.found, current_progress())

    def sentences(self) -> list[str]:
        return [
            verdict(lines_of(self.name, None, self._sheet)[0], self.found.standard, self.corpus),
            f"{counted(self.found.scores.rows, 'row')}; mean edit distance {self.distance:.2f}.",
        ]

    def tables(self) -> list[Table]:
        sheet = self._sheet
        lines = [*lines_of(self.name, None, sheet), *baseline_lines(self.found.standard)]
        return [scores_table(lines), sheet.words, sheet.blame]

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
            "morfessor": found.standard.morfessor and _scores_json(found.standard.morfessor),
            "tokens_per_word": found.tokens_per_word,
            "distance": self.distance,
            "left_out_reasons": found.left_out,
            "warnings": self.cautions(),
            "guided": guided
            and {
                "guide": guided.name,
                "rows": guided.rows,
                "held_out": guided.held_out,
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
        return [analysis_json(row) | {"left_out": why_left_out(row)} for row in self.analyses]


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
