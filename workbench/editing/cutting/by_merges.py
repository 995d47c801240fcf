"""The merges that make BPE cut words as asked.

A merge that would cross a cut can be undone, or forestalled by an earlier merge that takes one of
its parts. For `wal k|ing`, undoing `k ing` would break every entry with `king` in it, while
`wal k` touches few. So the pair that the fewest entries hold is the one to change.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from workbench.core.progress import Progress
from workbench.editing.adding import add_symbols
from workbench.editing.cutting.targets import Holders, Impossible, Target
from workbench.editing.draft import Draft, Pair
from workbench.editing.merge_plan import MergePlan
from workbench.editing.removing import remove_crossing

# Where letters repeat, the cheapest choices can lead to a dead end. Later attempts choose freely.
_ATTEMPTS = 40
_CHANGES_PER_SYMBOL = 6


class _Outcome(NamedTuple):
    """A word at the end of merging, or where the next merge would cross a cut."""

    groups: list[list[str]]  # the pieces between the cuts
    crossing: int | None  # the group after that cut
    last_merges: list[Pair | None]  # by group

    @property
    def is_right(self) -> bool:
        return self.crossing is None and all(len(group) == 1 for group in self.groups)


def cut_by_merges(draft: Draft, targets: Sequence[Target], progress: Progress) -> Draft:
    draft = add_symbols(draft, (symbol for each in targets for symbol in each.symbols))
    holders = Holders(draft.tokenizer)
    for attempt in range(_ATTEMPTS):
        planner = _Planner(MergePlan(draft.tokenizer), targets, holders, attempt)
        if (stuck := planner.solve(progress)) is None:
            break
    else:
        raise Impossible(stuck or targets[0])
    planner.drop_needless()
    planner.rescue_entries()
    draft = planner.plan.applied(draft, [p for each in targets for p in each.pieces], progress)
    # Some models take a word that is an entry whole, whatever its merges.
    whole = {each.word for each in targets if not each.is_met(draft.tokenizer)}
    ids = draft.parent.tokenizer.vocabulary.findable
    there = whole & ids.keys() & draft.vocabulary.findable.keys()
    return remove_crossing(draft, sorted(ids[word] for word in there), progress)


class _Planner:
    def __init__(
        self, plan: MergePlan, targets: Sequence[Target], holders: Holders, attempt: int
    ) -> None:
        self.plan, self._targets, self._holders = plan, targets, holders
        self._random = Random(attempt) if attempt else None

    def solve(self, progress: Progress) -> Target | None:
        """Returns the word that it could not mend, if any. Mending one may spoil another."""
        left = _CHANGES_PER_SYMBOL * sum(len(target.symbols) for target in self._targets)
        while wrong := [each for each in self._targets if not self._outcome(each).is_right]:
            for target in wrong:
                while not (outcome := self._outcome(target)).is_right:
                    progress.update("Looking for the smallest edit")
                    left -= 1
                    if left < 0 or not self._mend(outcome):
                        return target
        return None

    def drop_needless(self) -> None:
        plan = self.plan
        for pair in list(plan.barred):
            plan.placed.pop(pair, None)
            del plan.barred[pair]
            if not self._holds(pair):
                plan.barred[pair] = None
        for pair in reversed(list(plan.placed)):
            turn = plan.placed.pop(pair)
            if not self._holds(pair):
                plan.placed[pair] = turn

    def rescue_entries(self) -> None:
        """An entry that was built on an undone merge can often be made in another way."""
        plan = self.plan
        touched = (self._holders.of(plan.made(pair)) for pair in [*plan.barred, *plan.placed])
        for pair in plan.rescues(dict.fromkeys(token for each in touched for token in each)):
            plan.append(pair)
            if not self._holds(pair):
                del plan.placed[pair]

    def _holds(self, changed: Pair) -> bool:
        vocabulary = self.plan.vocabulary
        text = self.plan.made(changed).removeprefix(vocabulary.continuation)
        near = (each for each in self._targets if text in each.word + vocabulary.suffix)
        return all(self._outcome(each).is_right for each in near)

    def _outcome(self, target: Target) -> _Outcome:
        pieces, ends, crossing = list(target.symbols), list(target.ends), None
        last: list[Pair | None] = [None] * len(ends)
        for at in self.plan.merging(pieces):
            group = bisect_right(ends, at)
            if ends[group] == at + 1:
                crossing = group + 1
                break
            last[group] = pieces[at], pieces[at + 1]
            ends[group:] = [end - 1 for end in ends[group:]]
        return _Outcome([pieces[a:b] for a, b in pairwise([0, *ends])], crossing, last)

    def _mend(self, outcome: _Outcome) -> bool:
        plan, groups = self.plan, outcome.groups
        if outcome.crossing is not None:
            left, right = groups[outcome.crossing - 1 : outcome.crossing + 1]
            crossing = left[-1], right[0]
            pair = min([crossing, *self._joinable(left), *self._joinable(right)], key=self._cost)
            if pair == crossing:
                plan.barred[pair] = None
            else:
                plan.insert(pair, plan.turn(crossing) or 0)
            return True
        at = next(at for at, group in enumerate(groups) if len(group) > 1)
        if pairs := self._joinable(groups[at]):
            plan.append(self._random.choice(pairs) if self._random else pairs[0])
        elif last := outcome.last_merges[at]:  # so that the piece can be built in another way
            plan.barred[last] = None
        else:
            return False
        return True

    def _joinable(self, group: list[str]) -> list[Pair]:
        """Characters are completed first."""
        pairs = list(filter(self.plan.allows, pairwise(group)))
        inside = list(filter(self.plan.inside_character, pairs))
        return inside if inside and not self._random else pairs

    def _cost(self, pair: Pair) -> float:
        if self._random:
            return self._random.random()
        return len(self._holders.of(self.plan.made(pair)))
