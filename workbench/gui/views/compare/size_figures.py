"""The curves of a size study as plots."""

from collections.abc import Sequence

import numpy as np

from workbench.analysis.sizes import Curves, along_sizes
from workbench.core import Floats
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.render import Series


def plot_curves(
    curves: Curves, tokens: SeriesPlot, rare: SeriesPlot, f1: SeriesPlot, fairness: SeriesPlot
) -> None:
    """The corpora have the same colours in each."""
    sizes, samples = along_sizes(curves, lambda point: point.size).astype(np.int64), curves.samples

    def show(plot: SeriesPlot, named: Sequence[tuple[str, Floats]], pattern: str) -> None:
        last = len(named) - 1 if plot is not tokens else None  # the whole, or the baseline
        plot.show_curves(
            [Series(name, y, sizes, reference=k == last) for k, (name, y) in enumerate(named)],
            lambda k, at: f"{named[k][0]} at {sizes[at]:,}: {pattern.format(named[k][1][at])}",
        )

    units = list(dict.fromkeys(sample.measure.unit for sample in samples))
    marked = [
        s.corpus + (" (per character)" if s.measure.spaceless and len(units) > 1 else "")
        for s in samples
    ]
    tokens.name(f"Tokens per {min(units, key=len)}", "Size", "Tokens", "x")
    show(tokens, [(name, curves.rates(k)) for k, name in enumerate(marked)], "{:.3f}")
    rare.name("Rare entries", "Size", "% of entries", "x")
    used = 100 * np.array([point.rare_used for point in curves.points], np.float64).T
    own = [(sample.corpus, shares) for sample, shares in zip(samples, used, strict=True)]
    show(
        rare,
        [*own, ("whole vocabulary", 100 * along_sizes(curves, lambda point: point.rare))],
        "{:.1f}%",
    )
    fairness.setVisible(bool(curves.languages))
    if curves.languages:
        ratios = along_sizes(curves, lambda point: point.worst_over_best)
        fairness.name("Fairness", "Size", "Worst over best", "x")
        fairness.show_curves(
            [Series("worst over best", ratios, sizes, reference=True)],
            lambda _, at: f"At {sizes[at]:,}: {ratios[at]:.3f} times",
            level=1,
        )
    f1.setVisible(curves.baseline_f1 is not None)
    if curves.baseline_f1 is not None:
        f1.name("Boundary F1", "Size", "F1", "x")
        everywhere = ("cut everywhere", np.full(len(sizes), curves.baseline_f1))
        show(f1, [("its cuts", along_sizes(curves, lambda p: p.boundary_f1)), everywhere], "{:.3f}")
