"""BPE knockout (Bauwens and Delobelle 2024), and the same for the entries of other models."""

from collections.abc import Sequence

import numpy as np

from workbench.analysis.morphology.blame import blame
from workbench.analysis.morphology.cuts import cut_words
from workbench.core.progress import Progress
from workbench.corpus.gold.reading import Analysis
from workbench.editing.draft import Draft
from workbench.editing.removing import removable, remove_crossing, remove_merges, with_parts

_SHARE = 0.5  # of its uses that cross a boundary
_ROUNDS = 3  # once a merge is gone, others get its letters and may cross in their turn


def knock_out(
    draft: Draft, analyses: Sequence[Analysis], kept: Sequence[int], progress: Progress
) -> Draft:
    """Without whatever crosses a boundary in at least half of its uses, unless it is `kept`."""
    before, spared = draft, np.zeros(len(draft.vocabulary), np.bool_)
    spared[list(kept)] = True
    spared = with_parts(draft.tokenizer, spared)
    for _ in range(_ROUNDS):
        tokenizer, earlier = draft.tokenizer, draft
        culprits = blame(tokenizer, cut_words(tokenizer, analyses, progress), progress)
        guilty = [each for each in culprits if each.share >= _SHARE and not spared[each.id]]
        if ranks := [each.rank - 1 for each in guilty if each.rank]:
            knocked = np.isin(np.arange(len(tokenizer.model.merges)), ranks)
            draft = remove_merges(draft, {}, knocked, True, progress)
        if tokenizer.model.finds_any_entry:
            ids = [each.id for each in guilty if not each.rank and draft.new_ids[each.id] >= 0]
            draft = remove_crossing(draft, removable(draft.tokenizer, ids, progress), progress)
        if draft is earlier:
            break
    none = "Nothing that it can do without crosses a boundary in half of its uses."
    return draft.noting(none) if draft is before else draft
