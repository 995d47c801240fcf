"""The smallest edit that gives words the user's cuts, for any model of subwords."""

from collections.abc import Sequence
from itertools import pairwise

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.editing.adding import add_symbols
from workbench.editing.cutting.by_merges import cut_by_merges
from workbench.editing.cutting.by_scores import cut_by_scores
from workbench.editing.cutting.targets import Impossible, Target, targets_of
from workbench.editing.draft import Addition, Draft
from workbench.editing.removing import removable, remove_crossing
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import is_reserved, joined, quoted_entries, symbols_of


def cut_as_asked(draft: Draft, cuts: Sequence[str], progress: Progress) -> Draft:
    """`cuts` are as typed: `kitap|lar|dan`."""
    tokenizer, model = draft.tokenizer, draft.tokenizer.model
    targets = [target for typed in cuts for target in targets_of(tokenizer, typed)]
    _check_targets(tokenizer, targets)
    if all(target.is_met(tokenizer) for target in targets):
        return draft.noting("It cuts so already.")
    if model.by_merges:
        draft = cut_by_merges(draft, targets, progress)
    elif model.scores is not None:
        draft = cut_by_scores(draft, targets, progress)
    else:
        draft = _cut_by_longest_match(draft, targets, progress)
    for target in targets:
        if not target.is_met(draft.tokenizer):
            raise Impossible(target)
    return draft


def check_cuts_hold(tokenizer: Tokenizer, cuts: Sequence[str]) -> None:
    for typed in cuts:
        if not all(target.is_met(tokenizer) for target in targets_of(tokenizer, typed)):
            raise WorkbenchError(
                f"The entries that this edit adds would undo the cut “{typed}”. Add them first, "
                "and cut the word in a second edit."
            )


def _check_targets(tokenizer: Tokenizer, targets: Sequence[Target]) -> None:
    vocabulary, by_word = tokenizer.vocabulary, dict[str, Target]()
    for target in targets:
        if (other := by_word.setdefault(target.word, target)).pieces != target.pieces:
            raise WorkbenchError(f"“{other.typed}” and “{target.typed}” cut one word in two ways.")
        if len(target.word) > (tokenizer.model.max_word or len(target.word)):
            raise WorkbenchError(f"“{target.typed}” is longer than any word that this model reads.")
        for piece in target.pieces:
            switched_off = piece in vocabulary.ids and piece not in vocabulary.findable
            if switched_off or is_reserved(tokenizer, piece):
                raise WorkbenchError(
                    f"“{target.typed}” needs the entry {quoted_entries(tokenizer, [piece])}, "
                    "which is reserved or switched off."
                )


def _cut_by_longest_match(draft: Draft, targets: Sequence[Target], progress: Progress) -> Draft:
    """Each piece must be an entry, and no longer one may fit where it begins."""
    vocabulary, ids = draft.vocabulary, draft.vocabulary.findable
    wanted, longer = dict.fromkeys(p for each in targets for p in each.pieces), dict[str, None]()
    for target in targets:
        for start, end in pairwise((0, *target.ends)):
            for further in range(end + 1, len(target.symbols) + 1):
                token = joined(vocabulary, *target.symbols[start:further])
                if token in wanted:
                    raise Impossible(target)
                if token in ids:
                    longer[token] = None
    draft = draft.extended([Addition(piece, "cut") for piece in wanted if piece not in ids])
    going = [ids[token] for token in longer]
    needed = set(going).difference(removable(draft.tokenizer, going, progress))
    for token in draft.tokenizer.spell(sorted(needed)):
        draft = add_symbols(draft, symbols_of(vocabulary, token))
    return remove_crossing(draft, going, progress)
