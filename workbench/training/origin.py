"""Where a tokenizer came from, and the edits since. Projects hold these names: never rename one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from workbench.core.validation import convert, require


class Reason(NamedTuple):
    action: Literal["added", "removed", "kept"]
    label: str
    story: str


REASONS = {
    "typed": Reason("added", "typed", "It was added by hand."),
    "character": Reason("added", "character", "It was added as a missing character."),
    "part": Reason("added", "a part", "It was added as a part that a merge needs."),
    "suggested": Reason("added", "suggested", "It was added as a suggested repair."),
    "cut": Reason("added", "for a cut", "It was added so that a word is cut as asked."),
    "rescored": Reason("kept", "new score", "Its score changed so that a word is cut as asked."),
    "rejoined": Reason("kept", "new merge", "It was an entry already, and was given a merge."),
    "restored": Reason("kept", "put back", "It was removed and added again, and kept its id."),
    "chosen": Reason("removed", "chosen", "It was removed by hand."),
    "knocked-out": Reason("removed", "merge undone", "The merge that made it was undone."),
    "crossing": Reason("removed", "spans a cut", "It spanned a boundary between morphemes."),
    "dependent": Reason("removed", "built on one", "It was built on an entry that was removed."),
    "unused": Reason("removed", "unused", "It was pruned, as the corpus never used it."),
    "unjoined": Reason("kept", "loses a merge", "It lost a merge, but does not need that one."),
}


class EntryChange(NamedTuple):
    """Entries that changed for one reason. A removed one has the id that it had in the parent."""

    reason: str
    ids: list[int]
    tokens: list[str]

    @property
    def action(self) -> str:
        return REASONS[self.reason].action


def story_of(changes: Sequence[EntryChange], token_id: int, token: str) -> str:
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
class EditFigure:
    """What the preview measured on a corpus or a gold set."""

    text: str
    measure: str  # tokens, unknowns, or an F1 out of 100
    before: float
    after: float
    seen: bool = False  # training or an edit had read the text, which flatters the figure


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
    reused: int = 0  # added entries that took an id of the parent's
    steered_by: tuple[CorpusRead, ...] = ()  # parallel corpora, of which it read the first lines
    figures: tuple[EditFigure, ...] = ()  # the most telling ones


@dataclass(frozen=True)
class CorpusUse:
    name: str
    sha256: str
    weight: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Origin:
    kind: ClassVar[str]
    counted: ClassVar[bool] = False  # its merges and entries were counted in its training text
    made_here: ClassVar[bool] = True  # its settings, and any text that it has seen, are known

    edits: tuple[Edit, ...] = ()  # the oldest first

    @property
    def source(self) -> str:
        """The file or folder that it came from, if any."""
        return ""

    @property
    def why_no_steps(self) -> str:
        """Why its training cannot be gone through again, if it cannot."""
        if not self.edits:
            return ""
        return (
            f"This tokenizer is an edit of “{self.edits[-1].parent}”, so it has no earlier sizes "
            "or steps of its own."
        )

    def to_json(self) -> dict[str, Any]:
        edits = list(map(asdict, self.edits))
        return {"kind": self.kind, "source": "", "format": "", "edits": edits}

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Origin":
        kinds = [kind for kind in (Trained, Typed, Imported) if kind.kind == saved.get("kind")]
        require(kinds, "its origin is unknown")
        origin: Origin = convert(saved | {"path": saved.get("source")}, kinds[0])
        return origin


@dataclass(frozen=True)
class Trained(Origin):
    kind, counted = "trained", True


@dataclass(frozen=True)
class Typed(Origin):
    kind = "typed"

    @property
    def why_no_steps(self) -> str:
        untrained = "This vocabulary was typed by hand, so it has no training to step through."
        return super().why_no_steps or untrained


@dataclass(frozen=True)
class Imported(Origin):
    kind, made_here = "imported", False

    path: str
    format: str
    repository: str = ""  # on the Hugging Face hub
    revision: str = ""
    files: dict[str, str] = field(default_factory=dict, hash=False)  # SHA-256, by name
    entries: int = 0  # how many it had then; 0 if that was not recorded

    @property
    def source(self) -> str:
        return self.path

    @property
    def why_no_steps(self) -> str:
        untrained = "This vocabulary was imported, so it has no training to step through."
        return super().why_no_steps or untrained

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "source": self.path,
            "format": self.format,
            "repository": self.repository,
            "revision": self.revision,
            "files": self.files,
            "entries": self.entries,
        }
