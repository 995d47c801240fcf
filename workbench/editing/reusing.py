"""Giving new entries the ids of old ones that are never used, so that a model keeps its size."""

import heapq
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress, cancellable
from workbench.core.unicode.scripts import NEUTRAL, classify
from workbench.core.wording import counted
from workbench.editing.draft import Draft
from workbench.editing.removing import removable, with_parts
from workbench.editing.scope import own_scripts
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer


def reuse_ids(
    draft: Draft, corpora: Sequence[Texts], kept: Sequence[int], progress: Progress
) -> Draft:
    """Gaps are filled first. What the corpora use, with the new entries or without, stays."""
    tokenizer, first = draft.tokenizer, draft.parent.size
    wanted = len(draft.vocabulary) - first - draft.vocabulary.gaps
    if wanted <= 0:
        return draft.in_gaps()
    texts = Texts.join(corpora)
    stays = BatchEncoder(tokenizer).entry_counts(texts, progress) > 0
    stays[:first] |= BatchEncoder(draft.parent.tokenizer).entry_counts(texts, progress) > 0
    stays[first:] = True
    stays[[*kept, *draft.vocabulary.gap_ids]] = True
    stays[[k for change in draft.changes if change.action == "kept" for k in change.ids]] = True
    free = np.zeros(len(stays), np.bool_)
    free[removable(tokenizer, np.flatnonzero(~stays).tolist(), progress)] = True
    spare = np.flatnonzero(~with_parts(tokenizer, ~free))
    if len(spare) < wanted:
        room = len(spare) + draft.vocabulary.gaps
        raise WorkbenchError(
            f"These corpora leave only {counted(room, 'id')} unused, for "
            f"{counted(len(draft.vocabulary) - first, 'new entry', 'new entries')}. Add fewer, or "
            "let the vocabulary grow."
        )
    scripts = {script for each in corpora for script in own_scripts(each)}
    going = _first_to_go(tokenizer, _least_missed(tokenizer, spare, scripts), wanted)
    return draft.without({"unused": np.sort(going)}).in_gaps()


def _least_missed(tokenizer: Tokenizer, ids: Ints, scripts: set[str]) -> list[int]:
    """Entries of other scripts first, since no corpus holds every word of its own language.

    Then the rarest: by score, or failing that by id.
    """
    texts = [tokenizer.surface(k).data.decode(errors="ignore") for k in cancellable(ids.tolist())]
    known = {*scripts, *NEUTRAL}
    foreign = {c for c, script in classify("".join(texts)).items() if script not in known}
    native = np.array([foreign.isdisjoint(text) for text in texts], np.bool_)
    scores = tokenizer.model.scores
    return list(ids[np.lexsort((-ids if scores is None else scores[ids], native))].tolist())


def _first_to_go(tokenizer: Tokenizer, ordered: list[int], count: int) -> list[int]:
    """An entry can go only after all that are merged from it."""
    merges, parts = tokenizer.model.merges, dict[int, list[int]]()
    needs = np.bincount(merges[:, :2].ravel(), minlength=len(tokenizer.vocabulary)).tolist()
    for left, right, made in cancellable(merges.tolist()):
        parts.setdefault(made, []).extend((left, right))
    places = {token_id: place for place, token_id in enumerate(ordered)}
    ready, going = [place for token_id, place in places.items() if not needs[token_id]], list[int]()
    while len(going) < count:
        going.append(ordered[heapq.heappop(ready)])
        for part in parts.get(going[-1], ()):
            needs[part] -= 1
            if not needs[part] and part in places:
                heapq.heappush(ready, places[part])
    return going
