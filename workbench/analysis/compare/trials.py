"""Trying several algorithms, sizes and balances at once: which runs that makes, and how they do."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from workbench.analysis.audit.scorecard import MANY_UNKNOWN
from workbench.analysis.fairness.meter import parallel_words, uses_in
from workbench.analysis.fairness.study import has_seen_scoring_lines
from workbench.analysis.morphology.scores import score_baseline, score_tokenizer
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Numbers, Table, name_column, number_column
from workbench.core.unicode.display import in_quotes
from workbench.corpus.corpus import Corpus, Part
from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.corpus.text_measure import TextMeasure
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.pipeline import Pipeline
from workbench.training.naming import short_balance, short_size
from workbench.training.resolution import resolve_like
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import Settings
from workbench.training.steering import Language, worst_over_best
from workbench.training.trainers import TRAINERS

MOST_TRIALS = 36


def plan_trials(
    base: Settings, algorithms: Sequence[str], sizes: Sequence[int], balances: Sequence[str]
) -> list[tuple[str, Settings]]:
    """Every combination, named by what sets it apart. What is not listed is as in `base`."""
    if not (sizes or base.size):
        raise WorkbenchError("Give a size to try (--size).")
    algorithms = list(dict.fromkeys(algorithms or [base.algorithm]))
    sizes = sorted(set(sizes or [base.size or 0]))
    balances = list(dict.fromkeys(balances or [base.balance]))
    if (count := len(algorithms) * len(sizes) * len(balances)) > MOST_TRIALS:
        raise WorkbenchError(f"That makes {count} runs, and the limit is {MOST_TRIALS}. Try fewer.")
    planned = []
    for algorithm, size, balance in product(algorithms, sizes, balances):
        given = {"algorithm": algorithm, "size": size, "balance": balance, "hold_out": True}
        settings = resolve_like(base, given)
        parts = [algorithm] if len(algorithms) > 1 or len(balances) == 1 else []
        if len(balances) > 1 and not (parts and balance == "none"):
            parts.append(short_balance(settings))
        if len(sizes) > 1 or count == 1:
            parts.append(short_size(size))
        planned.append(("-".join(parts), settings))
    return planned


@dataclass(frozen=True)
class Trial:
    name: str
    settings: Settings
    size: int
    cost: float  # tokens for each unit of the measured text
    unknown: float  # their share
    worst_over_best: float | None
    boundary_f1: float | None


class TrialMeter:
    def __init__(
        self,
        corpora: Sequence[Corpus],
        languages: Sequence[Language],
        gold: Guide | None,
        at_hand: Sequence[Corpus],
        progress: Progress,
    ) -> None:
        self._languages, self._gold, self._at_hand = languages, gold, at_hand
        self._corpora = [corpus for corpus in corpora if corpus.sizes.held_out_words]
        self._corpora = [corpus for corpus in self._corpora if not corpus.evaluation]
        self._part: Part = "held-out" if self._corpora else "all"
        self._corpora = self._corpora or list(corpora)
        measures = [
            TextMeasure.of(each.texts(Pipeline(), self._part, progress), each.words(self._part))
            for each in self._corpora
        ]
        spaceless = any(each.spaceless for each in measures)
        self.unit = "character" if spaceless else "word"
        self._units = sum(each.characters if spaceless else each.words for each in measures)
        self.baseline_f1 = score_baseline(gold.analyses, progress).boundaries.f1 if gold else None
        self.warnings: dict[str, None] = {}
        if self._part == "all":
            self.warnings["No line is held out, and text seen in training favours large sizes."] = (
                None
            )

    def measure(self, name: str, run: SavedTokenizer, progress: Progress) -> Trial:
        tokenizer, encoder = run.tokenizer, BatchEncoder(run.tokenizer)
        texts = [corpus.texts(tokenizer.pipeline, self._part, progress) for corpus in self._corpora]
        uses = encoder.entry_counts(Texts.join(texts), progress)
        tokens, unknown_id = int(uses.sum()), tokenizer.vocabulary.unknown_id
        unknown = int(uses[unknown_id]) / max(tokens, 1) if unknown_id >= 0 else 0.0
        ratio = f1 = None
        if parallel := parallel_words(tokenizer.pipeline, self._languages, progress):
            lengths = [int(uses_in(each, encoder, run.size, progress).sum()) for each in parallel]
            ratio = worst_over_best(lengths)
            if has_seen_scoring_lines(run, self._languages, self._at_hand, progress):
                self.warnings["They were trained on the parallel lines, which flatters them."] = (
                    None
                )
        if self._gold:
            f1 = score_tokenizer(tokenizer, self._gold.analyses, progress).boundaries.f1
            if any(caseless(row.word) in run.guided_words for row in self._gold.analyses):
                self.warnings["They were guided by words of the gold set, which flatters F1."] = (
                    None
                )
        return Trial(name, run.settings, run.size, tokens / self._units, unknown, ratio, f1)


@dataclass(frozen=True, eq=False)
class Trials(Result):
    trials: tuple[Trial, ...]
    unit: str
    baseline_f1: float | None
    warnings: tuple[str, ...]
    stopped: bool = False

    @property
    def has_fairness(self) -> bool:
        return self.trials[0].worst_over_best is not None

    def sentences(self) -> list[str]:
        reading = [trial for trial in self.trials if trial.unknown < MANY_UNKNOWN] or self.trials
        best = min(reading, key=lambda trial: trial.cost)
        said = [f"{in_quotes(best.name)} is cheapest, at {best.cost:.2f} tokens per {self.unit}."]
        if self.has_fairness:
            best = min(reading, key=lambda trial: trial.worst_over_best or 0)
            said.append(
                f"{in_quotes(best.name)} is fairest: no language pays more than "
                f"{best.worst_over_best:.2f} times another."
            )
        if self.baseline_f1 is not None:
            best = max(self.trials, key=lambda trial: trial.boundary_f1 or 0)
            said.append(
                f"{in_quotes(best.name)} follows the morphemes best: F1 {best.boundary_f1:.3f}, "
                f"against {self.baseline_f1:.3f} for cutting everywhere."
            )
        return said

    def cautions(self) -> list[str]:
        found = list(self.warnings)
        if unread := [in_quotes(t.name) for t in self.trials if t.unknown >= MANY_UNKNOWN]:
            found.append(f"Unknown tokens make {', '.join(unread)} look cheaper.")
        if self.stopped:
            found.append("It was stopped, so some runs are missing.")
        return found

    def figures(self) -> list[Numbers]:
        """Cost, and where they were measured, fairness and morphology."""
        trials, about = self.trials, "Tokens in the held-out lines of all the corpora together."
        found = [
            number_column(f"Tokens per {self.unit}", about, (t.cost for t in trials), "{:.3f}")
        ]
        if self.has_fairness:
            about = "The most tokens that a language takes for the same lines, over the fewest."
            ratios = (trial.worst_over_best for trial in trials)
            found.append(number_column("Worst/best", about, ratios, "{:.3f}"))
        if self.baseline_f1 is not None:
            scores = (trial.boundary_f1 for trial in trials)
            found.append(number_column("Boundary F1", "Against the gold set.", scores, "{:.3f}"))
        return found

    def tables(self) -> list[Table]:
        trials = self.trials
        columns = [
            name_column("Tokenizer", [trial.name for trial in trials]),
            name_column("Algorithm", [TRAINERS[t.settings.algorithm].label for t in trials]),
            number_column("Size", "", (trial.size for trial in trials)),
            name_column("Balance", [trial.settings.balance for trial in trials]),
        ]
        return [Table(len(trials), [*columns, *self.figures()])]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        runs = [
            {
                "name": trial.name,
                "algorithm": trial.settings.algorithm,
                "size": trial.size,
                "balance": trial.settings.balance,
                "cost": trial.cost,
                "unknown_share": trial.unknown,
                "worst_over_best": trial.worst_over_best,
                "boundary_f1": trial.boundary_f1,
            }
            for trial in self.trials
        ]
        return {
            "runs": runs,
            "unit": self.unit,
            "baseline_f1": self.baseline_f1,
            "stopped": self.stopped,
            "warnings": self.cautions(),
        }
