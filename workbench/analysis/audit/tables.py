"""A scorecard and the evidence behind it, as tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.cautions import longest_sound, own_cautions
from workbench.analysis.audit.examples import TOPICS, Evidence
from workbench.analysis.audit.metrics import COUNT, Metric, compared_by, metrics_of
from workbench.analysis.audit.scorecard import Cell, Scorecard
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
    word_column,
)
from workbench.core.unicode.display import NO_FIGURE, anchored, display_text, or_dash

NAME_COLUMNS = 3  # before the figures, in the table of all


def figure_cell(card: Scorecard, cell: Cell, metric: Metric, tagged: bool = True) -> FigureCell:
    warnings = own_cautions(card, cell, metric.key)
    value, text = metric.value(card, cell), metric.text(card, cell)
    return FigureCell(
        value, text, warnings, str(cell.train_overlap) if tagged else "", cell.train_overlap.meaning
    )


def figure_heading(card: Scorecard, metric: Metric) -> str:
    shared = card.shared_overlap
    link = "from" if shared == "held out" else "in"
    return metric.title + (f", on text {shared} {link} training" if shared else "")


def one_figure(card: Scorecard, metric: Metric) -> Table:
    """Corpora down, tokenizers across."""
    barred, tagged = compared_by(metric), not card.shared_overlap
    longest = longest_sound(card, barred)
    columns: list[Column] = [name_column("Corpus", card.corpora)]
    for number, name in enumerate(card.tokenizers):
        cells = [card.cells[name, corpus] for corpus in card.corpora]
        figures = [figure_cell(card, cell, barred, tagged) for cell in cells]
        title = name if barred is metric else f"{name}, tokens"
        if barred is not metric:
            own = [figure_cell(card, cell, metric, False) for cell in cells]
            columns.append(Figures(name, f"{name}: {metric.title}", own))
        columns.append(Figures(title, title, figures, number, longest))
    return Table(len(card.corpora), columns)


def columns_each(metric: Metric) -> int:
    """For each tokenizer, in `one_figure`."""
    return 1 if compared_by(metric) is metric else 2


def all_figures(card: Scorecard, chosen: Sequence[Metric] = ()) -> Table:
    """A row for each tokenizer on each corpus. With all metrics, a last column has the warnings."""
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
    return Table(len(cells), [*columns, name_column("Warnings", warnings)])


def baseline_table(rows: Sequence[BaselineRow]) -> Table:
    def numbers(title: str, about: str, values: Sequence[int | None]) -> Figures:
        return Figures(title, about, [FigureCell(n, or_dash(n, COUNT)) for n in values])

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
        Numbers("In all", f"{topic.unit}, summed over the word's occurrences.", costs),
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
