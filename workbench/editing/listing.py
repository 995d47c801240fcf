"""The entries that an edit touched, as a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.unicode.display import plain_text
from workbench.editing.draft import Addition
from workbench.training.origin import REASONS
from workbench.training.saved import SavedTokenizer

REASON_NAMES = tuple(REASONS)


@dataclass(frozen=True, eq=False)
class ChangeListing:
    """Added entries, the best suggestion first; then removed ones by reason; then the rest."""

    run: SavedTokenizer
    ids: Ints
    tokens: list[str]
    reasons: Ints  # into REASON_NAMES
    unknowns: Ints  # what a suggestion removes from its training lines
    saved: Ints

    @classmethod
    def of(
        cls, run: SavedTokenizer, additions: Mapping[str, Addition] | None = None
    ) -> "ChangeListing":
        changes, known = run.changes, additions or {}
        sizes = [len(change.ids) for change in changes]
        ids = np.concatenate([np.zeros(0, np.int64), *(change.ids for change in changes)])
        reasons = np.repeat([REASON_NAMES.index(change.reason) for change in changes], sizes)
        removed = np.repeat([change.action == "removed" for change in changes], sizes)
        added = np.repeat([change.action == "added" for change in changes], sizes)
        places = np.where(removed, reasons, len(REASONS))
        order = np.lexsort((ids, np.where(added, -1, places)))
        spelled = [token for change in changes for token in change.tokens]
        tokens, gains = [spelled[row] for row in order.tolist()], np.zeros((2, len(ids)), np.int64)
        for row in range(int(added.sum())):
            if addition := known.get(tokens[row]):
                gains[:, row] = addition.unknowns, addition.tokens
        return cls(run, ids[order], tokens, reasons[order], gains[0], gains[1])

    def rows(self) -> Iterator[dict[str, Any]]:
        """`merge` is the last that makes an entry."""
        tokenizer = self.run.tokenizer
        parts = {made: pair for *pair, made in tokenizer.model.merges.tolist()}
        for row, token in enumerate(self.tokens):
            reason, token_id = REASON_NAMES[self.reasons.item(row)], self.ids.item(row)
            action = REASONS[reason].action
            pair = parts.get(token_id) if action != "removed" else None
            yield {
                "id": token_id,
                "token": token,
                "text": plain_text(tokenizer.word_surface(token)),
                "action": action,
                "reason": reason,
                "merge": pair and tokenizer.spell(pair),
            }
