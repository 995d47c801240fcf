"""Gathering all that a report says."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.findings import Finding
from workbench.analysis.audit.measurement import Measurement
from workbench.analysis.audit.scope import (
    AuditScope,
    Key,
    measure_baselines,
    measure_scorecard,
    measure_variants,
)
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.variants import Cost
from workbench.analysis.audit.verdicts import Diagnosis, diagnose
from workbench.analysis.health.check import Health, check_health
from workbench.analysis.inspection.marks import MarkedEntry
from workbench.analysis.morphology.evaluation import Morphology, audit_morphology, standard_of
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed
from workbench.corpus.corpus import Corpus
from workbench.project.overwriting import sparing
from workbench.project.project import Project
from workbench.project.report_sections import REPORT_KINDS, ReportRequest
from workbench.project.report_studies import STUDIES, Study
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import TokenizerSummary

_ALL_DETAILED, _MOST_DETAILED = 10, 8  # corpora
_USUAL = ReportRequest()
_CANDIDATES = 200  # lines, among which the sample is sought
_SAMPLE_LENGTH = 60  # characters


@dataclass(frozen=True, eq=False)
class Subject:
    """One tokenizer of the report."""

    summary: TokenizerSummary
    tokenizer: Tokenizer
    marked: list[MarkedEntry]


@dataclass(eq=False)
class Report:
    """What only a section needs stays empty unless that was asked for."""

    title: str
    project: str
    sections: Collection[str]
    subjects: dict[str, Subject]
    corpora: Sequence[Corpus]
    card: Scorecard
    diagnosis: Diagnosis
    detailed: list[str]  # the corpora that get pictures and tables of their own
    samples: dict[str, str] = field(default_factory=dict)  # a line, by corpus
    variants: dict[tuple[str, str], list[Cost]] = field(default_factory=dict)  # as the card's cells
    baselines: dict[str, list[BaselineRow]] = field(default_factory=dict)  # by corpus
    morphology: dict[str, dict[str, Morphology]] = field(default_factory=dict)  # by gold set first
    health: dict[str, Health] = field(default_factory=dict)  # by tokenizer
    studies: dict[str, list[Study]] = field(default_factory=dict)  # by section

    @property
    def findings(self) -> list[Finding]:
        return self.diagnosis.findings


@contextmanager
def report_destination(project: Project, out: Path) -> Iterator[None]:
    """Around the making of a report, so that a wrong name is refused before any work."""
    if out.suffix.lower() not in REPORT_KINDS:
        raise WorkbenchError(f"A report's name ends in .html or .pdf, which {out.name} does not.")
    with sparing(project, out):
        if not out.parent.is_dir():
            raise WorkbenchError(f"Cannot write {out}: there is no folder {out.parent}.")
        yield


def usual_title(tokenizers: Sequence[str]) -> str:
    few = len(tokenizers) <= 4
    return f"Audit of {listed(list(tokenizers)) if few else counted(len(tokenizers), 'tokenizer')}"


def gather_report(
    project: Project,
    scope: AuditScope,
    gold_sets: Sequence[str],
    progress: Progress,
    known: dict[Key, Measurement] | None = None,
    request: ReportRequest = _USUAL,
) -> Report:
    """Without names of gold sets, all of the project's."""
    progress.update("Loading the tokenizers")
    runs, wanted = {each.name: scope.load(each) for each in scope.tokenizers}, request.sections
    scope = replace(scope, load=lambda summary: runs[summary.name])
    golds = gold_sets or [each.name for each in project.gold_sets]
    standards = {
        name: standard_of(project.gold_sets.load(name).analyses, progress)
        for name in (golds if "morphology" in wanted else ())
    }
    card = measure_scorecard(scope, progress, known)
    diagnosis = diagnose(card)
    subjects = {}
    for summary in scope.tokenizers:
        tokenizer = runs[summary.name].tokenizer
        marked = project.verdicts.of(tokenizer) if "notes" in wanted else []
        subjects[summary.name] = Subject(summary, tokenizer, marked)
    title, detailed = " ".join(request.title.split()), _detailed(card, diagnosis)
    report = Report(
        title or usual_title(card.tokenizers),
        project.path.stem,
        wanted,
        subjects,
        scope.corpora,
        card,
        diagnosis,
        detailed,
    )
    few = replace(scope, corpora=[corpus for corpus in scope.corpora if corpus.name in detailed])
    if "samples" in wanted:
        report.samples = _samples(few, card)
    if "variants" in wanted:
        report.variants = measure_variants(few, progress)
    if "figures" in wanted:
        report.baselines = {c.name: measure_baselines(few, card, c, progress) for c in few.corpora}
    if "health" in wanted:
        report.health = {n: check_health(run, scope.corpora, progress) for n, run in runs.items()}
    for gold, standard in standards.items():
        report.morphology[gold] = {
            name: audit_morphology(run, standard, progress) for name, run in runs.items()
        }
    for key, study in STUDIES.items():
        if key in wanted:
            report.studies[key] = list(study(project, few, progress))
    return report


def _detailed(card: Scorecard, diagnosis: Diagnosis) -> list[str]:
    """Of many corpora: a reference, those that the verdicts name, and then the worst."""
    if len(card.corpora) <= _ALL_DETAILED:
        return list(card.corpora)
    chief = [verdict.chief for verdict in diagnosis.verdicts if verdict.chief]
    worst = (finding.cell.corpus for finding in (*chief, *diagnosis.findings))
    chosen = list(dict.fromkeys([*card.parallel[:1], *worst, *card.corpora]))[:_MOST_DETAILED]
    return [name for name in card.corpora if name in chosen]


def _samples(scope: AuditScope, card: Scorecard) -> dict[str, str]:
    """Chosen by length alone, so that none is picked for effect. Translations share a line."""
    firsts = {
        corpus.name: list(islice(_lines(scope, corpus), _CANDIDATES)) for corpus in scope.corpora
    }
    samples = {}
    for name, lines in firsts.items():
        model = firsts.get(card.reference(name) or name, lines)
        rows = [row for row, line in enumerate(lines) if line.strip()]
        if rows:
            row = min(rows, key=lambda row: abs(len(model[row]) - _SAMPLE_LENGTH))
            samples[name] = lines[row][: 2 * _SAMPLE_LENGTH]
    return samples


def _lines(scope: AuditScope, corpus: Corpus) -> Iterator[str]:
    for batch in corpus.lines(scope.part):
        yield from batch
