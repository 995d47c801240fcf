"""Removing entries, knocking out merges, and pruning what a corpus never uses."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from workbench.core.arrays import Flags, Ids, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.editing.draft import Draft
from workbench.tokenizer.spelling import BYTE_TOKENS, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import (
    find_entries,
    is_reserved,
    joined,
    quoted_entries,
    symbols_of,
    why_unfound,
)

_ENTRIES_PER_UPDATE = 500


class Blocked(WorkbenchError):
    """A removal that is refused because of these entries."""

    def __init__(self, message: str, ids: list[int]) -> None:
        super().__init__(message)
        self.ids = ids


class Needed(Blocked):
    """The tokenizer cannot do without them."""


class Dependents(Blocked):
    """Their merges would be left without a part."""


def remove(
    draft: Draft,
    ids: Sequence[int],
    pairs: Sequence[tuple[str, str]],
    with_dependents: bool,
    progress: Progress,
) -> Draft:
    """The pairs are as typed."""
    knocked = _knocked(draft.tokenizer, pairs)
    return remove_merges(draft, {"chosen": ids}, knocked, with_dependents, progress)


def remove_crossing(draft: Draft, ids: Sequence[int], progress: Progress) -> Draft:
    """Entries that stand in the way of a cut, with all that is built on them."""
    none = np.zeros(len(draft.tokenizer.model.merges), np.bool_)
    return remove_merges(draft, {"crossing": ids}, none, True, progress) if ids else draft


def remove_merges(
    draft: Draft,
    entries: Mapping[str, Sequence[int]],
    knocked: Flags,
    with_dependents: bool,
    progress: Progress,
) -> Draft:
    """An entry goes with its merges, and the last merge that makes an entry goes with that.

    `entries` are by their reason, and `knocked` is by merge.
    """
    tokenizer, merges = draft.tokenizer, draft.tokenizer.model.merges
    flagged = {reason: _flags(tokenizer, ids) for reason, ids in entries.items()}
    chosen = np.any([_flags(tokenizer, ()), *flagged.values()], axis=0)
    _check_needed(tokenizer, chosen, progress)
    emptied = _unmade(tokenizer, knocked) & ~chosen
    gone = chosen | emptied
    orphaned = gone[merges[:, :2]].any(axis=1) & ~gone[merges[:, 2]] & ~knocked
    while True:
        progress.check()
        lost = knocked | gone[merges].any(axis=1)
        if not (more := _unmade(tokenizer, lost) & ~gone).any():
            break
        gone |= more
    dependent = gone & ~chosen & ~emptied
    unjoined = np.setdiff1d(merges[lost, 2], np.flatnonzero(gone))
    if orphaned.any() and not with_dependents:
        stranded = np.setdiff1d(merges[lost & ~knocked, 2], np.flatnonzero(chosen | emptied))
        raise _dependents(tokenizer, merges[orphaned], gone, stranded.tolist())
    flagged |= {"knocked-out": emptied, "dependent": dependent}
    reasons = {reason: np.flatnonzero(flags) for reason, flags in flagged.items()}
    return draft.without(reasons | {"unjoined": unjoined}, knocked if knocked.any() else None)


def prune(draft: Draft, counts: Ints, progress: Progress) -> Draft:
    """What the used entries are built from stays, and so does what other text cannot do without."""
    tokenizer, merges = draft.tokenizer, draft.tokenizer.model.merges
    unused = counts <= 0
    unused[list(draft.vocabulary.gap_ids)] = False
    gone = unused.copy()
    gone[[token_id for token_id, _ in _needed(tokenizer, unused, progress)]] = False
    gone = ~with_parts(tokenizer, ~gone)
    spared = counted(int((unused & ~gone).sum()), "unused entry", "unused entries")
    why = "special tokens, the alphabet that other text needs"
    why += " and the parts of used entries" if len(merges) else ""
    note = f"Pruning spared {spared}: {why}." if (unused & ~gone).any() else ""
    return draft.without({"unused": np.flatnonzero(gone)}).noting(note)


def _flags(tokenizer: Tokenizer, ids: Sequence[int]) -> Flags:
    tokens, gaps = tokenizer.vocabulary.tokens, tokenizer.vocabulary.gap_ids
    for token_id in ids:
        if not 0 <= token_id < len(tokens):
            raise WorkbenchError(f"There is no id {token_id}: ids run from 0 to {len(tokens) - 1}.")
        if token_id in gaps:
            raise Needed(
                f"The id {token_id} is a gap, with no entry to remove. Close the gaps.",
                [each for each in ids if each in gaps],
            )
    flags = np.zeros(len(tokens), np.bool_)
    flags[list(ids)] = True
    return flags


def _knocked(tokenizer: Tokenizer, pairs: Sequence[tuple[str, str]]) -> Flags:
    model, flags = tokenizer.model, np.zeros(len(tokenizer.model.merges), np.bool_)
    for pair in pairs:
        if not model.by_merges:
            raise WorkbenchError(
                "Only BPE cuts by merges, so there is none to undo. Remove the entry instead."
            )
        (left, right), _ = find_entries(tokenizer, pair)
        same = (model.merges[:, 0] == left) & (model.merges[:, 1] == right)
        if not same.any():
            first, second = (
                quoted_entries(tokenizer, [part]) for part in tokenizer.spell([left, right])
            )
            raise WorkbenchError(f"No merge joins {first} and {second}. Look in the merge list.")
        flags |= same
    return flags


def _unmade(tokenizer: Tokenizer, lost: Flags) -> Flags:
    """The entries that only lost merges make. A starting symbol needs no merge."""
    vocabulary, results = tokenizer.vocabulary, tokenizer.model.merges[:, 2]
    flags = np.zeros(len(vocabulary), np.bool_)
    flags[results[lost]] = True
    flags[results[~lost]] = False
    for token_id in np.flatnonzero(flags).tolist():
        token = vocabulary.tokens[token_id]
        reserved = is_reserved(tokenizer, token) or token in tokenizer.kept_for_roles
        flags[token_id] = not reserved and symbols_of(vocabulary, token) != [token]
    return flags


def _dependents(tokenizer: Tokenizer, orphans: Ids, gone: Flags, ids: list[int]) -> Dependents:
    parts = orphans[:, :2]
    missing = quoted_entries(tokenizer, tokenizer.spell(np.unique(parts[gone[parts]]).tolist()))
    are, them = ("is", "it") if len(ids) == 1 else ("are", "them")
    return Dependents(
        f"That would leave {counted(len(orphans), 'merge')} without a part. "
        f"{counted(len(ids), 'entry', 'entries')} {are} built on {missing}: "
        f"{quoted_entries(tokenizer, tokenizer.spell(ids))}. Remove {them} too "
        "(--with-dependents).",
        ids,
    )


def _check_needed(tokenizer: Tokenizer, chosen: Flags, progress: Progress) -> None:
    tokens, refused = tokenizer.vocabulary.tokens, dict[str, list[int]]()
    for token_id, reason in _needed(tokenizer, chosen, progress):
        token = tokens[token_id]
        reserved = is_reserved(tokenizer, token) or token in tokenizer.kept_for_roles
        if reserved or not why_unfound(tokenizer, token):
            refused.setdefault(reason, []).append(token_id)
    if refused:
        sentences = (
            f"{quoted_entries(tokenizer, tokenizer.spell(ids))} cannot be removed: {reason}."
            for reason, ids in refused.items()
        )
        raise Needed(" ".join(sentences), [each for ids in refused.values() for each in ids])


def _needed(tokenizer: Tokenizer, going: Flags, progress: Progress) -> Iterator[tuple[int, str]]:
    """Those of the entries that must stay, each with the reason."""
    vocabulary, gone = tokenizer.vocabulary, going.tolist()
    findable, ids = vocabulary.findable, np.flatnonzero(going).tolist()

    def stays(token: str) -> bool:
        return token in findable and not gone[findable[token]]

    for number, token_id in enumerate(ids):
        if not number % _ENTRIES_PER_UPDATE:
            progress.update("Checking what is needed", number / len(ids))
        token = vocabulary.tokens[token_id]
        if vocabulary.ids[token] != token_id:  # a repeat, which is never used
            continue
        if token in tokenizer.added or token == vocabulary.unknown:
            yield token_id, "special tokens and protected strings belong to the pipeline"
        elif token in tokenizer.kept_for_roles:
            yield token_id, "the template or the padding uses it"
        elif is_reserved(tokenizer, token) or (
            token in findable and _is_only_spelling(tokenizer, token, stays, findable.__contains__)
        ):
            yield token_id, "some text could then no longer be encoded"


def _is_only_spelling(
    tokenizer: Tokenizer, token: str, stays: Callable[[str], bool], listed: Callable[[str], bool]
) -> bool:
    """Whether an entry's own text would be unknown without the entries that go."""
    vocabulary, symbols = tokenizer.vocabulary, symbols_of(tokenizer.vocabulary, token)
    if not token:
        return False
    if token == vocabulary.suffix or (token == SPACE_MARK and tokenizer.decoder.marked_spaces):
        return True
    if vocabulary.byte_fallback and not tokenizer.model.fails_whole_words:
        return not all(BYTE_TOKENS[byte] in vocabulary.ids for byte in token.encode()) and (
            len(symbols) == 1
        )
    if len(symbols) == 1:
        return True
    # Symbols stay in any case, and BPE cannot make an entry without them.
    if tokenizer.model.by_merges or all(map(listed, symbols)):
        return False
    while symbols:
        ends = range(len(symbols), 0, -1)
        fitting = (end for end in ends if stays(joined(vocabulary, *symbols[:end])))
        if not (end := next(fitting, int(listed(symbols[0])))):
            return True
        symbols = symbols[end:]
    return False


def removable(tokenizer: Tokenizer, ids: Sequence[int], progress: Progress) -> list[int]:
    """Those that the tokenizer can do without, even if all of them go."""
    needed = {token_id for token_id, _ in _needed(tokenizer, _flags(tokenizer, ids), progress)}
    return [token_id for token_id in ids if token_id not in needed]


def with_parts(tokenizer: Tokenizer, entries: Flags) -> Flags:
    """The entries, and all that they are merged from."""
    merges, found = tokenizer.model.merges, entries.copy()
    while not found[parts := merges[found[merges[:, 2]], :2]].all():
        found[parts] = True
    return found
