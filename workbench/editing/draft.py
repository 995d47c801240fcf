"""A tokenizer in the middle of an edit. Each step gives a new draft; the parent never changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints, Records
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_VOCABULARY
from workbench.formats.common.entries import GAP
from workbench.tokenizer.models import MODELS
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.history import STEP, listed_steps
from workbench.training.origin import EntryChange
from workbench.training.saved import SavedTokenizer

SIDES = ("left", "right", "result")
Pair = tuple[str, str]


class Addition(NamedTuple):
    """An entry to add. In BPE its `parts` become a merge, even if the entry is there already."""

    token: str
    reason: str
    parts: tuple[str, ...] = ()
    score: float = 0.0  # for Unigram
    # In the text that it was learned from: how often it occurs, and what it saves.
    occurrences: int = 0
    unknowns: int = 0
    tokens: int = 0


@dataclass(frozen=True, eq=False)
class Draft:
    parent: SavedTokenizer
    tokenizer: Tokenizer
    steps: Records
    new_ids: Ints  # by the parent's id; -1 for an entry that is gone
    changes: tuple[EntryChange, ...] = ()
    additions: Mapping[str, Addition] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, run: SavedTokenizer) -> "Draft":
        if refusal := why_not_editable(run.tokenizer.model.algorithm):
            raise WorkbenchError(refusal)
        return cls(run, run.tokenizer, run.history.steps, np.arange(run.size))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.tokenizer.vocabulary

    @property
    def scores(self) -> Floats:
        scores = self.tokenizer.model.scores
        return np.zeros(len(self.vocabulary)) if scores is None else scores

    def noting(self, *notes: str) -> "Draft":
        return replace(self, notes=(*self.notes, *filter(None, notes)))

    def extended(self, additions: Sequence[Addition]) -> "Draft":
        """New entries take the ids after the last, and new merges come after all others."""
        if not additions:
            return self
        old, new = self.vocabulary, dict[str, Addition]()
        for addition in additions:
            if addition.token not in old.ids:
                new.setdefault(addition.token, addition)
        if len(old) + len(new) > MAX_VOCABULARY:
            raise WorkbenchError(
                f"A vocabulary is limited to {MAX_VOCABULARY:,} entries, and this one has "
                f"{len(old):,} ids. Add fewer."
            )
        vocabulary = replace(old, tokens=[*old.tokens, *new])
        steps = np.concatenate([self.steps, self._merges(additions, vocabulary)])
        scores = np.append(self.scores, [addition.score for addition in new.values()])
        touched: dict[str, dict[str, None]] = {}
        for token, *_ in additions:
            touched.setdefault(new[token].reason if token in new else "rejoined", {})[token] = None
        changes = [
            EntryChange(reason, [vocabulary.ids[token] for token in tokens], list(tokens))
            for reason, tokens in touched.items()
        ]
        return replace(
            self._with(vocabulary, steps, scores),
            changes=(*self.changes, *changes),
            additions={**self.additions, **new},
        )

    def _merges(self, additions: Sequence[Addition], vocabulary: Vocabulary) -> Records:
        model, ids = self.tokenizer.model, vocabulary.ids
        if not model.by_merges:
            return np.zeros(0, STEP)
        merged = [addition for addition in additions if addition.parts]
        made = [[ids[token] for token in (*each.parts, each.token)] for each in merged]
        steps = listed_steps(np.array(made, np.int32))
        steps["count"] = [each.occurrences for each in merged]
        if model.tiers is not None:
            steps["tier"] = model.tiers.max(initial=-1) + 1 + np.arange(len(steps))
        elif self.parent.settings.score == "frequency":
            steps["score"] = steps["count"]
        return steps

    def with_last_merges_at(self, turns: Sequence[float]) -> "Draft":
        """Among the turns of the other merges. Each replaces any other merge of its pair."""
        if not turns:
            return self
        tiers, first = self.tokenizer.model.tiers, len(self.steps) - len(turns)
        keys = np.append(np.arange(first) if tiers is None else tiers[:first], turns)
        pairs = self.steps["left"].astype(np.int64) << 32 | self.steps["right"]
        stays = ~np.isin(pairs, pairs[first:])
        stays[first:] = True
        order = np.flatnonzero(stays)[np.argsort(keys[stays], kind="stable")]
        steps = self.steps[order]
        if tiers is not None:
            steps["tier"] = np.unique(keys[order], return_inverse=True)[1]
        return self._with(self.vocabulary, steps, self.scores)

    def rescored(self, scores: Mapping[str, float]) -> "Draft":
        if not scores:
            return self
        ids, changed = [self.vocabulary.ids[token] for token in scores], self.scores.copy()
        changed[ids] = list(scores.values())
        changes = (*self.changes, EntryChange("rescored", ids, list(scores)))
        return replace(self._with(self.vocabulary, self.steps, changed), changes=changes)

    def without(self, by_reason: Mapping[str, Ints], merges: Flags | None = None) -> "Draft":
        """Entries leave gaps at their ids, and take the merges that name them along."""
        old, spell = self.vocabulary, self.tokenizer.spell
        changes = [
            EntryChange(reason, ids.tolist(), spell(ids.tolist()))
            for reason, ids in by_reason.items()
            if len(ids)
        ]
        gone, tokens = np.zeros(len(old), np.bool_), list(old.tokens)
        for change in (change for change in changes if change.action == "removed"):
            gone[change.ids] = True
            for token_id in change.ids:
                tokens[token_id] = GAP
        lost = np.any([gone[self.steps[side]] for side in SIDES], axis=0)
        inert = np.union1d(np.array(old.inert, np.int64), np.flatnonzero(gone)).tolist()
        shrunk = self._with(
            replace(old, tokens=tokens, inert=inert),
            self.steps[~(lost if merges is None else lost | merges)],
            np.where(gone, 0.0, self.scores),
        )
        new_ids = np.where(gone[self.new_ids], -1, self.new_ids)
        return replace(shrunk, new_ids=new_ids, changes=(*self.changes, *changes))

    def restored(self) -> "Draft":
        """An entry that was removed and added again returns to its id, and so to its embedding."""
        old, first = self.parent.tokenizer.vocabulary.ids, self.parent.size
        tokens = self.vocabulary.tokens
        back = {token: old[token] for token in tokens[first:] if token != GAP and token in old}
        if not back:
            return self
        returning, homes = [self.vocabulary.ids[token] for token in back], list(back.values())
        moved = self._filling(homes, returning)
        changes = []
        for change in self.changes:
            rows = [row for row, token in enumerate(change.tokens) if token not in back]
            ids, spelled = [change.ids[k] for k in rows], [change.tokens[k] for k in rows]
            if rows:
                changes.append(EntryChange(change.reason, ids, spelled))
        changes.append(EntryChange("restored", returning, list(back)))
        new_ids = self.new_ids.copy()
        new_ids[homes] = returning
        return replace(self, new_ids=new_ids, changes=tuple(changes))._moved(moved)

    def in_gaps(self) -> "Draft":
        """With the new entries at the ids that are free, so far as those go."""
        first, gaps = self.parent.size, self.vocabulary.gap_ids
        homes = sorted(token_id for token_id in gaps if token_id < first)
        arriving = [k for k in range(first, len(self.vocabulary)) if k not in gaps][: len(homes)]
        return self._moved(self._filling(homes[: len(arriving)], arriving))

    def _filling(self, homes: list[int], arriving: list[int]) -> Ints:
        """Each id's next one, when some entries move into gaps and those after them close up."""
        stays = np.ones(len(self.vocabulary), np.bool_)
        stays[arriving] = False
        moved: Ints = np.cumsum(stays) - 1
        moved[homes], moved[arriving] = -1, homes
        return moved

    def renumbered(self) -> "Draft":
        """With the gaps closed, and the entries in the same order."""
        kept = np.ones(len(self.vocabulary), np.bool_)
        kept[list(self.vocabulary.gap_ids)] = False
        if kept.all():
            return self.noting("Its ids have no gaps, so there were none to close.")
        return self._moved(np.where(kept, np.cumsum(kept) - 1, -1))

    def _moved(self, moved: Ints) -> "Draft":
        """`moved` gives each id's next one, or -1 for a gap that is closed or filled."""
        old, order = self.vocabulary, np.argsort(moved)[int((moved < 0).sum()) :]
        moved = np.append(moved, -1)
        steps, inert = self.steps.copy(), moved[np.array(old.inert, np.int64)]
        for side in SIDES:
            steps[side] = moved[steps[side]]
        tokens = [old.tokens[token_id] for token_id in order.tolist()]
        vocabulary = replace(old, tokens=tokens, inert=inert[inert >= 0].tolist())
        changes = tuple(
            change
            if change.action == "removed"
            else change._replace(ids=moved[change.ids].tolist())
            for change in self.changes
        )
        closed = self._with(vocabulary, steps, self.scores[order])
        return replace(closed, new_ids=moved[self.new_ids], changes=changes)

    def _with(self, vocabulary: Vocabulary, steps: Records, scores: Floats) -> "Draft":
        model = self.tokenizer.model.with_entries(vocabulary, steps, scores)
        return replace(self, tokenizer=replace(self.tokenizer, model=model), steps=steps)


def why_not_editable(algorithm: str) -> str:
    """Why a tokenizer cannot be mended, if it cannot."""
    if MODELS[algorithm].subword:
        return ""
    return (
        "A tokenizer of whole words or n-grams has no subwords to mend. Train it again with "
        "another size, or choose BPE, WordPiece or Unigram."
    )
