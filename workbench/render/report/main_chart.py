"""The one figure that best answers the question, as a chart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.cautions import own_cautions
from workbench.analysis.audit.metrics import METRICS, Metric
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.render.charts.chart import Chart, Series

_SPREAD = {"Lowest": 0.0, "Middle": 0.5, "Highest": 1.0}


class Captioned(NamedTuple):
    chart: Chart
    caption: str


def main_metric(card: Scorecard) -> Metric:
    if len(card.parallel) > 1:
        return METRICS["premium"]
    unspaced = all(cell.unspaced for cell in card.cells.values())
    return METRICS["characters_per_token" if unspaced else "fertility"]


def charted_corpora(card: Scorecard) -> list[str]:
    if main_metric(card).key != "premium":
        return list(card.corpora)
    return [name for name in card.parallel if card.reference(name) != name]


def ranked(card: Scorecard, tokenizer: str) -> list[Cell]:
    """The cells whose main figure means something, from the lowest to the highest."""
    metric = main_metric(card)
    cells = [card.cells[tokenizer, corpus] for corpus in charted_corpora(card)]
    sound = [
        cell
        for cell in cells
        if metric.value(card, cell) is not None and not cell.unread
        if not (metric.key == "fertility" and cell.unspaced and not cell.treebank_words)
    ]
    return sorted(sound, key=lambda cell: metric.value(card, cell) or 0)


def at_quantile(cells: Sequence[Cell], share: float) -> Cell | None:
    """Of two in the middle, the lower."""
    return cells[int(share * (len(cells) - 1))] if cells else None


def every_corpus(card: Scorecard, tokenizers: Sequence[str]) -> Captioned:
    corpora, series = charted_corpora(card), []
    for name in tokenizers:
        cells = [card.cells[name, corpus] for corpus in corpora]
        remarks = ["cannot read it" if cell.unread else "" for cell in cells]
        series.append(_series(card, name, cells, remarks))
    return _captioned(card, series, corpora, "")


def spread(card: Scorecard, tokenizers: Sequence[str]) -> Captioned:
    """For more corpora than a page has room for."""
    ranks, series = [ranked(card, name) for name in tokenizers], []
    for title, share in _SPREAD.items():
        cells = [at_quantile(own, share) for own in ranks]
        remarks = [cell.corpus if cell else "cannot read any" for cell in cells]
        series.append(_series(card, title, cells, remarks))
    total = len(charted_corpora(card))
    groups = [f"{name} ({len(own):,})" for name, own in zip(tokenizers, ranks, strict=True)]
    about = f" Beside each name is how many of the {total:,} corpora it can be measured on."
    return _captioned(card, series, groups, about)


def _series(
    card: Scorecard, name: str, cells: Sequence[Cell | None], remarks: Sequence[str]
) -> Series:
    metric = main_metric(card)
    values = [metric.value(card, cell) if cell else None for cell in cells]
    bounds = [(metric.bounds(card, cell) if cell else None) or (None, None) for cell in cells]
    low, high = np.array(bounds, np.float64).T
    doubtful = [
        bool(cell and value is not None and own_cautions(card, cell, metric.key))
        for cell, value in zip(cells, values, strict=True)
    ]
    y = np.array(values, np.float64)
    return Series(name, y, doubtful=doubtful, low=low, high=high, remarks=remarks)


def _captioned(
    card: Scorecard, series: list[Series], groups: Sequence[str], more: str
) -> Captioned:
    metric = main_metric(card)
    if any(each.interval(at) for each in series for at in range(len(groups))):
        more += " In brackets are 95% intervals."
    if metric.key != "premium":
        chart = Chart(metric.title, "", metric.title, series, groups, pattern="{:.2f}")
        return Captioned(chart, metric.meaning + more)
    first, *others = (names[0] for names in card.parallel_sets)
    label = f"Tokens for the same text, as a multiple of {'the reference' if others else first}"
    caption = "The premium compares languages within one tokenizer, not one tokenizer with another."
    return Captioned(Chart(metric.title, "", label, series, groups, 1, "{:.2f}×"), caption + more)
