"""What is known of one tokenizer on one corpus: its counts, and the evidence behind them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from msgspec import Meta

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.intervals import Resampled
from workbench.core.arrays import Ints
from workbench.core.unicode.display import Surface

KEPT = 300  # of each list of words and pairs
EXCERPT = 30  # characters on each side of a difference

# The bounds are checked when kept figures are read.
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Character = Annotated[str, Meta(min_length=1, max_length=1)]


class CostlyWord(NamedTuple):
    text: str
    cost: Positive  # summed over its occurrences
    occurrences: Positive


@dataclass(frozen=True, eq=False)
class Measurement:
    """Everything is summed over the corpus. Rankings put the largest first.

    Projects keep these. Raise `kept.FORMAT` if a field or its figure changes.
    """

    size: Positive
    pre_tokenizers: str  # spelled out, to tell whether two tokenizers split alike
    uses: Ints  # of the entries that are used
    lines: Count
    words: Count
    word_types: Count
    bytes: Count
    unknown: Count
    held_unknown: Count  # in the one line in twenty
    fallback: Count
    continued_types: Count
    changed_lines: Count
    bits_per_character: float | None
    totals: Counter[str]  # by topic of `tally.py`
    characters: Mapping[str, dict[Character, Positive]]  # by topic
    costly_words: Mapping[str, list[CostlyWord]]
    missing_pairs: list[tuple[Surface, Surface, Positive]]
    commonest: list[tuple[Surface, Positive]]
    changed_examples: list[tuple[str, str]]  # a line and its decoding, where they first differ
    rewrites: dict[Character, str]  # those that the normalizer does not leave as they are
    resampled_tokens: Resampled | None
    resampled_words: Resampled | None

    @cached_property
    def tokens(self) -> int:
        return int(self.uses.sum())

    @property
    def causes(self) -> list[tuple[str, int]]:
        return sorted(((cause, self.totals[cause]) for cause in CAUSES), key=lambda c: -c[1])

    @property
    def unknown_share(self) -> float:
        """Of the characters."""
        return self.totals["swallowed"] / max(self.totals["characters"], 1)
