"""From a finished draft to a run that says what was changed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.unicode import properties
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import Guide
from workbench.editing.draft import SIDES, Draft
from workbench.editing.guiding import both_guides
from workbench.editing.tables import EffectRow
from workbench.training.history import TrainingHistory
from workbench.training.origin import CorpusRead, CorpusUse, Edit, EditFigure
from workbench.training.saved import SavedTokenizer

_MOST_NAMED, _MOST_FIGURES = 3, 24
_VERBS = {
    "typed": "added {}",
    "cut": "added {} for the cuts",
    "character": "added {} for missing characters",
    "part": "with {} to build on",
    "suggested": "added {} by suggestion",
    "rejoined": "gave merges to {}",
    "rescored": "changed the score of {}",
    "restored": "put back {}",
    "chosen": "removed {}",
    "knocked-out": "undid the merges that made {}",
    "crossing": "removed {} that spanned a boundary",
    "dependent": "with {} built on those",
    "unused": "pruned {}",
    "unjoined": "took a merge from {}",
}


class Sources(NamedTuple):
    """What an edit has read."""

    learned: Sequence[CorpusRead] = ()  # new entries came from these
    spared: Sequence[CorpusRead] = ()  # what these use was not removed
    steering: Sequence[CorpusRead] = ()
    guide: Guide | None = None


class NoChange(WorkbenchError):
    """The tokenizer is already as it was asked to be."""


def finish(draft: Draft, parent_name: str, sources: Sources) -> SavedTokenizer:
    parent, tokens, learned = draft.parent, draft.vocabulary.tokens, sources.learned
    if not draft.changes and len(tokens) == parent.size:
        raise NoChange(" ".join(["That would change nothing.", *draft.notes]))
    edit = _edit(draft, parent_name, sources)
    # Where the training text is known, the new entries' text joins it.
    known = {use.sha256 for use in parent.corpora}
    more = {
        r.sha256: CorpusUse(r.name, r.sha256) for r in learned if known and r.sha256 not in known
    }
    start = draft.new_ids[: parent.history.start_size]
    start_size = int(start.max(initial=-1)) + 1
    return SavedTokenizer(
        replace(parent.settings, size=len(tokens) - draft.vocabulary.gaps, merges=None),
        draft.tokenizer,
        TrainingHistory(0, start_size if parent.origin.made_here else len(tokens), 0, draft.steps),
        counts=None,
        corpora=(*parent.corpora, *more.values()),
        notes=(f"It is an edit of “{parent_name}”: {edit.summary}.", *_cautions(draft, edit)),
        unicode_version=properties.VERSION,
        origin=replace(parent.origin, edits=(*parent.origin.edits, edit)),
        changes=draft.changes,
        guide=both_guides(parent.guide, sources.guide),
        balanced=parent.balanced,
    )


def with_figures(run: SavedTokenizer, rows: Sequence[EffectRow]) -> SavedTokenizer:
    """With the first figures of its preview on record."""
    figures = [
        EditFigure(row.owner.name, row.measure, row.before, row.after, row.is_flattered)
        for row in rows[:_MOST_FIGURES]
        if row.before is not None and row.after is not None
    ]
    *earlier, last = run.origin.edits
    edits = (*earlier, replace(last, figures=tuple(figures)))
    return replace(run, origin=replace(run.origin, edits=edits))


def _edit(draft: Draft, parent_name: str, sources: Sources) -> Edit:
    corpora = tuple(dict.fromkeys([*sources.learned, *sources.spared]))
    gold = [sources.guide.name] if sources.guide else []
    sizes = dict.fromkeys(_VERBS, 0)
    for change in draft.changes:
        sizes[change.reason] += len(change.ids)
    done = [
        _VERBS[k].format(counted(size, "entry", "entries")) for k, size in sizes.items() if size
    ]
    moved = int(((draft.new_ids >= 0) & (draft.new_ids != np.arange(len(draft.new_ids)))).sum())
    added, removed = (
        sum(len(change.ids) for change in draft.changes if change.action == action)
        for action in ("added", "removed")
    )
    reused = 0
    if not moved and len(draft.vocabulary) >= draft.parent.size:
        reused = sum(token_id < draft.parent.size for token_id in _added_ids(draft))
    if reused:
        done.append(f"reused {counted(reused, 'id')}")
    elif len(draft.vocabulary) < draft.parent.size + added:
        done.append("closed the gaps in its ids")
    names = quoted_names([*(read.name for read in corpora), *gold])
    return Edit(
        parent_name,
        ", ".join(done) + (f", going by {names}" if names else ""),
        added,
        removed,
        *_merges_changed(draft),
        moved,
        corpora,
        len(draft.parent.corpora),
        reused,
        tuple(sources.steering),
    )


def _merges_changed(draft: Draft) -> tuple[int, int]:
    """How many were added, and how many removed."""
    if not draft.tokenizer.model.by_merges:
        return 0, 0
    old, new = draft.parent.history.steps, draft.steps
    left, right = (draft.new_ids[old[side]] for side in SIDES[:2])
    kept = int(np.isin(left << 32 | right, new["left"].astype(np.int64) << 32 | new["right"]).sum())
    return len(new) - kept, len(old) - kept


def _cautions(draft: Draft, edit: Edit) -> list[str]:
    """What a model that was trained with the parent needs."""
    size, gaps, found = len(draft.vocabulary), draft.vocabulary.gaps, []
    if edit.reused:
        grows = size - draft.parent.size
        kept = f"It grows by only {grows:,}" if grows else "It keeps its size"
        found.append(f"{kept}, but a model needs trained embeddings for the new entries.")
    elif edit.added == 1:
        found.append(f"The new id {size - 1} needs a trained embedding before a model can use it.")
    elif edit.added:
        found.append(
            f"The new ids {size - edit.added} to {size - 1} need trained embeddings before a model "
            "can use them."
        )
    if edit.renumbered:
        found.append(
            f"Closing the gaps changed {counted(edit.renumbered, 'id')}, so a model's embeddings "
            "must be reordered to match."
        )
    elif edit.removed and gaps:
        found.append(
            f"Every other id stays put, which leaves {counted(gaps, 'gap')} among {size:,} ids."
        )
    return found


def _added_ids(draft: Draft) -> list[int]:
    return [k for change in draft.changes if change.action == "added" for k in change.ids]


def quoted_names(names: Iterable[str]) -> str:
    """The first few, for a sentence."""
    quoted = [f"“{name}”" for name in dict.fromkeys(names)]
    if len(quoted) > _MOST_NAMED + 1:
        return f"{', '.join(quoted[:_MOST_NAMED])} and {len(quoted) - _MOST_NAMED:,} more"
    return ", ".join(quoted)
