"""How a training went: its merges or rounds, as they come and as they are kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Floats, Ids, Ints, Records
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.models.base import NO_TIER
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.settings import Settings

# A `MERGE` as it was learned. `tokens` is the length of the training text after it.
STEP = np.dtype(
    [
        ("left", "i4"),
        ("right", "i4"),
        ("result", "i4"),
        ("tied", "?"),
        ("transliterated", "?"),  # not learned, but the step before it in another script
        ("count", "i8"),
        ("score", "f8"),
        ("tokens", "i8"),
        ("tier", "i4"),
        ("language", "i4"),  # under parity, whose turn it was, from 1; otherwise 0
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
class TrainingHistory:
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
        """The size after that many learned merges, each in both scripts."""
        firsts = np.append(np.flatnonzero(~self.steps["transliterated"]), len(self.steps))
        return int(self.sizes[firsts[learned]])

    @property
    def tokens_per_word(self) -> Floats:
        tokens: Ints = np.append(self.start_tokens, self.steps["tokens"])
        return tokens / max(self.words, 1)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run under way. Nothing in it changes afterwards, so any thread may read it."""

    settings: Settings
    history: TrainingHistory
    speller: Tokenizer  # spells the entries that the steps refer to; not for cutting
    # A tokenizer as the run now stands, good at least for the texts given; for None, whole.
    tokenizer_for: Callable[[Sequence[str] | None], Tokenizer]
    attempt: int = 0  # while weights are fitted, each round is a run of its own
    corpora: tuple[Corpus, ...] = ()

    @property
    def size(self) -> int:
        rounds = self.history.rounds
        return rounds[-1].size if rounds else int(self.history.sizes[-1])


def listed_steps(merges: Ids, tiers: Ids | None = None) -> Records:
    """Merges that were given rather than learned, so that nothing else is known of them."""
    steps = np.zeros(len(merges), STEP)
    steps["left"], steps["right"], steps["result"] = merges.reshape(-1, 3).T
    steps["tier"] = NO_TIER if tiers is None else tiers
    return steps


def undo_merges(counts: Ints, steps: Records) -> Ints:
    """The uses of entries without the last ones, which these steps made one each.

    Undoing a BPE merge hands its uses back to its parts, so nothing is encoded again.
    """
    uses = counts.tolist()
    for left, right in steps[["left", "right"]][::-1].tolist():
        freed = uses.pop()
        uses[left] += freed
        uses[right] += freed
    return np.array(uses, np.int64)
