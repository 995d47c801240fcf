"""Scoring tokenizers on corpora."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.actions import catalog
from workbench.actions.corpus_text import Part, in_running_text, part_lines
from workbench.actions.exposure import exposure
from workbench.actions.parallel import check_parallel
from workbench.audit import baselines as plain_cuts
from workbench.audit.counting.units import Units
from workbench.audit.measure import Auditor, Measurement
from workbench.audit.scorecard import Cell, Scorecard
from workbench.audit.variants import Cost, variant_costs
from workbench.base.arrays import Flags
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.project.corpora import Corpus, read_chunks
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.text.chunks import Texts
from workbench.text.strings import Strings
from workbench.training.run import Run

T = TypeVar("T")
# By the ids of a run and a corpus, which never change, and whether only held-out lines count.
Key = tuple[int, int, bool]
_SMALL_CORPUS_BYTES = 4 << 20


@dataclass(frozen=True)
class Scope:
    """What to measure, and on what."""

    project: Project
    tokenizers: Sequence[RunSummary]
    corpora: Sequence[Corpus]
    part: Part = "all"
    all_parallel: bool = False  # instead of those that the project marks
    load: Callable[[RunSummary], Run] | None = None

    def run(self, summary: RunSummary) -> Run:
        return self.load(summary) if self.load else catalog.load_run(self.project, summary.name)

    def held_only(self, corpus: Corpus) -> bool:
        return self.part == "held-out" and not corpus.evaluation

    def key(self, summary: RunSummary, corpus: Corpus) -> Key:
        return summary.id, corpus.id, self.held_only(corpus)


def choose(
    project: Project,
    tokenizers: Sequence[str],
    corpora: Sequence[str],
    part: Part = "all",
    all_parallel: bool = False,
) -> Scope:
    """Without names, all corpora: first the parallel ones, beginning with their reference."""
    for kind, names in (("tokenizer", tokenizers), ("corpus", corpora)):
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise WorkbenchError(f"The {kind} “{twice}” is named twice.")
    runs = [catalog.find_run(project, name) for name in tokenizers]
    chosen = [catalog.find_corpus(project, name) for name in corpora]
    chosen = chosen or catalog.list_contents(project).parallel_first()
    if not chosen:
        raise WorkbenchError("The project has no corpus to measure on. Add one first.")
    return Scope(project, runs, chosen, part, all_parallel)


def scorecard(
    scope: Scope, progress: Progress, known: dict[Key, Measurement] | None = None
) -> Scorecard:
    """`known` holds earlier measurements, and gets the new ones as they are made."""
    parallel, notes = _parallel(scope)

    def measure(auditor: Auditor, units: Units, held_only: bool, step: Progress) -> Measurement:
        return auditor.measure(units, held_only, step)

    cells = {
        (run.name, corpus.name): Cell(
            run.name,
            corpus.name,
            exposure(scope.project, run, corpus, scope.part, progress),
            found,
            corpus.treebank_words(scope.held_only(corpus)),
        )
        for run, corpus, found in _each(scope, measure, {} if known is None else known, progress)
    }
    return Scorecard(
        [run.name for run in scope.tokenizers],
        [corpus.name for corpus in scope.corpora],
        cells,
        parallel,
        scope.part == "held-out",
        notes,
    )


def variants(
    scope: Scope, progress: Progress, known: dict[Key, list[Cost]] | None = None
) -> dict[tuple[str, str], list[Cost]]:
    """By tokenizer and corpus."""

    def measure(auditor: Auditor, units: Units, held_only: bool, step: Progress) -> list[Cost]:
        texts = Texts(units.texts.strings, units.texts.initial, units.counts(held_only))
        return list(variant_costs(auditor, texts.take(texts.counts > 0), step))

    found = _each(scope, measure, {} if known is None else known, progress)
    return {(run.name, corpus.name): costs for run, corpus, costs in found}


def baselines(
    scope: Scope, card: Scorecard, corpus: Corpus, progress: Progress
) -> list[plain_cuts.Row]:
    """The tokenizers and the baselines together, the most tokens first."""
    units = _CorpusUnits(scope.project, corpus).in_chunks(progress)
    rows, tested = plain_cuts.baselines(units, scope.held_only(corpus), progress), units.held_counts
    for name in card.tokenizers:
        measured = card.cells[name, corpus.name].measured
        unknown = measured.held_unknown if tested.any() else None
        rows.append(plain_cuts.Row(name, measured.tokens, len(measured.uses), unknown, False))
    return sorted(rows, key=lambda row: -row.tokens)


def _parallel(scope: Scope) -> tuple[list[str], tuple[str, ...]]:
    marked = catalog.list_contents(scope.project).parallel
    chosen = [corpus for corpus in scope.corpora if scope.all_parallel or corpus.id in marked]
    check_parallel(chosen)
    if len(chosen) < 2 and not scope.all_parallel:
        return [], ()
    if any(map(scope.held_only, chosen)):
        note = (
            "There is no premium, because each translation holds out other lines. Measure all "
            "lines, or mark the parallel corpora for evaluation only."
        )
        return [], (note,)
    return [corpus.name for corpus in chosen], ()


def _each(
    scope: Scope,
    measure: Callable[[Auditor, Units, bool, Progress], T],
    known: dict[Key, T],
    progress: Progress,
) -> Iterator[tuple[RunSummary, Corpus, T]]:
    """Each corpus is read once, and each tokenizer loaded once."""
    pairs = [(run, corpus) for corpus in scope.corpora for run in scope.tokenizers]
    wanted = [pair for pair in pairs if scope.key(*pair) not in known]
    total, done = sum(corpus.sizes.bytes for _, corpus in wanted), 0

    def step(name: str) -> Progress:
        return _Step(progress, name, lambda: done / total)

    auditors = dict[int, Auditor]()
    for run, _ in wanted:
        if run.id not in auditors:
            step(run.name).update("Loading")
            auditors[run.id] = Auditor(scope.run(run).tokenizer)

    def cells() -> Iterator[_Job]:
        for corpus, own in groupby(wanted, lambda pair: pair[1]):
            text = _CorpusUnits(scope.project, corpus)
            for run, _ in own:
                told = step(f"{run.name} on {corpus.name}")
                yield _Job(run, corpus, text.as_needed_by(auditors[run.id], told), told)

    def work(job: _Job) -> tuple[_Job, T]:
        return job, measure(auditors[job.run.id], job.units, scope.held_only(job.corpus), job.step)

    # A large corpus keeps every core busy by itself, and several at once would only take memory.
    small = all(corpus.sizes.bytes < _SMALL_CORPUS_BYTES for _, corpus in wanted)
    for job, found in ordered_map(work, cells()) if small else map(work, cells()):
        known[scope.key(job.run, job.corpus)] = found
        done += job.corpus.sizes.bytes
    for run in scope.tokenizers:
        yield from ((run, corpus, known[scope.key(run, corpus)]) for corpus in scope.corpora)


class _Job(NamedTuple):
    run: RunSummary
    corpus: Corpus
    units: Units
    step: Progress


class _Step(Progress):
    """One cell's work, reported with the share of the whole that is done."""

    def __init__(self, whole: Progress, name: str, done: Callable[[], float]) -> None:
        super().__init__()
        self._whole, self._name, self._done = whole, name, done

    def check(self) -> None:
        self._whole.check()

    def update(self, phase: str, fraction: float | None = None, detail: str = "") -> None:
        self._whole.update("Measuring", self._done() or None, f"{self._name}, {phase.lower()}")


@dataclass
class _CorpusUnits:
    project: Project
    corpus: Corpus
    _made: dict[bool, Units] = field(default_factory=dict)

    def as_needed_by(self, auditor: Auditor, progress: Progress) -> Units:
        if auditor.needs_lines:
            return self._shared(True, progress)
        chunks = self.in_chunks(progress)
        if self.corpus.counts_table or not auditor.suspects(chunks.texts.strings).any():
            return chunks
        return self._read(auditor.suspects, progress)

    def in_chunks(self, progress: Progress) -> Units:
        return self._shared(False, progress)

    def _shared(self, whole: bool, progress: Progress) -> Units:
        if whole not in self._made:
            self._made[whole] = self._read(lambda lines: np.full(len(lines), whole), progress)
        return self._made[whole]

    def _read(self, whole: Callable[[Strings], Flags], progress: Progress) -> Units:
        if self.corpus.counts_table:
            with self.project.read() as db:
                return Units.of_counts(in_running_text(read_chunks(db, self.corpus).chunks))
        lines = part_lines(self.project, self.corpus, "all")
        return Units.of_lines(lines, whole, self.corpus.sizes.lines, progress)
