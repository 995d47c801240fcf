"""Making a vocabulary smaller without its training: by its latest merges, or its least entries."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.wording import counted
from workbench.tokenizer.spelling import BYTE_TOKENS

if TYPE_CHECKING:
    from workbench.training.saved import SavedTokenizer


def spare_entries(run: SavedTokenizer) -> Ints:
    """The entries that may go, the last to go first. Characters, bytes and specials stay."""
    tokenizer, vocabulary = run.tokenizer, run.tokenizer.vocabulary
    keys: Ints | Floats
    if tokenizer.model.by_merges:
        keys = run.merge_ranks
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


def kept_at(run: SavedTokenizer, size: int) -> Flags:
    kept, spare = np.ones(run.size, np.bool_), run.spare_entries
    kept[spare[len(spare) - (run.size - size) :]] = False
    return kept


def trimmed(run: SavedTokenizer, size: int) -> SavedTokenizer:
    """Ids close up in their order, so special tokens stay but may move."""
    kept, notes = kept_at(run, size), run.notes
    if run.origin.edits:
        notes = notes[:1]  # the rest are about its ids
    moved = int(kept[int(kept.argmin()) :].sum())
    fate = f"so {counted(moved, 'id')} changed, and it no longer fits the original's model"
    if not moved:
        fate = "and the rest keep their ids"
    note = f"It was trimmed from {run.size:,} entries, {fate}."
    return replace(with_only(run, kept), notes=(*notes, note))


def with_only(run: SavedTokenizer, kept: Flags) -> SavedTokenizer:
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
