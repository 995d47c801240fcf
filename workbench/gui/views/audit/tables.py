"""A scorecard as the tables of its page."""

from collections.abc import Sequence

from workbench.audit.baselines import Row
from workbench.audit.cautions import longest_sound, own_cautions
from workbench.audit.metrics import COUNT, Metric, compared_by, metrics_of
from workbench.audit.scorecard import Cell, Scorecard
from workbench.gui.views.audit.figures import Figures, Shown
from workbench.gui.widgets.columns import Column, TableData, Words
from workbench.render.theme import series_colour
from workbench.text.display import or_dash
from workbench.text.strings import Strings

NAME_COLUMNS = 3  # before the figures, in the table of all


def names(title: str, texts: Sequence[str], about: str = "") -> Words:
    widest = max(texts, key=len, default="")[:24] + "  "
    return Words(title, about, Strings.of(texts), tip=texts.__getitem__, sample=widest)


def shown(card: Scorecard, cell: Cell, metric: Metric, tagged: bool = True) -> Shown:
    warnings = own_cautions(card, cell, metric.key)
    value, text = metric.value(card, cell), metric.text(card, cell)
    return Shown(value, text, warnings, str(cell.exposure) if tagged else "", cell.exposure.meaning)


def heading(card: Scorecard, metric: Metric) -> str:
    shared = card.shared_exposure
    link = "from" if shared == "held out" else "in"
    return metric.title + f", on text {shared} {link} training" * bool(shared)


def one_figure(card: Scorecard, metric: Metric) -> TableData:
    """Corpora down, tokenizers across."""
    barred, tagged = compared_by(metric), not card.shared_exposure
    longest = longest_sound(card, barred)
    columns: list[Column] = [names("Corpus", card.corpora)]
    for number, name in enumerate(card.tokenizers):
        cells = [card.cells[name, corpus] for corpus in card.corpora]
        figures = [shown(card, cell, barred, tagged) for cell in cells]
        title = name if barred is metric else f"{name}, tokens"
        if barred is not metric:
            own = [shown(card, cell, metric, False) for cell in cells]
            columns.append(Figures(name, f"{name}: {metric.title}", own))
        columns.append(Figures(title, title, figures, series_colour(number), longest))
    return TableData(len(card.corpora), columns)


def columns_each(metric: Metric) -> int:
    """For each tokenizer, in `one_figure`."""
    return 1 if compared_by(metric) is metric else 2


def all_figures(card: Scorecard) -> TableData:
    """A row for each tokenizer on each corpus."""
    cells, metrics = list(card.cells.values()), metrics_of(card)
    columns: list[Column] = [
        names("Tokenizer", [cell.tokenizer for cell in cells]),
        names("Corpus", [cell.corpus for cell in cells]),
        names(
            "Text", [str(cell.exposure) for cell in cells], "Whether it was trained on this text."
        ),
    ]
    figures = [[shown(card, cell, metric, False) for cell in cells] for metric in metrics]
    columns += [Figures(m.title, m.meaning, own) for m, own in zip(metrics, figures, strict=True)]
    warnings = [
        " ".join(dict.fromkeys(text for each in row for text in each.warnings))
        for row in zip(*figures, strict=True)
    ]
    return TableData(len(cells), [*columns, names("Warnings", warnings)])


def baselines(rows: Sequence[Row]) -> TableData:
    def numbers(title: str, about: str, values: Sequence[int | None]) -> Figures:
        return Figures(title, about, [Shown(n, or_dash(n, COUNT)) for n in values])

    return TableData(
        len(rows),
        [
            Words("Cut by", "", Strings.of(row.name for row in rows)),
            names("Kind", ["baseline" if row.baseline else "tokenizer" for row in rows]),
            numbers("Tokens", "The length of the text.", [row.tokens for row in rows]),
            numbers("Types", "Distinct tokens.", [row.types for row in rows]),
            numbers(
                "Held-out unknowns",
                "In one line in twenty. A baseline knows what the other nineteen hold.",
                [row.unknown for row in rows],
            ),
        ],
    )
