"""Which rows of a model serve an edited tokenizer, by comparing it with the model's own.

Entries are matched by their spelling, so it does not matter which edits lie between the two.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.progress import cancellable
from workbench.core.wording import counted
from workbench.formats.common.reading import quoted
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.tokenizer import Tokenizer

NO_ROW = -1


class Edited(NamedTuple):
    """How many entries the edits since the import have added and removed, in all."""

    added: int
    removed: int


@dataclass(frozen=True, eq=False)
class RowPlan:
    old: Tokenizer
    new: Tokenizer

    @cached_property
    def old_ids(self) -> Ints:
        """By new id. `NO_ROW` for a new entry, and for the gap that a removed one left."""
        old, gaps = self.old.vocabulary, self.new.vocabulary.gap_ids
        found = np.full(len(self.new.vocabulary), NO_ROW)
        for k, token in cancellable(enumerate(self.new.vocabulary.tokens)):
            if k < len(old) and old.tokens[k] == token:  # also if a file lists it twice
                found[k] = k
            elif k not in gaps:
                found[k] = old.ids.get(token, NO_ROW)
        return found

    @cached_property
    def new_ids(self) -> Ints:
        """By old id. `NO_ROW` for a removed entry."""
        found, kept = np.full(len(self.old.vocabulary), NO_ROW), self.old_ids != NO_ROW
        found[self.old_ids[kept]] = np.flatnonzero(kept)
        return found

    @cached_property
    def added(self) -> list[int]:
        gaps = self.new.vocabulary.gap_ids
        return [k for k in np.flatnonzero(self.old_ids == NO_ROW).tolist() if k not in gaps]

    @cached_property
    def removed(self) -> list[int]:
        """Their old ids."""
        gaps = self.old.vocabulary.gap_ids
        return [k for k in np.flatnonzero(self.new_ids == NO_ROW).tolist() if k not in gaps]

    @cached_property
    def moved(self) -> list[int]:
        """Their new ids."""
        ids = self.old_ids
        return list(np.flatnonzero((ids != NO_ROW) & (ids != np.arange(len(ids)))).tolist())

    @cached_property
    def pieces(self) -> dict[int, list[int]]:
        """For each new entry, the old ids that it was cut into (Gee et al. 2022)."""
        return {k: self._cut(self.new.vocabulary.tokens[k]) for k in cancellable(self.added)}

    def _cut(self, token: str) -> list[int]:
        old = self.old
        if token in self.new.added:
            return old.encode(token).ids
        if old.vocabulary.continuation or old.vocabulary.suffix:
            return _marked_pieces(old.vocabulary, token)
        return [piece.id for piece in old.model.tokenize(token)]

    def rows(self, before: int) -> int:
        """How many a model needs that had so many. Spare rows are used first, and stay."""
        old, new = len(self.old.vocabulary), len(self.new.vocabulary)
        return new if new < old else max(before, new)

    def misfit(self, edited: Edited) -> str:
        """Why such edits cannot have made the new tokenizer from the old one, if they cannot."""
        old, new = self.old.vocabulary.tokens, self.new.vocabulary.tokens
        if len(self.added) > edited.added:
            entries = counted(len(self.added) - edited.added, "entry", "entries")
            return f"Its tokenizer lacks {entries} of the imported one."
        if len(self.removed) > edited.removed:
            entries = counted(len(self.removed) - edited.removed, "entry", "entries")
            return f"Its tokenizer has {entries} more than the imported one."
        if lost := next((t for t in self.old.configuration.tokens if t not in self.new.added), ""):
            return f"It has the special token {quoted(lost)}, which this tokenizer lacks."
        # Only an entry that was removed and added again can have overtaken another.
        kept = self.old_ids[self.old_ids != NO_ROW]
        if len(overtaken := kept[1:][np.diff(kept) < 0]) > 2 * edited.added:
            k = int(overtaken[0])
            return (
                f"It gives other ids: {quoted(old[k])} is {k} there, and {new.index(old[k])} here."
            )
        return ""

    def to_json(self) -> dict[str, Any]:
        tokens = self.new.vocabulary.tokens
        return {
            "new": [
                {"id": k, "token": tokens[k], "old_ids": ids, "old_tokens": self.old.spell(ids)}
                for k, ids in self.pieces.items()
            ],
            "moved": [{"id": k, "old_id": self.old_ids.item(k)} for k in self.moved],
            "removed": self.removed,
        }


def _marked_pieces(vocabulary: Vocabulary, token: str) -> list[int]:
    """By longest match. A model would take `##ing` for a word, marks and all."""
    inside = bool(vocabulary.continuation) and token.startswith(vocabulary.continuation)
    body = token.removeprefix(vocabulary.continuation) if inside else token
    ids, start = [], 0
    while start < len(body):
        mark = vocabulary.continuation if inside or start else ""
        for end in range(min(len(body), start + vocabulary.longest), start, -1):
            if (known := vocabulary.findable.get(mark + body[start:end])) is not None:
                ids.append(known)
                break
        else:
            end = start + 1
            ids += [piece.id for piece in vocabulary.fallback(body, start)]
        start = end
    return ids
