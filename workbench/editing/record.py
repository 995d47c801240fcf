"""From a finished draft to a run that says what was changed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.unicode import properties
from workbench.core.wording import counted
from workbench.editing.draft import SIDES, Draft
from workbench.training.history import TrainingHistory
from workbench.training.origin import CorpusRead, CorpusUse, Edit
from workbench.training.saved import SavedTokenizer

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


def finish(
    draft: Draft, parent_name: str, learned: Sequence[CorpusRead], pruned: Sequence[CorpusRead]
) -> SavedTokenizer:
    """The corpora are those that new entries came from, and those that it was pruned for."""
    parent, tokens = draft.parent, draft.vocabulary.tokens
    if not draft.changes and len(tokens) == parent.size:
        raise WorkbenchError(" ".join(["That would change nothing.", *draft.notes]))
    edit = _edit(draft, parent_name, tuple(dict.fromkeys([*learned, *pruned])))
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
        guide=parent.guide,
    )


def _edit(draft: Draft, parent_name: str, corpora: tuple[CorpusRead, ...]) -> Edit:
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
    if len(draft.vocabulary) < draft.parent.size + added:
        done.append("closed the gaps in its ids")
    names = ", ".join(dict.fromkeys(f"“{read.name}”" for read in corpora))
    return Edit(
        parent_name,
        ", ".join(done) + (f", going by {names}" if names else ""),
        added,
        removed,
        *_merges_changed(draft),
        moved,
        corpora,
        len(draft.parent.corpora),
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
    if edit.added == 1:
        found.append(f"The new id {size - 1} needs a trained embedding before a model can use it.")
    elif edit.added:
        found.append(
            f"The new ids {size - edit.added} to {size - 1} need trained embeddings before a model "
            "can use them."
        )
    if edit.renumbered:
        found.append(
            f"Renumbering changed {counted(edit.renumbered, 'id')}, so a model's embeddings must "
            "be reordered to match."
        )
    elif edit.removed and gaps:
        found.append(
            f"Every other id stays put, which leaves {counted(gaps, 'gap')} among {size:,} ids."
        )
    return found
