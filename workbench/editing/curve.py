"""The tokens saved against the entries added, from which to choose how many to add."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.table import Numbers, Shares, Table, name_column
from workbench.core.wording import counted, percent
from workbench.editing.draft import Addition

CURVE_ENTRIES = 20_000  # as far as the curve goes
_POINTS = 80
_ROUND_SIZES = (10, 50, 100, 500, 1000, 2000, 5000, 10_000)


@dataclass(frozen=True, eq=False)
class SavingsCurve:
    entries: Ints
    saved: Floats  # the share of the training lines' tokens
    knee: int

    @classmethod
    def of(cls, ranked: Sequence[Addition], tokens_left: int) -> "SavingsCurve":
        """The knee is where one more entry saves less than the average of them all.

        It comes after every entry that removes unknowns.
        """
        saved = np.cumsum([0, *(each.tokens for each in ranked)])
        most, first = len(ranked), 0
        while first < most and not ranked[first].tokens:
            first += 1
        chord = np.linspace(saved[first], saved[-1], most - first + 1)
        lead = (saved[first:] - chord)[::-1]  # of equally good places, the last
        knee = min(_rounded_up(most - int(lead.argmax())), most)
        points = [_rounded_up(round(size)) for size in np.geomspace(1, most, _POINTS)]
        entries = np.unique(np.minimum([*points, *_ROUND_SIZES, knee], most))
        return cls(entries, saved[entries] / (saved[-1] + tokens_left), knee)

    def describe(self, point: int) -> str:
        size = counted(self.entries.item(point), "entry", "entries")
        return f"{size}: {percent(self.saved.item(point))} of the tokens saved"

    @property
    def sentence(self) -> str:
        at_knee = self.saved.item(int(np.searchsorted(self.entries, self.knee)))
        return (
            f"The gain slows at about {counted(self.knee, 'entry', 'entries')}, which save "
            f"{percent(at_knee)} of the training lines' tokens; {self.entries[-1]:,} would save "
            f"{percent(self.saved.item(-1))}."
        )

    def table(self) -> Table:
        rows = np.isin(self.entries, [*_ROUND_SIZES, self.knee, self.entries[-1]])
        entries = self.entries[rows]
        columns = [
            Numbers("Entries", "", entries),
            Shares("Tokens saved", "In the training lines.", self.saved[rows]),
            name_column("", ["the knee" if size == self.knee else "" for size in entries]),
        ]
        return Table(len(entries), columns)

    def to_json(self) -> dict[str, Any]:
        points = zip(self.entries.tolist(), self.saved.tolist(), strict=True)
        return {"knee": self.knee, "points": [{"entries": x, "saved": y} for x, y in points]}


def _rounded_up(size: int) -> int:
    """To two significant digits."""
    unit: int = 10 ** max(len(str(size)) - 2, 0)
    return -(-size // unit) * unit
