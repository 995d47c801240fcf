"""Table 1 of Sennrich et al.: tokens, types and unknowns under cuts that need no training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BaselineRow:
    name: str
    tokens: int
    types: int
    unknown: int | None  # in the one line in twenty; None without such lines
    baseline: bool = True
