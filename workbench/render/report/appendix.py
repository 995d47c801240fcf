"""The report's last sections: all that a reader needs to check it or to repeat it."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.cautions import general_caution
from workbench.analysis.audit.examples import TOPICS
from workbench.analysis.audit.findings import LEVELS, leading
from workbench.analysis.audit.metrics import Metric, metrics_of
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.tables import baseline_table
from workbench.analysis.audit.train_overlap import MEANINGS
from workbench.analysis.health.classes import CLASSES
from workbench.analysis.inspection.description import describe, lineage
from workbench.core.unicode.display import WARNING_SIGN
from workbench.core.wording import counted
from workbench.project.report import Report, Subject
from workbench.render.report.blocks import Block, Box, Heading, Paragraph, ReportTable
from workbench.render.report.parts import by_tokenizer, figure_box, report_table
from workbench.training.resolution import with_own_defaults
from workbench.training.settings import Settings

_MORPHOLOGY = {
    "Boundary scores": "Cuts inside words against the gold's, by position. Words whose "
    "morphemes do not spell them are left out.",
    "Morpheme scores": "The measure of SIGMORPHON 2022: pieces that equal morphemes, in order.",
}


def lesser_findings(report: Report) -> Iterator[Block]:
    first = leading(report.findings)
    rest = [finding for finding in report.findings if finding not in first]
    if rest:
        yield Heading("Further findings")
    for level in LEVELS:
        if own := [finding for finding in rest if finding.level == level]:
            yield Heading(level.capitalize(), 3)
            yield ReportTable((), [[Box(finding.sentence)] for finding in own], [1])


def figures(report: Report) -> Iterator[Block]:
    card = report.card
    yield Heading("All figures")
    yield Paragraph(
        f"{WARNING_SIGN} marks a figure that unknown tokens flatter, that counts words in a text "
        "without spaces, that rests on few words, or that is withheld, and a low premium that "
        "hides more tokens. The baselines need no "
        "training; their unknowns are those in one line in twenty, given the other nineteen.",
        "muted",
        introduces=True,
    )
    rows: list[tuple[str, Metric | None]] = [("Text in training", None)]
    rows += [(metric.title, metric) for metric in metrics_of(card)]
    for corpus in card.corpora:
        yield Heading(corpus, 3)
        box = partial(_figure, card, corpus)
        yield from by_tokenizer("Figure", rows, card.tokenizers, box, 1.6)
        yield report_table(baseline_table(report.baselines[corpus]))


def _figure(card: Scorecard, corpus: str, metric: Metric | None, name: str) -> Box:
    cell = card.cells[name, corpus]
    return figure_box(card, cell, metric) if metric else Box(str(cell.train_overlap))


def definitions(report: Report) -> Iterator[Block]:
    figures = {
        metric.title: f"{metric.meaning} {general_caution(metric.key)}"
        for metric in metrics_of(report.card)
    }
    groups = {
        "Figures": figures | (_MORPHOLOGY if report.morphology else {}),
        "A tokenizer and a text": {kind.capitalize(): text for kind, text in MEANINGS.items()},
        "Causes of a cut": {TOPICS[cause].title: TOPICS[cause].meaning for cause in CAUSES},
        "Classes of entries": dict(CLASSES.values()),
    }
    yield Heading("Definitions")
    about = "Sums are pooled over a corpus, never averaged over lines. Each line is encoded alone."
    yield Paragraph(about, "muted", introduces=True)
    for title, terms in groups.items():
        yield Heading(title, 3)
        yield _facts(list(terms.items()))


def sources(report: Report) -> Iterator[Block]:
    yield Heading("Tokenizers and corpora")
    for name, subject in report.subjects.items():
        yield Heading(name, 3)
        yield _facts([*_origin(subject), *describe(subject.tokenizer)])
    yield Heading("Corpora", 3)
    rows = [
        [Box(c.name), Box(c.sha256), Box(f"{c.sizes.lines:,}"), Box(f"{c.sizes.words:,}")]
        for c in report.corpora
    ]
    yield ReportTable(
        ["Corpus", "SHA-256 of its text", "Lines", "Words"], rows, [1.2, 6.6, 1.1, 1.2], 2
    )


def _origin(subject: Subject) -> list[tuple[str, str]]:
    summary = subject.summary
    facts = lineage(summary.origin, summary.parent)
    if summary.parent and not facts:
        facts.append(("Cut down from", summary.parent))
    if not summary.origin.made_here:
        # Not its folders, which may give away more than the sender means to.
        facts.append(("Imported from", PurePath(summary.origin.source).name))
    for use in summary.corpora:
        weight = f", weight {use.weight:g}" if use.weight != 1 else ""
        facts.append(("Trained on", f"{use.name}{weight}, SHA-256 {use.sha256}"))
    if summary.origin.counted:
        usual, own = with_own_defaults(Settings()).to_json(), summary.settings.to_json()
        changed = [f"{key} {value}" for key, value in own.items() if value != usual.get(key)]
        facts.append(("Settings", "; ".join([*changed, "all else as in the preset “default”"])))
    if summary.notes:
        facts.append((counted(len(summary.notes), "note"), " ".join(summary.notes)))
    return facts


def _facts(facts: list[tuple[str, str]]) -> ReportTable:
    return ReportTable((), [[Box(term), Box(text)] for term, text in facts], [0.24, 0.76])
