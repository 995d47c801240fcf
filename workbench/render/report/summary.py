"""The first page: the answer in sentences, the main chart, the chief causes and what to do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from workbench.analysis.audit.findings import MINOR
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.audit.verdicts import FLATTERED, Verdict
from workbench.core.paths import APPLICATION
from workbench.core.version import VERSION
from workbench.core.wording import counted
from workbench.project.report import Report
from workbench.render.charts.whole import draw_chart
from workbench.render.report.audit import examples
from workbench.render.report.blocks import Block, Heading, Paragraph, Picture, SummaryEnd, text_room
from workbench.render.report.main_chart import Captioned, every_corpus, spread
from workbench.render.report.pages import height_of, page_height
from workbench.render.report.parts import some_of

_MOST_CAUSES, _MOST_VERDICTS = 3, 8
_MOST_BARS = 36
_SPARE = 12  # pixels
_TIGHTEST, _LOOSEST = 0.82, 1.15  # of a chart's own height


def summary(report: Report) -> Iterator[Block]:
    """It fills at most a page. Verdicts that find no room there follow it."""
    verdicts = report.diagnosis.verdicts
    for count in range(min(len(verdicts), _MOST_VERDICTS), 0, -1):
        before, after = list(_answer(report, verdicts[:count])), list(_causes(report))
        room = page_height() - height_of([*before, *after])
        if figure := _figure(report.card, report.card.tokenizers[:count], room):
            break
    illustrated = list(_causes(report, illustrated=True))
    if height_of([*before, *figure, *illustrated]) <= page_height():
        after = illustrated
    yield from (*before, *figure, *after, SummaryEnd())
    if verdicts[count:]:
        yield Heading("The other tokenizers")
        yield from map(_verdict, verdicts[count:])


def _answer(report: Report, verdicts: Sequence[Verdict]) -> Iterator[Block]:
    card = report.card
    yield Heading(report.title, 1)
    yield Paragraph(f"{report.project} · {date.today()} · {APPLICATION} {VERSION}", "muted")
    yield Paragraph(" ".join(filter(None, [_basis(card), _thriftiest(card)])))
    yield from map(_verdict, verdicts)
    if others := len(card.tokenizers) - len(verdicts):
        yield Paragraph(f"The next page has {counted(others, 'more tokenizer')}.", "muted")
    told = {each.tokenizer for each in verdicts if each.reason.endswith(FLATTERED)}
    seen = dict.fromkeys(
        cell.tokenizer
        for cell in card.cells.values()
        if cell.train_overlap.flatters and cell.tokenizer not in told
    )
    if seen:
        flattered = f"Having been trained on some of this text flatters {some_of(list(seen))}."
        yield Paragraph(flattered, "warning")
    yield from (Paragraph(note, "warning") for note in card.notes)


def _verdict(verdict: Verdict) -> Paragraph:
    return Paragraph(verdict.reason, lead=verdict.headline)


def _basis(card: Scorecard) -> str:
    count, lines = len(card.corpora), "the held-out lines of " if card.held_only else ""
    corpora = some_of(card.corpora) if count <= 7 else counted(count, "corpus", "corpora")
    if len(card.parallel_sets) == 1 and len(card.parallel) == count > 1:
        return (
            f"Measured on {lines}the same text in {corpora}, with {card.parallel[0]} as reference."
        )
    return f"Measured on {lines}{corpora}."


def _thriftiest(card: Scorecard) -> str:
    """Tokens for the same text are what compares one tokenizer with another."""
    wins = Counter[str]()
    for corpus in card.corpora:
        cells = [card.cells[name, corpus] for name in card.tokenizers]
        readers = sorted(
            (cell.measured.tokens, cell.tokenizer) for cell in cells if not cell.unread
        )
        if len(readers) == 1 or (readers and readers[0][0] < readers[1][0]):
            wins[readers[0][1]] += 1
    if len(card.tokenizers) < 2 or not wins:
        return ""
    (best, count), *others = wins.most_common(2)
    told = f"Of the tokenizers that can read a text, {best} needs the fewest tokens"
    if count == len(card.corpora):
        return f"{told}{' for every one' if count > 1 else ''}."
    rest = "".join(f", and {name} for {number:,}" for name, number in others)
    return f"{told} for {count:,} of the {len(card.corpora):,}{rest}."


def _causes(report: Report, illustrated: bool = False) -> Iterator[Block]:
    causes = [cause for cause in report.diagnosis.causes if cause.level != MINOR]
    yield Heading("The chief causes, and what to do" if causes else "What to do", 3)
    key = " Each tint is a token, and any dot a piece of a letter."
    for cause in causes[:_MOST_CAUSES]:
        where = replace(cause, findings=[each for each in cause.findings if each.level != MINOR])
        yield Paragraph(f"{where.sentence} {cause.advice}", lead=f"{cause.title}.")
        if illustrated and (worst := cause.findings[0]).examples:
            yield Paragraph(f"{worst.headline}{key}", "muted")
            key = ""
            yield from examples(report, worst)
    if not causes:
        yield Paragraph("Nothing needs mending for these texts.")


def _figure(card: Scorecard, tokenizers: Sequence[str], room: float) -> list[Block]:
    """The fullest chart that fits, if any does."""
    charts: list[Captioned] = [every_corpus(card, tokenizers)]
    if len(charts[0].chart.groups) > 3:
        charts.append(spread(card, tokenizers))
    for chart, text in charts:
        if len(chart.groups) * len(chart.series) > _MOST_BARS:
            continue
        caption, drawing = Paragraph(text, "muted"), draw_chart(chart, text_room())
        excess = height_of([Picture(drawing, text), caption]) + _SPARE - room
        if excess > (1 - _TIGHTEST) * drawing.height:
            continue
        height = min(drawing.height * _LOOSEST, drawing.height - excess)
        return [Picture(draw_chart(chart, text_room(), height), chart.description), caption]
    return []
