"""Gathering all that a report says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from workbench.actions import auditing, catalog, gold, health, morphology, verdicts
from workbench.actions.auditing import Key, Scope
from workbench.actions.corpus_text import part_lines
from workbench.actions.overwriting import guard_project
from workbench.audit.baselines import Row
from workbench.audit.findings import Finding, findings
from workbench.audit.measure import Measurement
from workbench.audit.scorecard import Scorecard
from workbench.audit.variants import Cost
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.tokenizer.tokenizer import Tokenizer

KINDS = {".pdf": "PDF", ".html": "Web page"}
_CANDIDATES = 200  # lines, among which the sample is sought
_SAMPLE_LENGTH = 60  # characters


@dataclass(frozen=True, eq=False)
class Subject:
    """One tokenizer of the report."""

    summary: RunSummary
    tokenizer: Tokenizer
    health: health.Health
    marked: list[verdicts.MarkedEntry]


@dataclass(frozen=True, eq=False)
class Report:
    project: str
    subjects: dict[str, Subject]
    corpora: Sequence[Corpus]
    card: Scorecard
    findings: list[Finding]
    samples: dict[str, str]  # a line of each corpus that has any
    variants: dict[tuple[str, str], list[Cost]]  # by tokenizer and corpus
    baselines: dict[str, list[Row]]  # by corpus
    morphology: dict[str, dict[str, morphology.Morphology]]  # by gold set, then tokenizer


def check_destination(project: Project, out: Path) -> None:
    if out.suffix.lower() not in KINDS:
        raise WorkbenchError(f"A report's name ends in .html or .pdf, which {out.name} does not.")
    guard_project(project, out)
    if not out.parent.is_dir():
        raise WorkbenchError(f"Cannot write {out}: there is no folder {out.parent}.")


def gather(
    scope: Scope,
    gold_sets: Sequence[str],
    progress: Progress,
    known: dict[Key, Measurement] | None = None,
) -> Report:
    """Without names of gold sets, all of the project's."""
    progress.update("Loading the tokenizers")
    project, runs = scope.project, {each.id: scope.run(each) for each in scope.tokenizers}
    scope = replace(scope, load=lambda summary: runs[summary.id])
    names = gold_sets or [each.name for each in catalog.list_contents(project).gold_sets]
    standards = {n: morphology.standard_of(gold.load_gold(project, n), progress) for n in names}
    card = auditing.scorecard(scope, progress, known)
    subjects = {
        summary.name: Subject(
            summary,
            run.tokenizer,
            health.check_health(project, run, scope.corpora, progress),
            verdicts.marked_entries(project, run.tokenizer),
        )
        for summary, run in zip(scope.tokenizers, runs.values(), strict=True)
    }
    return Report(
        project.path.stem,
        subjects,
        scope.corpora,
        card,
        findings(card),
        _samples(scope, card),
        auditing.variants(scope, progress),
        {c.name: auditing.baselines(scope, card, c, progress) for c in scope.corpora},
        {
            gold_name: {
                name: morphology.audit_morphology(project, s.summary, s.tokenizer, each, progress)
                for name, s in subjects.items()
            }
            for gold_name, each in standards.items()
        },
    )


def _samples(scope: Scope, card: Scorecard) -> dict[str, str]:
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


def _lines(scope: Scope, corpus: Corpus) -> Iterator[str]:
    for batch in part_lines(scope.project, corpus, scope.part):
        yield from batch
