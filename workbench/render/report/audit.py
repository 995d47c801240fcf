"""The report's sections on the corpora: what was found on the corpora, and why."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.cautions import longest_sound, own_cautions, shared_cautions
from workbench.analysis.audit.examples import TOPICS
from workbench.analysis.audit.findings import MINOR, Finding
from workbench.analysis.audit.metrics import METRICS, Metric, compared_by, metrics_of
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.train_overlap import MEANINGS
from workbench.analysis.audit.variants import VARIANTS
from workbench.core.unicode.display import WARNING_SIGN
from workbench.core.wording import counted
from workbench.project.report import Report
from workbench.render.causes import draw_cause_legend, draw_causes
from workbench.render.excerpts import draw_examples, draw_line, place_examples
from workbench.render.report.blocks import (
    Block,
    Box,
    Heading,
    Paragraph,
    Picture,
    ReportTable,
    text_room,
)
from workbench.render.report.parts import (
    by_tokenizer,
    colour_of,
    figure_box,
    footnotes,
    only_detailed,
    some_of,
)

_CHARTED = ("premium", "fertility", "characters_per_token", "unknown")
_ILLUSTRATED, _LISTED = 3, 5  # findings of each cause
_KEY = (
    "In the examples, each tint is one token. Red marks an unknown token or a character in "
    "pieces, with a dot for each piece; an upright stroke is a token without a letter."
)


def findings(report: Report) -> Iterator[Block]:
    if not report.findings:
        yield Paragraph("Nothing is unknown, lost or broken, and few words fall into many pieces.")
        return
    yield Paragraph(f"The worst comes first. {_KEY}", "muted", introduces=True)
    for cause in report.diagnosis.causes:
        yield Heading(f"{cause.title} ({cause.level})", 3)
        yield Paragraph(cause.advice, "muted", introduces=True)
        # The worst of each tokenizer goes first, so that one of them cannot fill the section.
        worst = {each.cell.tokenizer: each for each in reversed(cause.findings)}.values()
        told = sorted(cause.findings, key=lambda each: each not in worst)[: _ILLUSTRATED + _LISTED]
        drawn = [each for each in told[:_ILLUSTRATED] if each.level != MINOR]
        for finding in drawn:
            yield from _finding(report, finding)
        if rows := [[Box(each.level), Box(each.sentence)] for each in told if each not in drawn]:
            yield ReportTable((), rows, [0.1, 0.9])
        if rest := len(cause.findings) - len(told):
            yield Paragraph(f"{counted(rest, 'more finding')} of this kind.", "muted")


def _finding(report: Report, finding: Finding) -> Iterator[Block]:
    yield Paragraph(finding.detail, lead=finding.headline, introduces=bool(finding.examples))
    yield from examples(report, finding)


def examples(report: Report, finding: Finding) -> Iterator[Picture]:
    if finding.examples:
        tokenizer = report.subjects[finding.cell.tokenizer].tokenizer
        words = place_examples(tokenizer, finding.examples, not finding.cell.unspaced)
        yield Picture(draw_examples(tokenizer, words, text_room()), " ".join(finding.examples))


def scorecard(report: Report) -> Iterator[Block]:
    card = report.card
    kinds = dict.fromkeys(cell.train_overlap.label for cell in card.cells.values())
    for kind, meaning in MEANINGS.items():
        if kind in kinds:
            lead = "Of each tokenizer here:" if card.shared_overlap else f"{kind.capitalize()}:"
            yield Paragraph(meaning, "muted", lead, introduces=True)
    said: set[str] = set()
    for key in _CHARTED:
        if METRICS[key] in metrics_of(card):
            yield from _chart(card, METRICS[key])
            new = [text for text in shared_cautions(card, key) if text not in said]
            yield from (Paragraph(text, "muted") for text in new)
            said.update(new)


def _chart(card: Scorecard, metric: Metric) -> Iterator[Block]:
    names = card.parallel if metric.key == "premium" else card.corpora
    cells = [cell for cell in card.cells.values() if cell.corpus in names]
    barred = compared_by(metric)
    longest = longest_sound(card, barred)

    train_overlaps = {
        n: {str(card.cells[n, corpus].train_overlap) for corpus in names} for n in card.tokenizers
    }

    def box(corpus: str, name: str) -> Box:
        if not corpus:
            return Box(remark=min(train_overlaps[name]) if len(train_overlaps[name]) == 1 else "")
        cell = card.cells[name, corpus]
        value = barred.value(card, cell)
        bar = min(1.0, value / longest) if value and longest else None
        remark = str(cell.train_overlap) if len(train_overlaps[name]) > 1 else ""
        shown = figure_box(card, cell, metric)
        if barred is not metric:
            shown = replace(shown, text=f"{barred.text(card, cell)} ({shown.text})")
        return replace(shown, remark=remark, bar=bar, colour=colour_of(card, name))

    rows = [(name, name) for name in names]
    if not card.shared_overlap and 1 in map(len, train_overlaps.values()):
        rows.insert(0, ("", ""))  # for a label that holds for a whole column
    heading, meaning = metric.title, metric.meaning
    if barred is not metric:
        heading = "Tokens for the same text"
        meaning = f"In brackets, the premium: {meaning[0].lower()}{meaning[1:]}"
    yield Heading(heading, 3)
    yield Paragraph(meaning, "muted", introduces=True)
    yield from by_tokenizer("Corpus", rows, card.tokenizers, box)
    notes: dict[str, dict[str, list[str]]] = {}
    for cell in cells:
        for text in own_cautions(card, cell, metric.key, brief=True):
            notes.setdefault(text, {}).setdefault(cell.corpus, []).append(cell.tokenizer)
    yield from footnotes({text: _concerned(card, where) for text, where in notes.items()})


def _concerned(card: Scorecard, where: dict[str, list[str]]) -> list[str]:
    """`where` holds the tokenizers, by corpus."""
    groups: dict[str, list[str]] = {}
    for corpus, names in where.items():
        for name in [""] if len(names) == len(card.tokenizers) else names:
            groups.setdefault(name, []).append(corpus)
    return [(f"{name} on " if name else "") + some_of(corpora) for name, corpora in groups.items()]


def causes(report: Report) -> Iterator[Block]:
    card, room = report.card, text_room()
    yield from only_detailed(report)
    yield Paragraph(
        "Every cut inside a word has exactly one cause. Only missing entries, unknown characters "
        "and bytes can be mended by new entries.",
        introduces=True,
    )
    titles = ", ".join(TOPICS[cause].title for cause in CAUSES)
    yield Picture(draw_cause_legend(room), titles, introduces=True)
    for name in card.tokenizers:
        rows = []
        for corpus in report.detailed:
            measured = card.cells[name, corpus].measured
            told = ", ".join(f"{TOPICS[cause].title} {n:,}" for cause, n in measured.causes if n)
            bar = Box(told, picture=draw_causes(measured.totals, room * 0.67))
            rows.append([Box(corpus), bar, Box(f"{measured.totals['cuts']:,}")])
        yield Heading(name, 3)
        yield ReportTable(["Corpus", "Share of the cuts", "Cuts"], rows, [0.19, 0.69, 0.12], [2])


def samples(report: Report) -> Iterator[Block]:
    if not report.samples:
        return
    yield from only_detailed(report)
    yield Paragraph("The lines were chosen by their length alone.", "muted", introduces=True)
    for corpus, line in report.samples.items():
        rows = [
            [
                Box(name),
                Box(line, picture=draw_line(subject.tokenizer, line, text_room() * 0.64)),
                Box(counted(len(subject.tokenizer.place(line)), "token")),
            ]
            for name, subject in report.subjects.items()
        ]
        yield Heading(corpus, 3)
        yield ReportTable((), rows, [0.22, 0.66, 0.12], [2])


def variants(report: Report) -> Iterator[Block]:
    card = report.card

    def box(row: tuple[str, int], name: str) -> Box:
        cost = report.variants[name, row[0]][row[1]]
        doubtful = bool(cost.caution)
        return Box((f"{WARNING_SIGN} " if doubtful else "") + cost.verdict, doubtful=doubtful)

    yield from only_detailed(report)
    yield Paragraph(
        "The change in tokens when a corpus is spelled in another way. Corpora that a variant "
        f"does not touch are left out. {WARNING_SIGN} means that unknown tokens hide the cost.",
        "muted",
        introduces=True,
    )
    for number, variant in enumerate(VARIANTS):
        touched = [
            (corpus, (corpus, number))
            for corpus in report.detailed
            if any(report.variants[name, corpus][number].respelled for name in card.tokenizers)
        ]
        if touched:
            yield Heading(variant.title, 3)
            yield Paragraph(variant.meaning, "muted", introduces=True)
            yield from by_tokenizer("Corpus", touched, card.tokenizers, box)
