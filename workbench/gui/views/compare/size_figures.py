"""The curves of a size study as plots and tables."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.base.arrays import Floats, Ints
from workbench.base.wording import counted
from workbench.gui.views.base import token_column
from workbench.gui.widgets.columns import Column, Numbers, TableData
from workbench.gui.widgets.series_plot import Series, SeriesPlot
from workbench.studies.entries import searchable_texts
from workbench.studies.size_curves import Curves, Point
from workbench.tokenizer.tokenizer import Tokenizer


def plot_curves(curves: Curves, tokens: SeriesPlot, rare: SeriesPlot, f1: SeriesPlot) -> None:
    """The corpora have the same colours in each."""
    sizes, samples = _each(curves, lambda point: point.size).astype(np.int64), curves.samples

    def show(plot: SeriesPlot, named: Sequence[tuple[str, Floats]], pattern: str) -> None:
        last = len(named) - 1 if plot is not tokens else None  # the whole, or the baseline
        plot.show_curves(
            [Series(name, y, sizes, reference=k == last) for k, (name, y) in enumerate(named)],
            lambda k, at: f"{named[k][0]} at {sizes[at]:,}: {pattern.format(named[k][1][at])}",
        )

    units = list(dict.fromkeys(sample.measure.unit for sample in samples))
    marked = [
        s.corpus + " (per character)" * (s.measure.spaceless and len(units) > 1) for s in samples
    ]
    tokens.name(f"Tokens per {min(units, key=len)}", "Size", "Tokens", "x")
    show(tokens, [(name, curves.rates(k)) for k, name in enumerate(marked)], "{:.3f}")
    rare.name("Rare entries", "Size", "% of entries", "x")
    used = 100 * np.array([point.rare_used for point in curves.points], np.float64).T
    own = [(sample.corpus, shares) for sample, shares in zip(samples, used, strict=True)]
    show(
        rare, [*own, ("whole vocabulary", 100 * _each(curves, lambda point: point.rare))], "{:.1f}%"
    )
    f1.setVisible(curves.baseline_f1 is not None)
    if curves.baseline_f1 is not None:
        f1.name("Boundary F1", "Size", "F1", "x")
        everywhere = ("cut everywhere", np.full(len(sizes), curves.baseline_f1))
        show(f1, [("its cuts", _each(curves, lambda p: p.boundary_f1)), everywhere], "{:.3f}")


def size_table(curves: Curves) -> TableData:
    few = f"used fewer than {counted(curves.rare, 'time')}" + " in training" * curves.knows_training
    columns: list[Column] = [
        Numbers("Size", "Entries.", _each(curves, lambda point: point.size).astype(np.int64)),
        Numbers(
            "Rare entries",
            f"The share of the learned entries that are {few}.",
            _each(curves, lambda point: point.rare),
            "{:.1%}",
        ),
    ]
    if curves.baseline_f1 is not None:
        scores = _each(curves, lambda point: point.boundary_f1)
        columns.append(Numbers("Boundary F1", "Its cuts against the gold set's.", scores, "{:.3f}"))
    for k, sample in enumerate(curves.samples):
        unit = sample.measure.unit
        about = f"Tokens for each of its {sample.measure.units:,} {unit}s."
        columns.append(Numbers(f"{sample.corpus}, per {unit}", about, curves.rates(k), "{:.3f}"))
    used = np.array([point.rare_used for point in curves.points], np.float64).T
    for sample, shares in zip(curves.samples, used, strict=True):
        about = f"Of the learned entries that this text needs, the share that are {few}."
        columns.append(Numbers(f"{sample.corpus}, rare", about, shares, "{:.1%}"))
    return TableData(len(curves.points), columns)


def rare_table(curves: Curves, point: Point, tokenizer: Tokenizer) -> tuple[TableData, Ints]:
    """With the ids of its rows: the rare entries, those that the corpora need most first."""
    ids = point.learned[point.seldom[point.learned]]
    ids = ids[np.argsort(-np.sum(point.uses, axis=0)[ids], kind="stable")]
    columns: list[Column] = [
        token_column("Entry", "", tokenizer, lambda: searchable_texts(tokenizer), ids)
    ]
    if curves.knows_training:
        columns.append(Numbers("In training", "Its uses at this size.", point.trained[ids]))
    for sample, uses in zip(curves.samples, point.uses, strict=True):
        columns.append(Numbers(f"In {sample.corpus}", "Its uses in the measured text.", uses[ids]))
    return TableData(len(ids), columns), ids


def _each(curves: Curves, value: Callable[[Point], float | None]) -> Floats:
    return np.array(list(map(value, curves.points)), np.float64)
