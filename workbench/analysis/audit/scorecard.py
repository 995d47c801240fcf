"""Tokenizers × corpora: the measurements, and the figures that compare parallel corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.analysis.audit.intervals import Bounds, ratio_bounds
from workbench.analysis.audit.measurement import Measurement
from workbench.analysis.audit.train_overlap import TrainOverlap
from workbench.core.arrays import Ints
from workbench.core.unicode.scripts import lacks_spaces

MANY_UNKNOWN = 0.01  # of the characters or tokens; more flatters a count of tokens
MOSTLY_UNREAD = 0.1  # with more of the characters unknown, a count of tokens means nothing
FAIR_PREMIUM = 1.25  # anything below it counts as fair
UNREADABLE = "unreadable"
RENYI_ORDER = 2.5


@dataclass(frozen=True, eq=False)
class Cell:
    tokenizer: str
    corpus: str
    train_overlap: TrainOverlap
    measured: Measurement
    treebank_words: int = 0

    @property
    def words(self) -> int:
        return self.treebank_words or self.measured.words

    @cached_property
    def unread(self) -> bool:
        return self.measured.unknown_share > MOSTLY_UNREAD

    @cached_property
    def unspaced(self) -> bool:
        """Whether the text puts no spaces between its words."""
        counts = self.measured.characters.get("characters", {})
        codes = np.fromiter(map(ord, counts), np.int64)
        return lacks_spaces(codes, np.fromiter(counts.values(), np.int64), self.measured.words)


@dataclass(frozen=True, eq=False)
class Scorecard:
    tokenizers: Sequence[str]
    corpora: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]  # by tokenizer and corpus
    parallel_sets: Sequence[Sequence[str]] = ()  # each begins with its reference
    held_only: bool = False
    notes: tuple[str, ...] = ()

    @cached_property
    def parallel(self) -> list[str]:
        """The corpora of all sets."""
        return [name for names in self.parallel_sets for name in names]

    @cached_property
    def _set_of(self) -> dict[str, Sequence[str]]:
        return {name: names for names in self.parallel_sets for name in names}

    @cached_property
    def splits_differ(self) -> bool:
        """Whether the tokenizers have different pre-tokenizers."""
        return len({cell.measured.pre_tokenizers for cell in self.cells.values()}) > 1

    @cached_property
    def shared_overlap(self) -> str:
        """That of every cell; nothing if they differ."""
        first, *others = {str(cell.train_overlap) for cell in self.cells.values()}
        return "" if others else first

    def of_corpus(self, corpus: str) -> "Scorecard":
        """With the reference of its translations."""
        names = list(dict.fromkeys([self.reference(corpus) or corpus, corpus]))
        cells = {key: cell for key, cell in self.cells.items() if cell.corpus in names}
        return replace(self, corpora=names, cells=cells, parallel_sets=[names] if names[1:] else [])

    def rivals(self, cell: Cell) -> list[Cell]:
        """The other tokenizers on the same corpus."""
        return [self.cells[name, cell.corpus] for name in self.tokenizers if name != cell.tokenizer]

    def translations(self, cell: Cell) -> list[Cell]:
        """The same tokenizer on each corpus of this one's parallel set, the reference first."""
        return [self.cells[cell.tokenizer, name] for name in self._set_of.get(cell.corpus, ())]

    def reference(self, corpus: str) -> str | None:
        """The corpus that its premium is against."""
        return self._set_of[corpus][0] if corpus in self._set_of else None

    def premium(self, cell: Cell) -> float | None:
        base = self._base(cell)
        return cell.measured.tokens / base.measured.tokens if base else None

    def premium_bounds(self, cell: Cell) -> Bounds | None:
        if not (base := self._base(cell)):
            return None
        return ratio_bounds(cell.measured.resampled_tokens, base.measured.resampled_tokens)

    def premium_low(self, cell: Cell) -> float | None:
        return bounds.low if (bounds := self.premium_bounds(cell)) else None

    def premium_high(self, cell: Cell) -> float | None:
        return bounds.high if (bounds := self.premium_bounds(cell)) else None

    def fertility_bounds(self, cell: Cell) -> Bounds | None:
        if cell.treebank_words:  # they are known for the whole text, not line by line
            return None
        return ratio_bounds(cell.measured.resampled_tokens, cell.measured.resampled_words)

    def fertility_low(self, cell: Cell) -> float | None:
        return bounds.low if (bounds := self.fertility_bounds(cell)) else None

    def fertility_high(self, cell: Cell) -> float | None:
        return bounds.high if (bounds := self.fertility_bounds(cell)) else None

    def _base(self, cell: Cell) -> Cell | None:
        """The same tokenizer on the reference, if the two can be compared."""
        if (reference := self.reference(cell.corpus)) is None:
            return None
        base = self.cells[cell.tokenizer, reference]
        return (
            None if any(each.unread or not each.measured.tokens for each in (base, cell)) else base
        )

    def thriftier(self, cell: Cell) -> Cell | None:
        """The rival that needs the fewest tokens, of those with fewer and yet a higher premium."""
        own = self.premium(cell)
        found = [
            rival
            for rival in self.rivals(cell)
            if own and own < (self.premium(rival) or 0)
            if rival.measured.tokens < cell.measured.tokens
        ]
        return min(found, key=lambda rival: rival.measured.tokens, default=None)

    def gini(self, cell: Cell) -> float | None:
        cells = self.translations(cell)
        if len(cells) < 2 or any(each.unread or not each.measured.tokens for each in cells):
            return None
        return gini([each.measured.tokens / each.measured.lines for each in cells])


def gini(costs: Sequence[float]) -> float:
    values = np.array(costs)
    return float(np.abs(values - values[:, None]).sum() / (2 * len(values) * values.sum()))


def renyi_efficiency(uses: Ints, size: int) -> float | None:
    if size < 2 or not len(uses):
        return None
    power = ((uses / uses.sum()) ** RENYI_ORDER).sum()
    return float(np.log(power) / ((1 - RENYI_ORDER) * np.log(size))) + 0.0
