"""The curves of a size study as tables."""

from collections.abc import Callable

import numpy as np

from workbench.analysis.inspection.entries import searchable_texts
from workbench.analysis.sizes.curves import Curves, Point
from workbench.core.arrays import Floats, Ints
from workbench.core.table import Column, Numbers, Table
from workbench.core.wording import counted
from workbench.tokenizer.columns import token_column
from workbench.tokenizer.tokenizer import Tokenizer


def size_table(curves: Curves) -> Table:
    few = f"used fewer than {counted(curves.rare, 'time')}" + (
        " in training" if curves.knows_training else ""
    )
    columns: list[Column] = [
        Numbers("Size", "Entries.", along_sizes(curves, lambda point: point.size).astype(np.int64)),
        Numbers(
            "Rare entries",
            f"The share of the learned entries that are {few}.",
            along_sizes(curves, lambda point: point.rare),
            "{:.1%}",
        ),
    ]
    if curves.baseline_f1 is not None:
        scores = along_sizes(curves, lambda point: point.boundary_f1)
        columns.append(Numbers("Boundary F1", "Its cuts against the gold set's.", scores, "{:.3f}"))
    if curves.languages:
        about = "The most tokens that a language takes for the same lines, over the fewest."
        ratios = along_sizes(curves, lambda point: point.worst_over_best)
        columns.append(Numbers("Worst/best", about, ratios, "{:.3f}"))
    for k, sample in enumerate(curves.samples):
        unit = sample.measure.unit
        about = f"Tokens for each of its {sample.measure.units:,} {unit}s."
        columns.append(Numbers(f"{sample.corpus}, per {unit}", about, curves.rates(k), "{:.3f}"))
    used = np.array([point.rare_used for point in curves.points], np.float64).T
    for sample, shares in zip(curves.samples, used, strict=True):
        about = f"Of the learned entries that this text needs, the share that are {few}."
        columns.append(Numbers(f"{sample.corpus}, rare", about, shares, "{:.1%}"))
    return Table(len(curves.points), columns)


def rare_table(curves: Curves, point: Point, tokenizer: Tokenizer) -> tuple[Table, Ints]:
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
    return Table(len(ids), columns), ids


def along_sizes(curves: Curves, value: Callable[[Point], float | None]) -> Floats:
    return np.array(list(map(value, curves.points)), np.float64)
