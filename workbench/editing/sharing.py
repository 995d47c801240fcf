"""Sharing out an extension's entries among languages, and how fair the result is."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.core.packed.strings import Strings
from workbench.core.table import Column, Table, name_column, number_column
from workbench.editing.draft import Addition, Draft
from workbench.editing.effects import Both
from workbench.editing.suggesting import Suggester
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.training.steering import Language, scoring_lines, worst_over_best

# The share of the budget that is spent before the languages are measured again. The first round
# only removes unknowns, since those make a language look cheap.
ROUNDS = (0.0, 0.5, 0.75, 0.9, 1.0)


@dataclass(frozen=True, eq=False)
class Claimant:
    """A language. Without lines to steer by, it claims as many entries as any other."""

    suggester: Suggester
    steering: Strings | None

    def cost(self, encoder: BatchEncoder) -> float:
        return 0 if self.steering is None else len(encoder.line_ids(self.steering).values)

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
    given, queues = [0] * len(claimants), list[deque[Addition]]()
    changed = False
    for share in rounds:
        # Merges build on each other, so they are learned again on top of the other languages'.
        if not queues or (changed and draft.tokenizer.model.by_merges and sum(given) < budget):
            queues = [deque(c.suggester.suggest(draft, budget - sum(given))) for c in claimants]
        encoder, picked = BatchEncoder(draft.tokenizer), dict[tuple[str, ...], Addition]()
        costs, new = [each.cost(encoder) for each in claimants], set[str]()
        while sum(given) < budget and (waiting := [k for k, queue in enumerate(queues) if queue]):
            if urgent := [k for k in waiting if not queues[k][0].tokens]:
                turn = max(urgent, key=lambda k: queues[k][0].unknowns * claimants[k].scale)
            elif sum(given) < share * budget:
                turn = max(waiting, key=lambda k: (costs[k], -given[k]))
            else:
                break
            addition = queues[turn].popleft()
            if claimants[turn].steering is not None:
                costs[turn] -= addition.tokens * claimants[turn].scale
            if addition.token not in new and addition.token not in draft.vocabulary.ids:
                new.add(addition.token)
                given[turn] += 1
            if addition.token in new:
                picked.setdefault((addition.token, *addition.parts), addition)
        draft, changed = draft.extended(list(picked.values())), bool(picked)
    return draft, given


@dataclass(frozen=True)
class Fairness:
    """The tokens of each language on the parallel lines that never steer."""

    languages: Sequence[Language]
    tokens: Both[list[int]]
    entries: Sequence[int]  # by language, if the budget was shared out
    seen: bool  # new entries were learned from those very lines

    @classmethod
    def measure(
        cls,
        encoders: Both[BatchEncoder],
        languages: Sequence[Language],
        entries: Sequence[int],
        seen: bool,
    ) -> "Fairness":
        lines = [scoring_lines(each.parallel) for each in languages if each.parallel]
        tokens = ([len(side.line_ids(each).values) for each in lines] for side in encoders)
        return cls(languages, Both(*tokens), entries, seen)

    @property
    def ratios(self) -> Both[float]:
        return Both(*map(worst_over_best, self.tokens))

    @property
    def sentence(self) -> str:
        lines = "that it has learned from" if self.seen else "that it has not seen"
        return (
            f"On parallel lines {lines}, the worst-served of these languages takes "
            f"{self.ratios.after:.2f}× the tokens of the best; it was {self.ratios.before:.2f}×."
        )

    def table(self) -> Table:
        columns: list[Column] = [
            name_column("Language", [each.name for each in self.languages]),
            number_column("Tokens before", "On parallel lines that did not steer.", self.tokens[0]),
            number_column("Tokens after", "On the same lines.", self.tokens[1]),
        ]
        if self.entries:
            columns.append(number_column("New entries", "Its share of them.", self.entries))
        return Table(len(self.languages), columns)

    def to_json(self) -> dict[str, Any]:
        languages = [
            {
                "language": each.name,
                "parallel": each.parallel and each.parallel.name,
                "tokens": Both(*(side[k] for side in self.tokens))._asdict(),
                "entries": self.entries[k] if self.entries else None,
            }
            for k, each in enumerate(self.languages)
        ]
        return {"worst_over_best": self.ratios._asdict(), "seen": self.seen, "languages": languages}
