"""The report's sections on fairness, and those that lay out the results of other commands."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.audit.metrics import METRICS
from workbench.analysis.audit.scorecard import Scorecard
from workbench.analysis.sizes.study import SizeStudy
from workbench.project.report import Report
from workbench.render.charts.chart import Chart, Series
from workbench.render.charts.whole import draw_chart
from workbench.render.report.blocks import Block, Box, Heading, Paragraph, Picture, text_room
from workbench.render.report.main_chart import at_quantile
from workbench.render.report.parts import by_tokenizer, figure_box, only_detailed, result_blocks

_RANKS = {"Lowest premium": 0.0, "Middle premium": 0.5, "Highest premium": 1.0}
_DEAR = 2
_ENOUGH_FOR_MIDDLE = 6  # languages


def studies(key: str, report: Report) -> Iterator[Block]:
    if report.studies[key] and key in ("comparisons", "sizes"):
        yield from only_detailed(report)
    for heading, result in report.studies[key]:
        yield Heading(heading, 3)
        if isinstance(result, str):
            yield Paragraph(result, "muted")
            continue
        blocks = list(result_blocks(result))
        if isinstance(result, SizeStudy):
            chart = _size_chart(result)
            drawing = draw_chart(chart, text_room(), text_room() * 0.42)
            blocks.insert(1, Picture(drawing, chart.description))
        yield from blocks


def _size_chart(study: SizeStudy) -> Chart:
    curves = study.curves
    sizes = np.array([point.size for point in curves.points])
    units = sorted({sample.measure.unit for sample in curves.samples}, key=len)
    series = [
        Series(
            each.corpus + (f" (per {each.measure.unit})" if each.measure.unit != units[0] else ""),
            curves.rates(k),
            sizes,
        )
        for k, each in enumerate(curves.samples)
    ]
    label = f"Tokens per {units[0]}"
    return Chart(label, "Entries", label, series, logarithmic="x", mark=curves.suggestion.size)


def fairness(report: Report) -> Iterator[Block]:
    card = report.card
    for names in (names for names in card.parallel_sets if len(names) > 1):
        yield Heading(f"Against {names[0]}", 3)
        yield Paragraph(
            "These figures compare languages within one tokenizer. A tokenizer can be even because "
            "it serves all of them badly, so weigh them against its tokens.",
            "muted",
            introduces=True,
        )
        columns = {name: _evenness(card, name, names[0]) for name in card.tokenizers}
        rows = [
            (title, {n: own[title] for n, own in columns.items()})
            for title in columns[card.tokenizers[0]]
        ]
        yield from by_tokenizer("", rows, card.tokenizers, dict.__getitem__, 1.5)
    yield from studies("fairness", report)


def _evenness(card: Scorecard, tokenizer: str, reference: str) -> dict[str, Box]:
    cells = card.translations(card.cells[tokenizer, reference])
    priced = sorted(filter(card.premium, cells[1:]), key=lambda cell: card.premium(cell) or 0)
    figures, unread = {}, sum(cell.unread for cell in cells)
    for title, share in _RANKS.items():
        if 0 < share < 1 and len(cells) < _ENOUGH_FOR_MIDDLE:
            continue
        cell = at_quantile(priced, share)
        figures[title] = Box(METRICS["premium"].text(card, cell), cell.corpus) if cell else Box("–")
    dear = sum((card.premium(cell) or 0) > _DEAR for cell in priced)
    return figures | {
        f"Languages over {_DEAR}×": Box(f"{dear:,}", f"of {len(priced):,}"),
        "Languages it cannot read": Box(f"{unread:,}", f"of {len(cells):,}"),
        "Gini": figure_box(card, cells[0], METRICS["gini"]),
        "Tokens for all of them": Box(
            "–" if unread else f"{sum(c.measured.tokens for c in cells):,}"
        ),
    }
