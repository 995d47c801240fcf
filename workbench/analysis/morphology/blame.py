"""Which merges or entries hide the gold boundaries. Each missed boundary has exactly one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from workbench.analysis.morphology.cuts import Attempt, paced
from workbench.core.progress import Progress
from workbench.core.unicode.display import Surface
from workbench.tokenizer.models.base import Model, Node
from workbench.tokenizer.tokenizer import Tokenizer

# Where a merge's left part ends and its right part begins, which differ if characters were
# dropped between them, and its index in the list of merges.
_Joint = tuple[int, int, int]


@dataclass
class Culprit:
    """A merge that joined two morphemes, or an entry that spans them."""

    id: int  # of the entry, or of the merge's result
    rank: int | None  # counting from 1; None for an entry
    part_ids: tuple[int, ...]  # a merge's left and right, or the entry alone
    parts: tuple[Surface, ...]  # the same, to be shown
    uses: int = 0  # in the rows whose boundaries are scored
    missed: int = 0  # gold boundaries
    words: list[Attempt] = field(default_factory=list)  # one for each use that hides any

    @property
    def share(self) -> float:
        """Of its uses, those across a boundary. Near 1, little is lost by removing it."""
        return len(self.words) / self.uses

    def examples(self, count: int) -> list[str]:
        return list(dict.fromkeys(attempt.analysis.word for attempt in self.words))[:count]


def blame(tokenizer: Tokenizer, attempts: Sequence[Attempt], progress: Progress) -> list[Culprit]:
    """Those that hide the most boundaries first."""
    tally = _Tally(tokenizer)
    for attempt in paced(attempts, progress, "Finding what is to blame"):
        if attempt.gold is not None and attempt.ids:
            tally.add(attempt)
    found = (culprit for culprit in tally.culprits.values() if culprit.missed)
    return sorted(found, key=lambda culprit: (-culprit.missed, culprit.uses))


class _Tally:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._model = tokenizer, tokenizer.model
        self.culprits: dict[tuple[int | None, int | None], Culprit] = {}
        # An entry is built in the same way wherever it stands, so few words need tracing.
        self._joints: dict[tuple[int, str], list[_Joint]] = {}

    def add(self, attempt: Attempt) -> None:
        word = attempt.analysis.word
        missed = [at for at in attempt.gold or () if at not in attempt.cuts]
        spans = pairwise([0, *attempt.ends, len(word)])
        for token_id, (start, end) in zip(attempt.ids, spans, strict=True):
            hidden = [at for at in missed if start < at < end]
            shift = math.floor(start)
            for left, right, index in self._joints_of(token_id, word, start, end):
                here = [at for at in hidden if left <= at - shift <= right]
                self._count(self._culprit(token_id, index), attempt, len(here))
                hidden = [at for at in hidden if at not in here] if here else hidden
            self._count(self._culprit(token_id, None), attempt, len(hidden))

    def _count(self, culprit: Culprit, attempt: Attempt, missed: int) -> None:
        culprit.uses += 1
        if missed:
            culprit.missed += missed
            culprit.words.append(attempt)

    def _culprit(self, token_id: int, index: int | None) -> Culprit:
        """The merge with that index, or else the entry."""
        key = (token_id, None) if index is None else (None, index)
        if key not in self.culprits:
            rank, ids = None, [token_id]
            if index is not None:
                rank, (*ids, token_id) = index + 1, self._model.merges[index].tolist()
            parts = tuple(map(self._tokenizer.surface, ids))
            self.culprits[key] = Culprit(token_id, rank, tuple(ids), parts)
        return self.culprits[key]

    def _joints_of(self, token_id: int, word: str, start: float, end: float) -> list[_Joint]:
        """Counted from the token's first character."""
        if not self._model.by_merges:
            return []
        shift = math.floor(start)
        key = (token_id, word[shift : math.ceil(end)])
        if key not in self._joints:
            self._joints[key] = [
                (left - shift, right - shift, index)
                for left, right, index in _trace(self._tokenizer, self._model, word)
                if start < right and left < end and start <= left and right <= end
            ]
        return self._joints[key]


def _trace(tokenizer: Tokenizer, model: Model, word: str) -> Iterator[_Joint]:
    """The merges that join whole characters, in the word as it stands after a space."""
    for part in tokenizer.words(" " + word, initial=False):
        starts, ends = part.aligned.starts, part.aligned.ends
        nodes: list[Node] = [] if part.added else model.trace(part.aligned.text)
        while nodes:
            node = nodes.pop()
            nodes += node.parts
            at = node.parts[0].piece.end if node.parts else 0
            if 0 < at < len(starts) and ends[at - 1] <= starts[at]:
                yield ends[at - 1] - 1, starts[at] - 1, node.rank
