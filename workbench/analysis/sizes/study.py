"""Choosing a size: measuring one tokenizer at many sizes, and keeping one of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.analysis.sizes.curves import RARE, Curves, Point, ladder
from workbench.analysis.sizes.meter import SizeMeter
from workbench.analysis.sizes.smaller import Smaller, needs_sweep, without_gaps
from workbench.analysis.sizes.tables import size_table
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.progress import PartProgress, Progress
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.unicode.display import in_quotes
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide
from workbench.training.resolution import check_target
from workbench.training.saved import SavedTokenizer
from workbench.training.steering import Language
from workbench.training.train import train

_MOST_SIZES = 24
MAX_SIZES = 100
_MOST_TRAININGS = 7


@dataclass(frozen=True)
class SizeRequest:
    corpora: tuple[Corpus, ...] = ()  # by default, those that it was trained on
    gold: str = ""  # the name of a gold set
    rare: int = RARE
    sizes: tuple[int, ...] = ()  # by default, round ones


@dataclass(frozen=True, eq=False)
class SizeStudy(Result):
    run: SavedTokenizer
    curves: Curves
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    swept: tuple[SavedTokenizer, ...]  # what a sweep trained; none of it is saved
    stopped: bool

    def at(self, size: int) -> SavedTokenizer:
        if not self.swept:
            return Smaller(self.run).at(size)
        return next(run for run in self.swept if run.size == size)

    def to_keep(self, size: int) -> SavedTokenizer:
        """With its entries' uses, where those follow without encoding."""
        return self.at(size) if self.swept or Smaller(self.run).trims else self.run.prefix(size)

    def sentences(self) -> list[str]:
        size, _, reason = self.curves.suggestion
        said = [f"Suggested size: {size:,}. {reason}", self.curves.fairness, self.curves.morphology]
        return [*said, *self.notes]

    def tables(self) -> list[Table]:
        return [size_table(self.curves)]

    def cautions(self) -> tuple[str, ...]:
        return self.warnings

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        curves, points = self.curves, self.curves.points
        corpora = [
            {
                "corpus": sample.corpus,
                "held_out": sample.held_out,
                **sample.train_overlap.to_json(),
                "unit": sample.measure.unit,
                "units": sample.measure.units,
                "tokens": [point.tokens[k] for point in points],
                "tokens_per_unit": curves.rates(k).tolist(),
                "unknown": [point.unknown[k] for point in points],
                "rare": [point.rare_used[k] for point in points],
            }
            for k, sample in enumerate(curves.samples)
        ]
        return {
            "sizes": [point.size for point in points],
            "rare": [point.rare for point in points],
            "boundary_f1": [point.boundary_f1 for point in points] if curves.morphology else None,
            "worst_over_best": [p.worst_over_best for p in points] if curves.languages else None,
            "baseline_f1": curves.baseline_f1,
            "corpora": corpora,
            "suggested": curves.suggestion._asdict(),
            "swept": bool(self.swept),
            "stopped": self.stopped,
            "notes": self.notes,
            "warnings": self.warnings,
        }


def read_sizes(text: str) -> tuple[int, ...]:
    """From a list such as `2000, 4000, 8k`."""
    sizes = []
    for item in re.findall(r"[^\s,;،]+", text):
        if not (match := re.fullmatch(r"(\d{1,9})([kK]?)", item)) or not int(match[1]):
            raise WorkbenchError(
                f"{in_quotes(item)} is not a size. Write whole numbers without separators inside "
                "them, as in 2000, 4000, 8k."
            )
        sizes.append(int(match[1]) * (1000 if match[2] else 1))
    if len(sizes) > MAX_SIZES:
        raise WorkbenchError(f"At most {MAX_SIZES} sizes can be measured at once. List fewer.")
    return tuple(sizes)


def sweep_sizes(run: SavedTokenizer) -> list[int]:
    """From an eighth of its size to twice that, and its own."""
    low, high = max(run.history.start_size, run.size // 9), min(MAX_VOCABULARY, run.size * 2)
    sizes = ladder(low, high, 2)
    sizes = sizes if len(sizes) <= _MOST_TRAININGS else ladder(low, high, 1)
    return sorted({run.size, high, *(size for size in sizes if abs(size / run.size - 1) > 0.05)})


def study_sizes(
    run: SavedTokenizer,
    request: SizeRequest,
    gold: Guide | None,
    at_hand: Sequence[Corpus],
    progress: Progress,
    observe: Callable[[SizeStudy], object] | None = None,
    swept: Sequence[SavedTokenizer] = (),
    pair: Callable[[Sequence[Corpus]], Sequence[Language]] = lambda _: (),
) -> SizeStudy:
    """Stop keeps the sizes that a sweep has finished. Runs in `swept` are not trained again.

    `pair` gives the languages of corpora, for the curve of fairness.
    """
    run = without_gaps(run)
    corpora = request.corpora or run.usual_corpora(at_hand)
    meter = SizeMeter(
        run, corpora, at_hand, gold, request.rare, progress, pair(corpora) if corpora[1:] else ()
    )

    def study(
        points: Sequence[Point], runs: Sequence[SavedTokenizer], stopped: bool = False
    ) -> SizeStudy:
        curves = meter.curves(points)
        notes, warnings = list(meter.notes()), [*meter.warnings(), *curves.warnings]
        if runs and not runs[-1].stopped and runs[-1].size < (runs[-1].settings.size or 0):
            notes.append(f"The training text gives no more than {runs[-1].size:,} entries.")
        if stopped:
            warnings.append("The sweep was stopped, so larger sizes are missing.")
        return SizeStudy(run, curves, tuple(notes), tuple(warnings), tuple(runs), stopped)

    if not needs_sweep(run):
        return study(_cut_back(Smaller(run), request.sizes, meter, progress), ())
    points, runs = list[Point](), list[SavedTokenizer]()
    try:
        for trained in _sweep(run, at_hand, request.sizes or sweep_sizes(run), swept, progress):
            learned = Smaller(trained).learned(trained.size)
            points.append(meter.point(trained, learned, meter.count(trained, progress), progress))
            runs.append(trained)
            if observe:
                observe(study(points, runs))
    except Cancelled:
        if not points:
            raise
        return study(points, runs, stopped=True)
    return study(points, runs)


def _sweep(
    run: SavedTokenizer,
    at_hand: Sequence[Corpus],
    sizes: Sequence[int],
    swept: Sequence[SavedTokenizer],
    progress: Progress,
) -> Iterator[SavedTokenizer]:
    known = {size: each for each in swept for size in (each.size, each.settings.size)}
    known[run.size], sizes, reached = run, sorted(set(sizes)), 0
    for size in set(sizes) - set(known):
        check_target(replace(run.settings, size=size))
    for done, size in enumerate(sizes):
        step = _step(progress, f"Size {size:,} ({done + 1} of {len(sizes)})", done / len(sizes))
        trained = known.get(size) or _retrain(run, at_hand, size, step)
        if trained.size > reached:
            yield trained
        if (reached := trained.size) < size:  # the corpus has no more to give
            return


def _retrain(
    run: SavedTokenizer, at_hand: Sequence[Corpus], size: int, progress: Progress
) -> SavedTokenizer:
    settings, corpora = replace(run.settings, size=size), run.weighted_corpora(at_hand)
    languages = run.steered_languages(at_hand)
    trained = train(settings, corpora, progress, None, run.guide, run.tokenizer, languages)
    if trained.stopped:  # half a training is no point of a curve
        raise Cancelled
    return replace(trained, corpora=run.corpora)


def _step(whole: Progress, phase: str, done: float) -> Progress:
    return PartProgress(whole, phase, lambda: done)


def _cut_back(
    smaller: Smaller, asked: Sequence[int], meter: SizeMeter, progress: Progress
) -> list[Point]:
    """From the largest size down, so that each can start from the counts of the last."""
    low, high = smaller.smallest, smaller.run.size
    if wrong := [size for size in asked if not low <= size <= high]:
        raise WorkbenchError(
            f"This tokenizer has no size {wrong[0]:,}. Choose from {low:,} to {high:,}."
        )
    ladders = (ladder(low, high, rungs) for rungs in (8, 4, 2, 1))
    usual = next(sizes for sizes in ladders if len(sizes) <= _MOST_SIZES)
    sizes, points = sorted(set(asked or (low, *usual, high)), reverse=True), []
    counts = meter.count(smaller.run, progress)
    for done, size in enumerate(sizes):
        step = _step(progress, "Measuring the sizes", done / len(sizes))
        step.update(f"{size:,} entries")
        run = smaller.at(size)
        if size < high:
            counts = smaller.fold(counts, size) or meter.count(run, step)
        points.append(meter.point(run, smaller.learned(size), counts, step))
    return points[::-1]
