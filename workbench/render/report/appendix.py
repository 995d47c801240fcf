"""The report's sections for looking things up: every figure, and what it means."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.cautions import general_caution
from workbench.analysis.audit.examples import TOPICS
from workbench.analysis.audit.metrics import Metric, metrics_of
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.tables import baseline_table
from workbench.analysis.audit.train_overlap import MEANINGS
from workbench.analysis.health.classes import CLASSES
from workbench.core.unicode.display import WARNING_SIGN
from workbench.project.report import Report
from workbench.render.report.blocks import Block, Box, Heading, Paragraph
from workbench.render.report.parts import (
    by_tokenizer,
    fact_table,
    figure_box,
    only_detailed,
    table_blocks,
)

_MORPHOLOGY = {
    "Boundary scores": "Cuts inside words against the gold's, by position. Words whose "
    "morphemes do not spell them are left out.",
    "Morpheme scores": "The measure of SIGMORPHON 2022: pieces that equal morphemes, in order.",
}


def figures(report: Report) -> Iterator[Block]:
    card = report.card
    yield from only_detailed(report)
    yield Paragraph(
        f"{WARNING_SIGN} marks a figure that unknown tokens flatter, that counts words in a text "
        "without spaces, that rests on few words, or that is withheld, and a low premium that "
        "hides more tokens. In brackets are 95% intervals. The baselines need no "
        "training; their unknowns are those in one line in twenty, given the other nineteen.",
        "muted",
        introduces=True,
    )
    rows: list[tuple[str, Metric | None]] = [("Text in training", None)]
    rows += [(metric.title, metric) for metric in metrics_of(card)]
    for corpus in report.detailed:
        yield Heading(corpus, 3)
        box = partial(_figure, card, corpus)
        yield from by_tokenizer("Figure", rows, card.tokenizers, box, 1.6)
        yield from table_blocks(baseline_table(report.baselines[corpus]))


def _figure(card: Scorecard, corpus: str, metric: Metric | None, name: str) -> Box:
    cell = card.cells[name, corpus]
    if metric is None:
        return Box(str(cell.train_overlap))
    box, bounds = figure_box(card, cell, metric), metric.bounds(card, cell)
    return replace(box, remark=f"[{bounds.text()}]") if bounds and bounds.low < bounds.high else box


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
    about = "Sums are pooled over a corpus, never averaged over lines. Each line is encoded alone."
    yield Paragraph(about, "muted", introduces=True)
    for title, terms in groups.items():
        yield Heading(title, 3)
        yield fact_table(list(terms.items()))
