"""Choosing a size: measuring one tokenizer at many sizes, and keeping one of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.actions import catalog, training
from workbench.actions.gold import guide_of
from workbench.actions.keeping import keep_run
from workbench.actions.size_meter import Meter
from workbench.base.errors import Cancelled, WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.studies.comparison import named
from workbench.studies.size_curves import RARE, Curves, Point, ladder
from workbench.studies.smaller import Smaller, needs_sweep, without_gaps
from workbench.text.boundaries import Guide
from workbench.tokenizer.resolve import check_target
from workbench.tokenizer.settings import MAX_VOCABULARY
from workbench.training.run import Run
from workbench.training.train import learn

_MOST_SIZES = 24
MAX_SIZES = 100
_MOST_TRAININGS = 7


@dataclass(frozen=True)
class Request:
    corpora: tuple[Corpus, ...] = ()  # by default, those that it was trained on
    gold: str = ""
    rare: int = RARE
    sizes: tuple[int, ...] = ()  # by default, round ones


@dataclass(frozen=True, eq=False)
class SizeStudy:
    run: Run
    curves: Curves
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    swept: tuple[Run, ...]  # what a sweep trained; none of it is saved
    stopped: bool
    guide: Guide | None = None

    def at(self, size: int) -> Run:
        if not self.swept:
            return Smaller(self.run).at(size)
        return next(run for run in self.swept if run.size == size)


def usual_corpora(contents: catalog.Contents, run: Run | RunSummary) -> list[Corpus]:
    return [c for c in contents.training_corpora_of(run) if c] or list(contents.corpora)


def read_sizes(text: str) -> tuple[int, ...]:
    """From a list such as `2000, 4000, 8k`."""
    sizes = []
    for item in re.findall(r"[^\s,;،]+", text):
        if not (match := re.fullmatch(r"(\d{1,9})([kK]?)", item)) or not int(match[1]):
            raise WorkbenchError(
                f"{named(item)} is not a size. Write whole numbers without separators inside "
                "them, as in 2000, 4000, 8k."
            )
        sizes.append(int(match[1]) * (1000 if match[2] else 1))
    if len(sizes) > MAX_SIZES:
        raise WorkbenchError(f"At most {MAX_SIZES} sizes can be measured at once. List fewer.")
    return tuple(sizes)


def sweep_sizes(run: Run) -> list[int]:
    """From an eighth of its size to twice that, and its own."""
    low, high = max(run.history.start_size, run.size // 9), min(MAX_VOCABULARY, run.size * 2)
    sizes = ladder(low, high, 2)
    sizes = sizes if len(sizes) <= _MOST_TRAININGS else ladder(low, high, 1)
    return sorted({run.size, high, *(size for size in sizes if abs(size / run.size - 1) > 0.05)})


def study_sizes(
    project: Project,
    run: Run,
    request: Request,
    progress: Progress,
    observe: Callable[[SizeStudy], object] | None = None,
    swept: Sequence[Run] = (),
) -> SizeStudy:
    """Stop keeps the sizes that a sweep has finished. Runs in `swept` are not trained again."""
    run = without_gaps(run)
    corpora = request.corpora or usual_corpora(catalog.list_contents(project), run)
    meter = Meter(project, run, corpora, request.gold, request.rare, progress)
    guide = guide_of(project, run)

    def study(points: Sequence[Point], runs: Sequence[Run], stopped: bool = False) -> SizeStudy:
        curves = meter.curves(points)
        notes, warnings = list(meter.notes()), [*meter.warnings(), *curves.warnings]
        if runs and not runs[-1].stopped and runs[-1].size < (runs[-1].settings.size or 0):
            notes.append(f"The training text gives no more than {runs[-1].size:,} entries.")
        warnings += ["The sweep was stopped, so larger sizes are missing."] * stopped
        return SizeStudy(run, curves, tuple(notes), tuple(warnings), tuple(runs), stopped, guide)

    if not needs_sweep(run.origin, run.settings):
        return study(_cut_back(Smaller(run), request.sizes, meter, progress), ())
    points, runs = list[Point](), list[Run]()
    try:
        for trained in _sweep(project, run, request.sizes or sweep_sizes(run), swept, progress):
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


def keep_size(
    project: Project,
    parent: RunSummary,
    study: SizeStudy,
    size: int,
    new_name: str,
    progress: Progress,
) -> RunSummary:
    """Save one of the sizes that were measured, as a child of `parent`."""
    if study.swept or Smaller(study.run).trims:
        run = study.at(size)
    else:
        run = training.with_counts(project, study.run.prefix(size), progress)
    return keep_run(project, new_name, run, parent, study.guide)


def _sweep(
    project: Project, run: Run, sizes: Sequence[int], swept: Sequence[Run], progress: Progress
) -> Iterator[Run]:
    known = {size: each for each in swept for size in (each.size, each.settings.size)}
    known[run.size], sizes, reached = run, sorted(set(sizes)), 0
    for size in set(sizes) - set(known):
        check_target(replace(run.settings, size=size))
    for done, size in enumerate(sizes):
        step = _Step(progress, f"Size {size:,} ({done + 1} of {len(sizes)})", done, len(sizes))
        trained = known.get(size) or _retrain(project, run, size, step)
        if trained.size > reached:
            yield trained
        if (reached := trained.size) < size:  # the corpus has no more to give
            return


def _retrain(project: Project, run: Run, size: int, progress: Progress) -> Run:
    weights, guide = catalog.list_contents(project).weights_of(run), guide_of(project, run)
    settings = replace(run.settings, size=size)
    start = training.prepare(project, settings, weights, progress, guide, like=run.tokenizer)
    trained = learn(start, progress)
    if trained.stopped:  # half a training is no point of a curve
        raise Cancelled
    return replace(trained, corpora=run.corpora)


def _cut_back(
    smaller: Smaller, asked: Sequence[int], meter: Meter, progress: Progress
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
        step = _Step(progress, "Measuring the sizes", done, len(sizes))
        step.update(f"{size:,} entries")
        run = smaller.at(size)
        if size < high:
            counts = smaller.fold(counts, size) or meter.count(run, step)
        points.append(meter.point(run, smaller.learned(size), counts, step))
    return points[::-1]


class _Step(Progress):
    """One size of many: its phases become details of the whole."""

    def __init__(self, whole: Progress, phase: str, done: int, steps: int) -> None:
        super().__init__()
        self._whole, self._title, self._done, self._steps = whole, phase, done, steps

    @property
    def cancelled(self) -> bool:
        return self._whole.cancelled

    def check(self) -> None:
        self._whole.check()

    def update(self, phase: str, fraction: float | None = None, detail: str = "") -> None:
        self._whole.update(self._title, self._done / self._steps, phase.lower())
