"""One tokenizer at smaller sizes, without training again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Ints
from workbench.training.history import undo_merges
from workbench.training.saved import Provenance, SavedTokenizer
from workbench.training.trimming import kept_at, trimmed, with_only


def needs_sweep(run: Provenance) -> bool:
    """Unigram and the baselines learn something else for each size."""
    return not (run.origin.why_no_steps or run.learned_by_merges)


def without_gaps(run: SavedTokenizer) -> SavedTokenizer:
    """The ids that an edit has left empty are no part of a size."""
    filled = np.array([bool(token) for token in run.tokenizer.vocabulary.tokens])
    return with_only(run, filled) if run.origin.edits and not filled.all() else run


@dataclass(frozen=True, eq=False)
class Smaller:
    """A run of merges is cut back. Any other vocabulary is trimmed of its last or least entries."""

    run: SavedTokenizer

    @property
    def trims(self) -> bool:
        origin, merges = self.run.origin, len(self.run.history.steps)
        listed = not (origin.counted or merges)
        return listed or not origin.made_here or bool(origin.edits)

    def learned(self, size: int) -> Ints:
        """The entries beyond the smallest size, by their ids at this one."""
        if not self.trims:
            return np.arange(self.smallest, size)
        numbers: Ints = np.cumsum(kept_at(self.run, size)) - 1
        return numbers[np.sort(self.run.spare_entries[: size - self.smallest])]

    @property
    def smallest(self) -> int:
        return (
            self.run.size - len(self.run.spare_entries)
            if self.trims
            else self.run.history.start_size
        )

    @property
    def note(self) -> str:
        if not self.trims:
            return ""
        model, dropped = self.run.tokenizer.model, "last entries"
        if model.by_merges:
            dropped = "latest merges"
        elif model.scores is not None:
            dropped = "least likely pieces"
        why = "has been edited" if self.run.origin.edits else "was not trained here"
        return f"It {why}, so a smaller size just leaves out its {dropped}."

    def at(self, size: int) -> SavedTokenizer:
        if size == self.run.size:
            return self.run
        return (
            trimmed(self.run, size) if self.trims else replace(self.run, counts=None).prefix(size)
        )

    def fold(self, counts: Sequence[Ints], size: int) -> list[Ints] | None:
        """The uses of entries at a smaller size, from those at a larger, where BPE allows that."""
        if not self._folds:
            return None
        undone = self.run.history.steps[size - self.smallest : len(counts[0]) - self.smallest]
        return [undo_merges(each, undone) for each in counts]

    @cached_property
    def _folds(self) -> bool:
        """Whether each merge makes the next entry."""
        run, model = self.run, self.run.tokenizer.model
        plain = not (self.trims or model.finds_any_entry)
        made = np.arange(run.history.start_size, run.size)
        return plain and np.array_equal(run.history.steps["result"], made)
