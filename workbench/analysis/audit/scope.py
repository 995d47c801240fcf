"""Scoring tokenizers on corpora. The kernels are loaded only if something is left to measure."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.kept import MEASUREMENT, OVERLAP, FigureStore, Slot, keeping, recall
from workbench.analysis.audit.measurement import Measurement
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.analysis.audit.train_overlap import measure_overlap, searched_texts
from workbench.analysis.audit.variants import Cost, variant_costs
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus, Part, check_parallel
from workbench.training.saved import SavedTokenizer, TokenizerSummary

if TYPE_CHECKING:
    from workbench.analysis.audit.counting.jobs import Job

# By the ids of a run and a corpus, which never change, and whether only held-out lines count.
Key = tuple[int, int, bool]
_Pair = tuple[TokenizerSummary, Corpus]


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
    store: FigureStore | None = None  # where figures once measured are kept

    @property
    def pairs(self) -> list[_Pair]:
        return [(run, corpus) for run in self.tokenizers for corpus in self.corpora]

    def held_only(self, corpus: Corpus) -> bool:
        return self.part == "held-out" and not corpus.evaluation

    def key(self, summary: TokenizerSummary, corpus: Corpus) -> Key:
        return summary.id, corpus.id, self.held_only(corpus)

    def missing(self, known: Container[Key]) -> list[_Pair]:
        """Corpus by corpus."""
        pairs = ((run, corpus) for corpus in self.corpora for run in self.tokenizers)
        return [pair for pair in pairs if self.key(*pair) not in known]


def measure_scorecard(
    scope: AuditScope,
    progress: Progress,
    known: dict[Key, Measurement] | None = None,
    prepare: Callable[[Progress], object] | None = None,
) -> Scorecard:
    """`known` holds earlier measurements, and gets the new ones as they are made.

    `prepare` is called first, unless all figures are known or kept.
    """
    (parallel, notes), known = _parallel(scope), {} if known is None else known
    kept = recall(scope.store, [_measurement_slot(scope, *pair) for pair in scope.missing(known)])
    known.update((slot[:3], found) for slot, found in kept.items())
    slots = _overlap_slots(scope)
    overlaps, wanted = recall(scope.store, slots), scope.missing(known)
    if prepare and (wanted or len(overlaps) < len(slots)):
        prepare(progress)
    cells = {}
    with keeping(scope.store) as keeper:
        for pair, found in zip(wanted, _measured(scope, wanted, progress), strict=True):
            known[scope.key(*pair)] = found
            keeper.keep(_measurement_slot(scope, *pair), found)
        for (run, corpus), slot in zip(scope.pairs, slots, strict=True):
            if slot not in overlaps:
                overlaps[slot] = measure_overlap(run, corpus, scope.part, scope.at_hand, progress)
                keeper.keep(slot, overlaps[slot])
            cells[run.name, corpus.name] = Cell(
                run.name,
                corpus.name,
                overlaps[slot],
                known[scope.key(run, corpus)],
                corpus.treebank_words(scope.held_only(corpus)),
            )
    return Scorecard(
        [run.name for run in scope.tokenizers],
        [corpus.name for corpus in scope.corpora],
        cells,
        parallel,
        scope.part == "held-out",
        notes,
    )


def _measurement_slot(scope: AuditScope, run: TokenizerSummary, corpus: Corpus) -> Slot:
    return Slot.of(scope.key(run, corpus), MEASUREMENT, [corpus.sha256])


def _overlap_slots(scope: AuditScope) -> list[Slot]:
    """An overlap changes when training text is removed or added again."""
    searched = {run.id: searched_texts(run, scope.at_hand) for run in scope.tokenizers}
    return [
        Slot.of(scope.key(run, corpus), OVERLAP, [corpus.sha256, searched[run.id]])
        for run, corpus in scope.pairs
    ]


def _measured(
    scope: AuditScope, wanted: Sequence[_Pair], progress: Progress
) -> Iterable[Measurement]:
    if not wanted:
        return ()
    from workbench.analysis.audit.counting.jobs import run_jobs

    def measure(job: "Job") -> Measurement:
        return job.auditor.measure(job.units, scope.held_only(job.corpus), job.progress)

    return run_jobs(wanted, scope.load, measure, progress)


def measure_variants(
    scope: AuditScope, progress: Progress, known: dict[Key, list[Cost]] | None = None
) -> dict[tuple[str, str], list[Cost]]:
    """By tokenizer and corpus."""
    from workbench.analysis.audit.counting.jobs import run_jobs

    def measure(job: "Job") -> list[Cost]:
        units, counts = job.units.texts, job.units.counts(scope.held_only(job.corpus))
        texts = Texts(units.strings, units.initial, counts).take(counts > 0)
        return list(variant_costs(job.auditor, texts, job.progress))

    known = {} if known is None else known
    wanted = scope.missing(known)
    for pair, costs in zip(wanted, run_jobs(wanted, scope.load, measure, progress), strict=True):
        known[scope.key(*pair)] = costs
    return {(run.name, corpus.name): known[scope.key(run, corpus)] for run, corpus in scope.pairs}


def measure_baselines(
    scope: AuditScope, card: Scorecard, corpus: Corpus, progress: Progress
) -> list[BaselineRow]:
    """The tokenizers and the baselines together, the most tokens first."""
    from workbench.analysis.audit.counting.plain_cuts import baselines
    from workbench.analysis.audit.counting.units import Units

    units = Units.stored(corpus)
    rows, tested = baselines(units, scope.held_only(corpus), progress), units.held_counts
    for name in card.tokenizers:
        measured = card.cells[name, corpus.name].measured
        unknown = measured.held_unknown if tested.any() else None
        rows.append(BaselineRow(name, measured.tokens, len(measured.uses), unknown, False))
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
