"""The steps of an edit, in their order."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import character_counts
from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import Guide
from workbench.editing import adding, removing
from workbench.editing.cutting.words import check_cuts_hold, cut_as_asked
from workbench.editing.draft import Draft
from workbench.editing.extending import Extension, extend_as_asked
from workbench.editing.knockout import knock_out
from workbench.editing.materials import Materials, words_of
from workbench.editing.request import EditRequest
from workbench.editing.reusing import reuse_ids
from workbench.tokenizer import typed_entries
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.training.words import TrainingWords


def carry_out(
    draft: Draft,
    request: EditRequest,
    materials: Materials,
    guide: Guide | None,
    progress: Progress,
) -> Extension:
    """`guide` has the gold words that it may learn from."""
    parent = draft.parent.tokenizer
    typed = [*request.keep, *request.remove, *(part for pair in request.knock_out for part in pair)]
    found_ids, notes = typed_entries.find_entries(parent, typed)
    draft, id_of = draft.noting(*notes), dict(zip(typed, found_ids, strict=True))
    kept = [*request.keep_ids, *(id_of[each] for each in request.keep)]
    chosen = {*request.remove_ids, *(id_of[each] for each in request.remove)}
    for verdict in request.remove_marked:
        if not (marked := [each.id for each in materials.marked if each.verdict == verdict]):
            raise WorkbenchError(f"No entry of this tokenizer has the verdict “{verdict}”.")
        chosen.update(marked)
    if chosen or request.knock_out:
        ids = sorted(chosen.difference(kept))
        draft = removing.remove(draft, ids, request.knock_out, request.with_dependents, progress)
    if request.knock_out_against and guide:
        draft = knock_out(draft, guide.analyses, kept, progress)
    if request.prune:
        texts = materials.texts(request.prune, parent.pipeline, request.hold_out, progress)
        draft = _pruned(draft, Texts.join(texts), kept, progress)
    if request.cuts:
        draft = cut_as_asked(draft, request.cuts, progress)
    if lost := parent.spell(k for k in kept if draft.new_ids[k] < 0):
        raise WorkbenchError(
            f"{typed_entries.quoted_entries(parent, lost)} cannot be kept without the entries and "
            "merges that make it. Keep those too."
        )
    extension = Extension(_added_by_hand(draft, request, materials, progress))
    if request.learn_from:
        extension = extend_as_asked(extension.draft, request, materials, guide, progress)
    draft = extension.draft.restored()
    if request.reuse_ids:
        names = [*request.reuse_ids, *request.learn_from]
        texts = materials.texts(names, parent.pipeline, True, progress)
        draft = reuse_ids(draft, texts, kept, progress)
    check_cuts_hold(draft.tokenizer, request.cuts)
    return extension._replace(draft=draft.renumbered() if request.renumber else draft)


def _pruned(draft: Draft, texts: Texts, kept: Sequence[int], progress: Progress) -> Draft:
    counts = BatchEncoder(draft.tokenizer).entry_counts(texts, progress)
    if not counts.any():
        raise WorkbenchError("That text has no words, so it would prune everything.")
    counts[list(kept)] += 1
    return removing.prune(draft, counts, progress)


def _added_by_hand(
    draft: Draft, request: EditRequest, materials: Materials, progress: Progress
) -> Draft:
    parent = draft.parent.tokenizer
    if request.characters:
        characters = typed_entries.read_characters(parent, request.characters)
        draft = adding.add_characters(draft, characters, progress)
    if request.missing_in:
        corpora = materials.texts(request.missing_in, parent.pipeline, request.hold_out, progress)
        found = _characters(words_of(parent.pipeline, corpora, progress))
        draft = adding.add_characters(draft, found, progress, strict=False)
    return adding.add_entries(draft, request.add, progress) if request.add else draft


def _characters(words: TrainingWords) -> Iterator[str]:
    """After normalizing, the commonest first."""
    tally = character_counts(words.plain, words.plain_counts * ~words.plain_added)
    present = np.flatnonzero(tally)
    return map(chr, present[np.argsort(-tally[present], kind="stable")].tolist())
