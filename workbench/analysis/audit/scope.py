"""Scoring tokenizers on corpora."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

from workbench.analysis.audit import baselines as plain_cuts
from workbench.analysis.audit.counting.units import Units
from workbench.analysis.audit.measure import Auditor, Measurement
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.analysis.audit.train_overlap import measure_overlap
from workbench.analysis.audit.variants import Cost, variant_costs
from workbench.core.packed.chunks import Texts
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus, Part, check_parallel
from workbench.tokenizer.batch.chunker import Chunker
from workbench.training.saved import SavedTokenizer, TokenizerSummary

T = TypeVar("T")
# By the ids of a run and a corpus, which never change, and whether only held-out lines count.
Key = tuple[int, int, bool]
_SMALL_CORPUS_BYTES = 4 << 20


@dataclass(frozen=True)
class AuditScope:
    """What to measure, and on what."""

    tokenizers: Sequence[TokenizerSummary]
    load: Callable[[TokenizerSummary], SavedTokenizer]
    corpora: Sequence[Corpus]
    at_hand: Sequence[Corpus]  # in which the tokenizers' training text is looked for
    parallel_sets: Sequence[Sequence[int]] = ()  # the ids of each, beginning with its reference
    part: Part = "all"
    all_parallel: bool = False  # whatever is marked

    def held_only(self, corpus: Corpus) -> bool:
        return self.part == "held-out" and not corpus.evaluation

    def key(self, summary: TokenizerSummary, corpus: Corpus) -> Key:
        return summary.id, corpus.id, self.held_only(corpus)


def measure_scorecard(
    scope: AuditScope, progress: Progress, known: dict[Key, Measurement] | None = None
) -> Scorecard:
    """`known` holds earlier measurements, and gets the new ones as they are made."""
    parallel, notes = _parallel(scope)

    def measure(auditor: Auditor, units: Units, held_only: bool, step: Progress) -> Measurement:
        return auditor.measure(units, held_only, step)

    cells = {
        (run.name, corpus.name): Cell(
            run.name,
            corpus.name,
            measure_overlap(run, corpus, scope.part, scope.at_hand, progress),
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


def measure_variants(
    scope: AuditScope, progress: Progress, known: dict[Key, list[Cost]] | None = None
) -> dict[tuple[str, str], list[Cost]]:
    """By tokenizer and corpus."""

    def measure(auditor: Auditor, units: Units, held_only: bool, step: Progress) -> list[Cost]:
        texts = Texts(units.texts.strings, units.texts.initial, units.counts(held_only))
        return list(variant_costs(auditor, texts.take(texts.counts > 0), step))

    found = _each(scope, measure, {} if known is None else known, progress)
    return {(run.name, corpus.name): costs for run, corpus, costs in found}


def measure_baselines(
    scope: AuditScope, card: Scorecard, corpus: Corpus, progress: Progress
) -> list[plain_cuts.BaselineRow]:
    """The tokenizers and the baselines together, the most tokens first."""
    units = Units.of(corpus, Chunker(), progress)
    rows, tested = plain_cuts.baselines(units, scope.held_only(corpus), progress), units.held_counts
    for name in card.tokenizers:
        measured = card.cells[name, corpus.name].measured
        unknown = measured.held_unknown if tested.any() else None
        rows.append(
            plain_cuts.BaselineRow(name, measured.tokens, len(measured.uses), unknown, False)
        )
    return sorted(rows, key=lambda row: -row.tokens)


def _parallel(scope: AuditScope) -> tuple[list[list[str]], tuple[str, ...]]:
    """Where a set's reference is not measured, the next of its corpora takes that place."""
    if scope.all_parallel:
        sets = [list(scope.corpora)]
    else:
        by_id = {corpus.id: corpus for corpus in scope.corpora}
        sets = [[by_id[key] for key in ids if key in by_id] for ids in scope.parallel_sets]
        sets = [chosen for chosen in sets if len(chosen) > 1]
    for chosen in sets:
        check_parallel(chosen)
    whole = [chosen for chosen in sets if not any(map(scope.held_only, chosen))]
    note = (
        "There is no premium, because each translation holds out other lines. Measure all "
        "lines, or mark the parallel corpora for evaluation only."
    )
    notes = (note,) if len(whole) < len(sets) else ()
    return [[corpus.name for corpus in chosen] for chosen in whole], notes


def _each(
    scope: AuditScope,
    measure: Callable[[Auditor, Units, bool, Progress], T],
    known: dict[Key, T],
    progress: Progress,
) -> Iterator[tuple[TokenizerSummary, Corpus, T]]:
    """Each corpus is read once, and each tokenizer loaded once."""
    pairs = [(run, corpus) for corpus in scope.corpora for run in scope.tokenizers]
    wanted = [pair for pair in pairs if scope.key(*pair) not in known]
    total, done = sum(corpus.sizes.bytes for _, corpus in wanted), 0

    def step(name: str) -> Progress:
        return PartProgress(progress, "Measuring", lambda: done / total or None, name)

    auditors = dict[int, Auditor]()
    for run, _ in wanted:
        if run.id not in auditors:
            step(run.name).update("Loading")
            auditors[run.id] = Auditor(scope.load(run).tokenizer)

    def cells() -> Iterator[_Job]:
        for corpus, own in groupby(wanted, lambda pair: pair[1]):
            text = _CorpusUnits(corpus)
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
    run: TokenizerSummary
    corpus: Corpus
    units: Units
    step: Progress


@dataclass
class _CorpusUnits:
    """Tokenizers that cut a corpus into the same units share them."""

    corpus: Corpus
    _shared: dict[bool, Units] = field(default_factory=dict)

    def as_needed_by(self, auditor: Auditor, progress: Progress) -> Units:
        chunker = Chunker(auditor.tokenizer.pipeline)
        if chunker.by_line not in self._shared:
            plain = chunker if chunker.by_line else Chunker()
            self._shared[chunker.by_line] = Units.of(self.corpus, plain, progress)
        units = self._shared[chunker.by_line]
        if (
            chunker.by_line
            or self.corpus.counts_table
            or chunker.cuts_all(units.texts.strings, progress)
        ):
            return units
        return Units.of(self.corpus, chunker, progress)
