"""A run: a tokenizer with the immutable record of how it was made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from workbench.base.arrays import Floats, Ints, Records
from workbench.base.errors import WorkbenchError
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.edits import Change, Edit

# One merge. `tokens` is the length of the training text after it.
STEP = np.dtype(
    [
        ("left", "i4"),
        ("right", "i4"),
        ("result", "i4"),
        ("tied", "?"),
        ("twin", "?"),  # not learned, but the step before it in another script
        ("count", "i8"),
        ("score", "f8"),
        ("tokens", "i8"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Round:
    """Unigram after a round of EM, with the costliest of the pieces pruned just before it."""

    size: int
    log_likelihood: float
    tokens: float
    pruned: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, eq=False)
class History:
    words: int  # between white space, in the training text
    start_size: int  # special tokens, bytes and the alphabet
    start_tokens: int  # the training text's length in those
    steps: Records = field(default_factory=lambda: np.zeros(0, STEP))
    rounds: tuple[Round, ...] = ()

    @property
    def sizes(self) -> Ints:
        """The size after 0, 1, 2 … merges. A merge that respells an entry adds none."""
        highest = np.append(self.start_size - 1, self.steps["result"]).astype(np.int64)
        return np.maximum.accumulate(highest) + 1

    def size_after(self, learned: int) -> int:
        """The size after that many learned merges, each with its twin."""
        firsts = np.append(np.flatnonzero(~self.steps["twin"]), len(self.steps))
        return int(self.sizes[firsts[learned]])

    @property
    def tokens_per_word(self) -> Floats:
        tokens: Ints = np.append(self.start_tokens, self.steps["tokens"])
        return tokens / max(self.words, 1)


@dataclass(frozen=True)
class CorpusUse:
    name: str
    sha256: str
    weight: float = 1.0


@dataclass(frozen=True)
class Origin:
    kind: Literal["trained", "typed", "imported"] = "trained"
    source: str = ""  # the file or folder that it was imported from
    format: str = ""
    edits: tuple[Edit, ...] = ()  # since then, the oldest first

    @property
    def why_no_history(self) -> str:
        """Why an edited tokenizer has no earlier sizes or steps; nothing for any other."""
        if not self.edits:
            return ""
        return (
            f"This tokenizer is an edit of “{self.edits[-1].parent}”, so it has no earlier sizes "
            "or steps of its own."
        )


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    tokenizer: Tokenizer
    history: History
    counts: Ints | None  # each entry's uses in the encoded training text
    corpora: tuple[CorpusUse, ...] = ()
    notes: tuple[str, ...] = ()  # why it ended early, and what it left out
    stopped: bool = False
    seconds: float = 0.0
    unicode_version: str = ""
    origin: Origin = field(default_factory=Origin)
    changes: tuple[Change, ...] = ()  # the entries that its last edit touched

    @property
    def size(self) -> int:
        return len(self.tokenizer.vocabulary)

    @property
    def entries(self) -> int:
        """Its size without the gaps in its ids."""
        return self.size - self.tokenizer.vocabulary.gaps

    def prefix(self, size: int) -> "Run":
        """The run as it stood at a smaller size."""
        history = self.history
        if self.origin.edits and size != self.size:
            raise WorkbenchError(f"{self.origin.why_no_history} Prune it, or remove entries.")
        if self.origin.kind == "imported" and size != self.size:
            raise WorkbenchError("An imported tokenizer has no earlier sizes to go back to.")
        if not self.settings.learns_merges or (size != self.size and not len(history.steps)):
            raise WorkbenchError("Only a run of merges can be cut to a smaller size. Train again.")
        if not history.start_size <= size <= self.size:
            raise WorkbenchError(
                f"This run can be cut to any size from {history.start_size:,} to {self.size:,}."
            )
        if size == self.size:
            return self
        kept = int(np.searchsorted(history.sizes, size))
        steps, vocabulary = history.steps[:kept], self.tokenizer.vocabulary
        settings = replace(self.settings, size=size, merges=None)
        model = make_model(settings, replace(vocabulary, tokens=vocabulary.tokens[:size]), steps)
        return replace(
            self,
            settings=settings,
            tokenizer=replace(self.tokenizer, model=model),
            history=replace(history, steps=steps),
            counts=self._counts_at(kept),
            stopped=False,
        )

    def _counts_at(self, kept: int) -> Ints | None:
        """Undoing a BPE merge hands its uses back to its parts."""
        steps = self.history.steps
        respelled = self.history.start_size + len(steps) != self.size
        if self.counts is None or respelled or not isinstance(self.tokenizer.model, Bpe):
            return None
        counts, undone = self.counts.tolist(), steps[kept:][::-1]
        for left, right in zip(undone["left"].tolist(), undone["right"].tolist(), strict=True):
            uses = counts.pop()
            counts[left] += uses
            counts[right] += uses
        return np.array(counts, np.int64)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run under way. Nothing in it changes afterwards, so any thread may read it."""

    settings: Settings
    history: History
    speller: Tokenizer  # spells the entries that the steps refer to; not for cutting
    # A tokenizer as the run now stands, good at least for the texts given.
    tokenizer_for: Callable[[Sequence[str]], Tokenizer]
