"""One tokenizer at smaller sizes, without training again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.base.arrays import Flags, Floats, Ints
from workbench.studies.entries import merge_ranks
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.spelling import BYTE_TOKENS
from workbench.training.run import Origin, Run


def needs_sweep(origin: Origin, settings: Settings) -> bool:
    """Unigram and the baselines learn something else for each size."""
    return origin.kind == "trained" and not (settings.learns_merges or origin.edits)


def without_gaps(run: Run) -> Run:
    """The ids that an edit has left empty are no part of a size."""
    filled = np.array([bool(token) for token in run.tokenizer.vocabulary.tokens])
    return _with_only(run, filled) if run.origin.edits and not filled.all() else run


@dataclass(frozen=True, eq=False)
class Smaller:
    """A run of merges is cut back. Any other vocabulary is trimmed of its last or least entries."""

    run: Run

    @property
    def trims(self) -> bool:
        origin, merges = self.run.origin, len(self.run.history.steps)
        listed = origin.kind == "typed" and not merges
        return listed or origin.kind == "imported" or bool(origin.edits)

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
        orders = {"bpe": "latest merges", "unigram": "least likely pieces"}
        dropped = orders.get(self.run.tokenizer.model.algorithm, "last entries")
        why = "has been edited" if self.run.origin.edits else "was not trained here"
        return f"It {why}, so a smaller size just leaves out its {dropped}."

    def at(self, size: int) -> Run:
        if size == self.run.size:
            return self.run
        return self._trimmed(size) if self.trims else replace(self.run, counts=None).prefix(size)

    def fold(self, counts: Sequence[Ints], size: int) -> list[Ints] | None:
        """The uses of entries at a smaller size, from those at a larger, where BPE allows that.

        Undoing a merge hands its uses back to its parts, so nothing is encoded again.
        """
        if not self._folds:
            return None
        start, folded = self.smallest, [each.tolist() for each in counts]
        undone = self.run.history.steps[size - start : len(counts[0]) - start][::-1]
        pairs = undone[["left", "right"]].tolist()
        for uses in folded:
            for left, right in pairs:
                freed = uses.pop()
                uses[left] += freed
                uses[right] += freed
        return list(np.array(folded, np.int64))

    @cached_property
    def _folds(self) -> bool:
        """Whether each merge makes the next entry."""
        run, model = self.run, self.run.tokenizer.model
        plain = isinstance(model, Bpe) and not (self.trims or model.ignore_merges)
        made = np.arange(run.history.start_size, run.size)
        return plain and np.array_equal(run.history.steps["result"], made)

    @cached_property
    def _spare(self) -> Ints:
        """The entries that may go, the last to go first. Characters, bytes and specials stay."""
        tokenizer, vocabulary = self.run.tokenizer, self.run.tokenizer.vocabulary
        keys: Ints | Floats
        if isinstance(tokenizer.model, Bpe):
            keys = merge_ranks(self.run)
            spare = keys > 0
        else:
            model, before, after = tokenizer.model, vocabulary.continuation, vocabulary.suffix
            bodies = (t.removeprefix(before).removesuffix(after) for t in vocabulary.tokens)
            spare = np.array([len(body) > 1 for body in bodies])
            keys = -model.scores if isinstance(model, Unigram) else np.arange(len(vocabulary))
        fixed = (*tokenizer.added, *tokenizer.kept_for_roles, *BYTE_TOKENS, vocabulary.unknown)
        spare[[vocabulary.ids[token] for token in fixed if token in vocabulary.ids]] = False
        spare[list(vocabulary.inert)] = False
        ids = np.flatnonzero(spare)
        return ids[np.argsort(keys[ids], kind="stable")]

    def _kept(self, size: int) -> Flags:
        kept = np.ones(self.run.size, np.bool_)
        kept[self._spare[size - self.smallest :]] = False
        return kept

    def _trimmed(self, size: int) -> Run:
        run = self.run
        earlier = run.notes[:1] if run.origin.edits else run.notes  # the rest are about its ids
        note = f"It was trimmed from {run.size:,} entries, so its ids are new."
        return replace(_with_only(run, self._kept(size)), notes=(*earlier, note))


def _with_only(run: Run, kept: Flags) -> Run:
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
    scores = model.scores[kept] if isinstance(model, Unigram) else None
    settings = replace(run.settings, size=len(vocabulary), merges=None)
    smaller = make_model(settings, vocabulary, steps, scores, model.options)
    return replace(
        run,
        settings=settings,
        tokenizer=replace(run.tokenizer, model=smaller),
        history=replace(history, start_size=int(kept[: history.start_size].sum()), steps=steps),
        counts=None,
        changes=(),
    )
