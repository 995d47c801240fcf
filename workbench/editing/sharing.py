"""Sharing out an extension's entries among languages, and how fair the result is."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.core.packed.strings import Strings
from workbench.editing.draft import Addition, Draft
from workbench.editing.suggesting import Suggester
from workbench.tokenizer.batch.encode import BatchEncoder

# The share of the budget that is spent before the languages are measured again.
ROUNDS = (0.1, 0.3, 0.55, 0.8, 0.93, 1.0)


@dataclass(frozen=True, eq=False)
class Claimant:
    """A language. Without lines to steer by, it claims as many entries as any other."""

    suggester: Suggester
    steering: Strings | None

    @cached_property
    def scale(self) -> float:
        """From tokens in its training text to tokens in its steering lines."""
        words = self.suggester.words
        size = 1 if self.steering is None else int(self.steering.lengths.sum())
        return size / int(words.unspelled.lengths @ words.counts)


def share_out(
    draft: Draft, claimants: Sequence[Claimant], budget: int, rounds: Sequence[float] = ROUNDS
) -> tuple[Draft, list[int]]:
    """Each entry goes to the language that then takes the most tokens (Foroutan et al. 2025).

    Returns how many each language got, too.
    """
    claims = [_Claim(each, deque(each.suggester.suggest(draft, budget))) for each in claimants]
    # Unknowns go first, since they make a language look cheap.
    draft = _deal(draft, claims, budget, _most_unknowns)
    first = sum(claim.given for claim in claims)
    for number, share in enumerate(rounds):
        if not (left := budget - sum(claim.given for claim in claims)):
            break
        encoder = BatchEncoder(draft.tokenizer)
        for claim in claims:
            claim.measure(encoder)
            # Merges build on each other, so they are learned again on top of the other languages'.
            if number % 2 and draft.tokenizer.model.by_merges:
                claim.queue = deque(claim.claimant.suggester.suggest(draft, left))
        draft = _deal(draft, claims, first + round(share * (budget - first)), _worst_served)
    return draft, [claim.given for claim in claims]


@dataclass(eq=False)
class _Claim:
    claimant: Claimant
    queue: deque[Addition]  # its suggestions, the best first
    given: int = 0
    measured: int = 0  # tokens in its steering lines
    promised: float = 0.0  # the tokens that its entries since then are to save in those
    trust: float = 1.0  # how far the last promise was kept

    @property
    def cost(self) -> float:
        return self.measured - self.trust * self.promised

    def measure(self, encoder: BatchEncoder) -> None:
        if (lines := self.claimant.steering) is not None:
            before, self.measured = self.measured, len(encoder.line_ids(lines).values)
            if self.promised and before > self.measured:
                self.trust = (before - self.measured) / self.promised
            self.promised = 0.0

    def take(self) -> Addition:
        addition = self.queue.popleft()
        if self.claimant.steering is not None:
            self.promised += addition.tokens * self.claimant.scale
        return addition


def _most_unknowns(waiting: list[_Claim]) -> _Claim | None:
    urgent = (claim for claim in waiting if not claim.queue[0].tokens)
    return max(urgent, key=lambda c: c.queue[0].unknowns * c.claimant.scale, default=None)


def _worst_served(waiting: list[_Claim]) -> _Claim | None:
    return max(waiting, key=lambda claim: (claim.cost, -claim.given), default=None)


def _deal(
    draft: Draft, claims: list[_Claim], until: int, choose: Callable[[list[_Claim]], _Claim | None]
) -> Draft:
    """An entry that two languages want counts for the first."""
    picked, new = dict[tuple[str, ...], Addition](), set[str]()
    room = until - sum(claim.given for claim in claims)
    while len(new) < room and (claim := choose([each for each in claims if each.queue])):
        addition = claim.take()
        if addition.token not in draft.vocabulary.ids:
            claim.given += addition.token not in new
            new.add(addition.token)
            picked.setdefault((addition.token, *addition.parts), addition)
    return draft.extended(list(picked.values()))
