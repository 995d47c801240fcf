"""A scorecard and the evidence behind it, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.cautions import longest_sound, own_cautions
from workbench.analysis.audit.examples import TOPICS, Evidence
from workbench.analysis.audit.intervals import Bounds
from workbench.analysis.audit.metrics import COUNT, PARALLEL_ONLY, Metric, compared_by, metrics_of
from workbench.analysis.audit.scorecard import UNREADABLE, Cell, Scorecard
from workbench.analysis.audit.train_overlap import TRAINING_UNKNOWN
from workbench.analysis.audit.variants import VARIANTS, Cost
from workbench.core.packed.strings import Strings
from workbench.core.table import (
    Column,
    FigureCell,
    Figures,
    Numbers,
    Table,
    Words,
    name_column,
    number_column,
    word_column,
)
from workbench.core.unicode.display import NO_FIGURE, anchored, display_text, or_dash
from workbench.core.wording import counted

_MOST_PAIRED = 3  # tokenizers
NAME_COLUMNS = 3  # before the figures, in the table of all


@dataclass(frozen=True)
class Estimate(FigureCell):
    """Its `text` is the figure with its interval."""

    figure: str = ""
    bounds: Bounds | None = None


def figure_cell(card: Scorecard, cell: Cell, metric: Metric, tagged: bool = True) -> Estimate:
    value = metric.value(card, cell)
    figure = metric.text(card, cell)
    bounds = metric.bounds(card, cell)
    if metric.key == "premium" and cell.unread and card.reference(cell.corpus):
        figure = UNREADABLE
    if bounds and bounds.low == bounds.high:  # as for the reference itself
        bounds = None
    text, seen = f"{figure} [{bounds.text()}]" if bounds else figure, cell.train_overlap
    about = [f"{figure}, with a 95% interval of {bounds.text()}."] if bounds else []
    if metric.key in PARALLEL_ONLY:
        about.append(f"The text takes {counted(cell.measured.tokens, 'token')}.")
    tag = str(seen) if tagged and seen.share is not None else ""
    warnings = own_cautions(card, cell, metric.key)
    return Estimate(value, text, warnings, tag, " ".join([*about, seen.meaning]), figure, bounds)


def figure_heading(card: Scorecard, metric: Metric) -> str:
    shared = "" if card.shared_overlap == TRAINING_UNKNOWN else card.shared_overlap
    link = "from" if shared == "held out" else "in"
    title = metric.title
    if metric.key == "premium" and len(card.parallel_sets) == 1:
        title += f" against {card.parallel[0]}"
    return title + (f", on text {shared} {link} training" if shared else "")


def one_figure(card: Scorecard, metric: Metric) -> Table:
    """Corpora down, tokenizers across."""
    paired = columns_each(card, metric) == 2
    barred, tagged = compared_by(metric) if paired else metric, not card.shared_overlap
    longest = longest_sound(card, barred)
    columns: list[Column] = [name_column("Corpus", card.corpora)]
    for number, name in enumerate(card.tokenizers):
        cells = [card.cells[name, corpus] for corpus in card.corpora]
        figures = [figure_cell(card, cell, barred, tagged) for cell in cells]
        title = f"{name}, tokens" if paired else name
        if paired:
            own = [figure_cell(card, cell, metric, False) for cell in cells]
            columns.append(Figures(name, f"{name}: {metric.title}", own))
        columns.append(Figures(title, title, figures, number, longest))
    return Table(len(card.corpora), columns)


def columns_each(card: Scorecard, metric: Metric) -> int:
    """For each tokenizer, in `one_figure`. Where there is room, tokens stand beside a premium."""
    return 2 if metric.key in PARALLEL_ONLY and len(card.tokenizers) <= _MOST_PAIRED else 1


def all_figures(card: Scorecard, chosen: Sequence[Metric] = ()) -> Table:
    """A row for each tokenizer on each corpus. With all metrics, intervals and warnings follow."""
    cells, metrics = list(card.cells.values()), chosen or metrics_of(card)
    columns: list[Column] = [
        name_column("Tokenizer", [cell.tokenizer for cell in cells]),
        name_column("Corpus", [cell.corpus for cell in cells]),
        name_column(
            "Text",
            [str(cell.train_overlap) for cell in cells],
            "Whether it was trained on this text.",
        ),
    ]
    figures = [[figure_cell(card, cell, metric, False) for cell in cells] for metric in metrics]
    columns += [Figures(m.title, m.meaning, own) for m, own in zip(metrics, figures, strict=True)]
    if chosen:
        return Table(len(cells), columns)
    warnings = [
        " ".join(dict.fromkeys(text for each in row for text in each.warnings))
        for row in zip(*figures, strict=True)
    ]
    for metric, own in zip(metrics, figures, strict=True):
        if any(each.bounds for each in own):
            for side, end in enumerate(Bounds._fields):
                ends = (each.bounds[side] if each.bounds else None for each in own)
                title, about = f"{metric.title}, {end}", "An end of its 95% interval."
                columns.append(number_column(title, about, ends, "{:,.2f}"))
    return Table(len(cells), [*columns, name_column("Warnings", warnings)])


def baseline_table(rows: Sequence[BaselineRow]) -> Table:
    def numbers(title: str, about: str, values: Sequence[int | None]) -> Figures:
        return Figures(title, about, [FigureCell(n, or_dash(n, COUNT.format)) for n in values])

    return Table(
        len(rows),
        [
            Words("Cut by", "", Strings.of(row.name for row in rows)),
            name_column("Kind", ["baseline" if row.baseline else "tokenizer" for row in rows]),
            numbers("Tokens", "The length of the text.", [row.tokens for row in rows]),
            numbers("Types", "Distinct tokens.", [row.types for row in rows]),
            numbers(
                "Held-out unknowns",
                "In one line in twenty. A baseline knows what the other nineteen hold.",
                [row.unknown for row in rows],
            ),
        ],
    )


def evidence_tables(found: Evidence) -> tuple[Table, Table]:
    """The characters or pairs that cost most, and the words."""
    topic, items, words = TOPICS[found.topic], found.items, found.words

    def shown(k: int) -> str:
        parts, about = " + ".join(map(display_text, items[k].parts)), items[k].about
        return anchored(f"{parts}   {about if found.topic == 'lines' else about[:7]}".rstrip())

    things = Strings.of(f"{item.label} {item.about}".rstrip() for item in items)
    of_items = [
        Words(topic.thing, "", things, None, shown, things.__getitem__),
        Numbers(topic.unit, "", np.array([item.total for item in items], np.int64)),
    ]
    costs, times = np.array([word[1:] for word in words], np.int64).reshape(-1, 2).T
    of_words = [
        word_column("Word", "", Strings.of(word.text for word in words)),
        Numbers(
            f"Total {topic.unit.lower()}",
            f"{topic.unit}, summed over the word's occurrences.",
            costs,
        ),
        Numbers("Occurs", "How often the word occurs.", times),
    ]
    return Table(len(items), of_items, ranked=True), Table(len(words), of_words, ranked=True)


def variant_table(costs: Mapping[str, list[Cost]]) -> Table:
    """Spellings down, and across the tokenizers, by whose names the costs are given."""
    longest = max(abs(cost.change or 0) for own in costs.values() for cost in own)
    columns: list[Column] = [name_column("Spelling", [variant.title for variant in VARIANTS])]
    for number, (name, own) in enumerate(costs.items()):
        cells = [
            FigureCell(
                cost.change if cost.respelled else None,
                cost.verdict if cost.respelled else NO_FIGURE,
                [cost.caution] if cost.caution else [],
                about=cost.in_words,
            )
            for cost in own
        ]
        columns.append(Figures(name, name, cells, number, longest))
    return Table(len(VARIANTS), columns)
