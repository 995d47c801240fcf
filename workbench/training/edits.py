"""The record of an edit. Projects hold these field names and reasons: never rename one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Reason(NamedTuple):
    action: Literal["added", "removed", "kept"]
    label: str
    story: str


REASONS = {
    "typed": Reason("added", "typed", "It was added by hand."),
    "character": Reason("added", "character", "It was added as a missing character."),
    "part": Reason("added", "a part", "It was added as a part that a merge needs."),
    "suggested": Reason("added", "suggested", "It was added as a suggested repair."),
    "rejoined": Reason("kept", "new merge", "It was an entry already, and was given a merge."),
    "restored": Reason("kept", "put back", "It was removed and added again, and kept its id."),
    "chosen": Reason("removed", "chosen", "It was removed by hand."),
    "knocked-out": Reason("removed", "knocked out", "Its merge was knocked out."),
    "dependent": Reason("removed", "dependent", "It was built on an entry that was removed."),
    "unused": Reason("removed", "unused", "It was pruned, as the corpus never used it."),
    "unjoined": Reason("kept", "loses a merge", "It lost a merge, but does not need that one."),
}


class Change(NamedTuple):
    """Entries that changed for one reason. A removed one has the id that it had in the parent."""

    reason: str
    ids: list[int]
    tokens: list[str]

    @property
    def action(self) -> str:
        return REASONS[self.reason].action


def story_of(changes: Sequence[Change], token_id: int, token: str) -> str:
    """What an edit did at an id, if anything. After renumbering, a removed id is another's."""
    for change in changes:
        if (change.action == "removed") != bool(token) and token_id in change.ids:
            return REASONS[change.reason].story
    return ""


@dataclass(frozen=True)
class CorpusRead:
    """A corpus that an edit consulted."""

    name: str
    sha256: str
    hold_out: bool  # only its training lines


@dataclass(frozen=True)
class Edit:
    parent: str  # its name at the time, which outlasts it
    summary: str
    added: int = 0
    removed: int = 0
    merges_added: int = 0
    merges_removed: int = 0
    renumbered: int = 0  # entries whose id changed
    corpora: tuple[CorpusRead, ...] = ()
    inherited: int = 0  # how many of the run's corpora are the parent's
