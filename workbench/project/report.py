"""Gathering all that a report says."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.findings import Finding, find_faults
from workbench.analysis.audit.measure import Measurement
from workbench.analysis.audit.scope import (
    AuditScope,
    Key,
    measure_baselines,
    measure_scorecard,
    measure_variants,
)
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.variants import Cost
from workbench.analysis.health.check import Health, check_health
from workbench.analysis.inspection.marks import MarkedEntry
from workbench.analysis.morphology.evaluation import Morphology, audit_morphology, standard_of
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.project.overwriting import sparing
from workbench.project.project import Project
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import TokenizerSummary

REPORT_KINDS = {".pdf": "PDF", ".html": "Web page"}
_CANDIDATES = 200  # lines, among which the sample is sought
_SAMPLE_LENGTH = 60  # characters


@dataclass(frozen=True, eq=False)
class Subject:
    """One tokenizer of the report."""

    summary: TokenizerSummary
    tokenizer: Tokenizer
    health: Health
    marked: list[MarkedEntry]


@dataclass(frozen=True, eq=False)
class Report:
    project: str
    subjects: dict[str, Subject]
    corpora: Sequence[Corpus]
    card: Scorecard
    findings: list[Finding]
    samples: dict[str, str]  # a line of each corpus that has any
    variants: dict[tuple[str, str], list[Cost]]  # by tokenizer and corpus
    baselines: dict[str, list[BaselineRow]]  # by corpus
    morphology: dict[str, dict[str, Morphology]]  # by gold set, then tokenizer


@contextmanager
def report_destination(project: Project, out: Path) -> Iterator[None]:
    """Around the making of a report, so that a wrong name is refused before any work."""
    if out.suffix.lower() not in REPORT_KINDS:
        raise WorkbenchError(f"A report's name ends in .html or .pdf, which {out.name} does not.")
    with sparing(project, out):
        if not out.parent.is_dir():
            raise WorkbenchError(f"Cannot write {out}: there is no folder {out.parent}.")
        yield


def gather_report(
    project: Project,
    scope: AuditScope,
    gold_sets: Sequence[str],
    progress: Progress,
    known: dict[Key, Measurement] | None = None,
) -> Report:
    """Without names of gold sets, all of the project's."""
    progress.update("Loading the tokenizers")
    runs = {each.id: scope.load(each) for each in scope.tokenizers}
    scope = replace(scope, load=lambda summary: runs[summary.id])
    names = gold_sets or [each.name for each in project.contents().gold_sets]
    standards = {n: standard_of(project.gold_sets.load(n).analyses, progress) for n in names}
    card = measure_scorecard(scope, progress, known)
    subjects = {
        summary.name: Subject(
            summary,
            run.tokenizer,
            check_health(run, scope.corpora, progress),
            project.verdicts.of(run.tokenizer),
        )
        for summary, run in zip(scope.tokenizers, runs.values(), strict=True)
    }
    return Report(
        project.path.stem,
        subjects,
        scope.corpora,
        card,
        find_faults(card),
        _samples(scope, card),
        measure_variants(scope, progress),
        {c.name: measure_baselines(scope, card, c, progress) for c in scope.corpora},
        {
            gold_name: {
                name: audit_morphology(runs[s.summary.id], each, progress)
                for name, s in subjects.items()
            }
            for gold_name, each in standards.items()
        },
    )


def _samples(scope: AuditScope, card: Scorecard) -> dict[str, str]:
    """Chosen by length alone, so that none is picked for effect. Translations share a line."""
    firsts = {
        corpus.name: list(islice(_lines(scope, corpus), _CANDIDATES)) for corpus in scope.corpora
    }
    samples = {}
    for name, lines in firsts.items():
        model = firsts[card.parallel[0]] if name in card.parallel else lines
        rows = [row for row, line in enumerate(lines) if line.strip()]
        if rows:
            row = min(rows, key=lambda row: abs(len(model[row]) - _SAMPLE_LENGTH))
            samples[name] = lines[row][: 2 * _SAMPLE_LENGTH]
    return samples


def _lines(scope: AuditScope, corpus: Corpus) -> Iterator[str]:
    for batch in corpus.lines(scope.part):
        yield from batch
