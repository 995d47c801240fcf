"""One tokenizer at smaller sizes, without training again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints
from workbench.tokenizer.spelling import BYTE_TOKENS
from workbench.training.history import undo_merges
from workbench.training.saved import Provenance, SavedTokenizer


def needs_sweep(run: Provenance) -> bool:
    """Unigram and the baselines learn something else for each size."""
    return not (run.origin.why_no_steps or run.learned_by_merges)


def without_gaps(run: SavedTokenizer) -> SavedTokenizer:
    """The ids that an edit has left empty are no part of a size."""
    filled = np.array([bool(token) for token in run.tokenizer.vocabulary.tokens])
    return _with_only(run, filled) if run.origin.edits and not filled.all() else run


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
        numbers: Ints = np.cumsum(self._kept(size)) - 1
        return numbers[np.sort(self._spare[: size - self.smallest])]

    @property
    def smallest(self) -> int:
        return self.run.size - len(self._spare) if self.trims else self.run.history.start_size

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
        return self._trimmed(size) if self.trims else replace(self.run, counts=None).prefix(size)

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

    @cached_property
    def _spare(self) -> Ints:
        """The entries that may go, the last to go first. Characters, bytes and specials stay."""
        tokenizer, vocabulary = self.run.tokenizer, self.run.tokenizer.vocabulary
        keys: Ints | Floats
        if tokenizer.model.by_merges:
            keys = self.run.merge_ranks
            spare = keys > 0
        else:
            model, before, after = tokenizer.model, vocabulary.continuation, vocabulary.suffix
            bodies = (t.removeprefix(before).removesuffix(after) for t in vocabulary.tokens)
            spare = np.array([len(body) > 1 for body in bodies])
            keys = np.arange(len(vocabulary)) if model.scores is None else -model.scores
        fixed = (*tokenizer.added, *tokenizer.kept_for_roles, *BYTE_TOKENS, vocabulary.unknown)
        spare[[vocabulary.ids[token] for token in fixed if token in vocabulary.ids]] = False
        spare[list(vocabulary.inert)] = False
        ids = np.flatnonzero(spare)
        return ids[np.argsort(keys[ids], kind="stable")]

    def _kept(self, size: int) -> Flags:
        kept = np.ones(self.run.size, np.bool_)
        kept[self._spare[size - self.smallest :]] = False
        return kept

    def _trimmed(self, size: int) -> SavedTokenizer:
        run = self.run
        earlier = run.notes[:1] if run.origin.edits else run.notes  # the rest are about its ids
        note = f"It was trimmed from {run.size:,} entries, so its ids are new."
        return replace(_with_only(run, self._kept(size)), notes=(*earlier, note))


def _with_only(run: SavedTokenizer, kept: Flags) -> SavedTokenizer:
    """Renumbered, and without the merges that need another entry."""
    model, history, numbers = run.tokenizer.model, run.history, np.cumsum(kept) - 1
    steps = history.steps
    steps = steps[kept[steps["left"]] & kept[steps["right"]] & kept[steps["result"]]]
    for part in ("left", "right", "result"):
        steps[part] = numbers[steps[part]]
    vocabulary = replace(
        model.vocabulary,
        tokens=run.tokenizer.spell(np.flatnonzero(kept).tolist()),
        inert=[numbers.item(k) for k in model.vocabulary.inert if kept[k]],
    )
    scores = None if model.scores is None else model.scores[kept]
    settings = replace(run.settings, size=len(vocabulary), merges=None)
    smaller = model.with_entries(vocabulary, steps, scores)
    return replace(
        run,
        settings=settings,
        tokenizer=replace(run.tokenizer, model=smaller),
        history=replace(history, start_size=int(kept[: history.start_size].sum()), steps=steps),
        counts=None,
        changes=(),
    )
