"""Who pays: each language's cost and share of the entries, beside an unbalanced run's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.analysis.audit.scorecard import MANY_UNKNOWN
from workbench.analysis.audit.train_overlap import measure_overlap
from workbench.analysis.fairness.meter import NOBODY, LanguageMeter
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import PartProgress, Progress
from workbench.core.result import Result
from workbench.core.table import Column, Numbers, Shares, Table, name_column, number_column
from workbench.core.wording import counted, percent
from workbench.corpus.corpus import Corpus
from workbench.training.saved import Provenance, SavedTokenizer
from workbench.training.steering import Language, why_no_parity, worst_over_best
from workbench.training.train import train

_CURVE_POINTS = 14


@dataclass(frozen=True, eq=False)
class Payments:
    """Under one vocabulary, by language."""

    costs: Floats
    unknown: Floats  # the share of its tokens
    owners: Ints  # by entry

    @classmethod
    def of(cls, run: SavedTokenizer, meter: LanguageMeter, progress: Progress) -> "Payments":
        uses, unknown_id = meter.uses(run.tokenizer, progress), run.tokenizer.vocabulary.unknown_id
        tokens = uses.sum(axis=1)
        unknown = uses[:, unknown_id] if unknown_id >= 0 else np.zeros(len(uses))
        owners = meter.owners(run.tokenizer, run.history.steps, progress)
        return cls(tokens / np.array(meter.units), unknown / np.maximum(tokens, 1), owners)

    @property
    def entries(self) -> Ints:
        return np.bincount(self.owners[self.owners != NOBODY], minlength=len(self.costs))

    @property
    def shares(self) -> Floats:
        return self.entries / len(self.owners)

    @property
    def ratio(self) -> float:
        return worst_over_best(self.costs.tolist())


@dataclass(frozen=True, eq=False)
class Fairness(Result):
    meter: LanguageMeter
    run: SavedTokenizer
    paid: Payments
    unbalanced: Payments | None  # with the same settings, corpora and size
    needed: str  # to compare the languages, if there are no parallel lines
    seen: bool  # the measured text was trained on

    @property
    def verdict(self) -> str:
        if not self.meter.lines:
            return "Without the same sentences in each language, their costs cannot be compared."
        names, costs = self.meter.names, self.paid.costs
        said = (
            f"{names[costs.argmax()]} pays most: {self.paid.ratio:.2f} times the tokens of "
            f"{names[costs.argmin()]} for the same sentences."
        )
        if self.unbalanced:
            said += f" Unbalanced, the gap is {self.unbalanced.ratio:.2f} times."
        return said

    @property
    def changes(self) -> Floats | None:
        """What the balance does to each language's cost."""
        if self.unbalanced is None:
            return None
        return self.paid.costs / np.maximum(self.unbalanced.costs, 1e-9) - 1

    @property
    def price(self) -> str:
        if (changes := self.changes) is None:
            return ""
        names, parts = self.meter.names, []
        if changes.min() < 0:
            parts.append(f"saves {names[changes.argmin()]} {percent(-changes.min())} of its tokens")
        if changes.max() > 0:
            parts.append(f"costs {names[changes.argmax()]} {percent(changes.max())} more")
        return f"The balance {' and '.join(parts) or 'changes no cost'}."

    @property
    def basis(self) -> str:
        meter = self.meter
        if meter.lines:
            return (
                f"Measured on {counted(meter.lines, 'parallel line')} that the balance did not use."
            )
        text = "held-out lines" if meter.held_out else "training text"
        per = f", per character in {', '.join(meter.spaceless)}" if meter.spaceless else ""
        return f"Measured on each language's {text}{per}. {self.needed}"

    def sentences(self) -> list[str]:
        return [self.verdict, self.price, self.basis]

    def cautions(self) -> list[str]:
        found = []
        if self.seen:
            found.append("It was trained on the measured lines, which flatters it.")
        shares = zip(self.meter.names, self.paid.unknown.tolist(), strict=True)
        if unread := [name for name, share in shares if share >= MANY_UNKNOWN]:
            found.append(f"Unknown tokens make {', '.join(unread)} look cheaper.")
        return found

    def tables(self) -> list[Table]:
        unit, paid, before = self.meter.unit, self.paid, self.unbalanced
        owned = "The entries that it has most use for, for the length of its text."
        same = "With the same settings, corpora and size, and no balance."
        columns: list[Column] = [
            name_column("Language", self.meter.names),
            Numbers(f"Per {unit}", f"Its tokens for each {unit}.", paid.costs, "{:.2f}"),
        ]
        if before and self.changes is not None:
            columns.append(Numbers("Unbalanced", same, before.costs, "{:.2f}"))
            columns.append(Numbers("Change", "In its tokens.", self.changes, "{:+.1%}"))
        columns.append(Shares("Entries", owned, paid.shares))
        if before:
            columns.append(Shares("Entries unbalanced", same, before.shares))
        if any(use.factor != 1 for use in self.run.balanced):
            about = "How many times the balance counted its text."
            columns.append(number_column("Weight", about, self._factors(), "{:.2f}"))
        return [Table(len(paid.costs), columns)]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        paid, before, parallel = self.paid, self.unbalanced, bool(self.meter.lines)
        languages = [
            {
                "language": language.name,
                "parallel": language.parallel.name if language.parallel and parallel else None,
                "weight": factor,
                "cost": paid.costs[k].item(),
                "entries": paid.entries[k].item(),
                "unbalanced_cost": before.costs[k].item() if before else None,
                "unbalanced_entries": before.entries[k].item() if before else None,
            }
            for k, (language, factor) in enumerate(
                zip(self.meter.languages, self._factors(), strict=True)
            )
        ]
        return {
            "balance": self.run.settings.balance,
            "unit": self.meter.unit,
            "lines": self.meter.lines,
            "worst_over_best": paid.ratio if parallel else None,
            "unbalanced_worst_over_best": before.ratio if before and parallel else None,
            "languages": languages,
            "warnings": self.cautions(),
        }

    def _factors(self) -> list[float]:
        by_place = {place: use.factor for use in self.run.balanced for place in use.places}
        return [by_place.get(language.places[0], 1.0) for language in self.meter.languages]


def why_no_fairness(run: Provenance) -> str:
    if run.origin.why_no_steps:
        return "Only a tokenizer as it was trained here has languages of its own. Audit this one."
    return "It was trained on one corpus, so it has one language." if len(run.corpora) < 2 else ""


class FairnessStudy:
    """`languages` are those of the run's training corpora."""

    def __init__(
        self,
        run: SavedTokenizer,
        languages: Sequence[Language],
        at_hand: Sequence[Corpus],
        progress: Progress,
    ) -> None:
        if len(languages) < 2:
            raise WorkbenchError("It was trained on one language, so there is none to compare.")
        self.run, self._weighted = run, run.weighted_corpora(at_hand)
        corpora, pipeline = [corpus for corpus, _ in self._weighted], run.tokenizer.pipeline
        self.meter = LanguageMeter(pipeline, corpora, languages, run.settings.hold_out, progress)
        self._needed, self._seen = why_no_parity(languages, corpora), not self.meter.held_out
        if self.meter.lines:
            self._seen = has_seen_scoring_lines(run, languages, at_hand, progress)
        self._unbalanced: SavedTokenizer | None = None

    def train_unbalanced(self, progress: Progress) -> None:
        """The run to compare a balanced one with. It is not saved."""
        run = self.run
        if not run.balanced or self._unbalanced:
            return
        settings = replace(
            run.settings, balance="none", global_merges=None, size=run.size, merges=None
        )
        step = PartProgress(progress, "Training it unbalanced, to compare", lambda: None)
        trained = train(settings, self._weighted, step, None, run.guide, run.tokenizer)
        if trained.stopped:
            raise Cancelled
        self._unbalanced = trained

    def measure(self, progress: Progress, viewed: SavedTokenizer | None = None) -> Fairness:
        """`viewed` is the run at a smaller size."""
        run, other = viewed or self.run, self._unbalanced
        if other and other.learned_by_merges and other.size > run.size:
            other = replace(other, counts=None).prefix(max(run.size, other.history.start_size))
        before = Payments.of(other, self.meter, progress) if other else None
        paid = Payments.of(run, self.meter, progress)
        return Fairness(self.meter, run, paid, before, self._needed, self._seen)

    def curve(self, progress: Progress) -> dict[int, Floats]:
        """Each language's cost by size, as the run grew. Only a run of merges has earlier sizes."""
        run = replace(self.run, counts=None)
        sizes = {run.size}
        if run.learned_by_merges:
            grown = np.geomspace(run.history.start_size, run.size, _CURVE_POINTS)
            sizes.update(grown.round().astype(np.int64).tolist())
        runs = (run if size == run.size else run.prefix(size) for size in sorted(sizes))
        return {each.size: self.meter.costs(each.tokenizer, progress) for each in runs}


def has_seen_scoring_lines(
    run: SavedTokenizer,
    languages: Sequence[Language],
    at_hand: Sequence[Corpus],
    progress: Progress,
) -> bool:
    """Steering reads none of them, but a training corpus may hold them."""
    unsteered = replace(run, balanced=())
    return any(
        measure_overlap(unsteered, each.parallel, "all", at_hand, progress).flatters
        for each in languages
        if each.parallel
    )
