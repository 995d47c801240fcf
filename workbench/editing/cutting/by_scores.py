"""The scores that make Unigram cut words as asked.

While another cut wins, one piece in which the two differ is raised or lowered just enough: the one
that the fewest entries hold.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from workbench.core.progress import Progress
from workbench.editing.adding import add_symbols
from workbench.editing.cutting.targets import Holders, Impossible, Target
from workbench.editing.draft import Addition, Draft
from workbench.editing.removing import remove_crossing
from workbench.editing.scoring import MARGIN, Scorer
from workbench.training.unigram.estimator import SCORE_STEP

_CHANGES_PER_SYMBOL = 20


def cut_by_scores(draft: Draft, targets: Sequence[Target], progress: Progress) -> Draft:
    old = draft.vocabulary.findable
    planner = _Planner(draft, targets)
    planner.solve(progress)
    scores = {token: score for token, score in planner.scores.items() if score > -math.inf}
    gone = [token for token in planner.scores if token not in scores]
    draft = draft.rescored({token: score for token, score in scores.items() if token in old})
    draft = draft.extended([Addition(t, "cut", score=s) for t, s in scores.items() if t not in old])
    draft = add_symbols(draft, (symbol for token in gone for symbol in token))
    return remove_crossing(draft, [old[token] for token in gone], progress)


class _Planner:
    def __init__(self, draft: Draft, targets: Sequence[Target]) -> None:
        self._targets, self._holders = targets, Holders(draft.tokenizer)
        self._scorer = Scorer(draft.tokenizer, draft.scores)
        self._wanted = dict.fromkeys(piece for each in targets for piece in each.pieces)
        self.scores: dict[str, float] = {}  # those that change; minus infinity removes an entry
        for piece in sorted(self._wanted, key=len):
            if self._scorer.of(piece) is None:
                self.scores[piece] = self._scorer.give(piece, self._scorer.lowest)

    def solve(self, progress: Progress) -> None:
        left = _CHANGES_PER_SYMBOL * sum(len(target.word) for target in self._targets)
        while wrong := [target for target in self._targets if self._rival(target)]:
            for target in wrong:
                while rival := self._rival(target):
                    progress.update("Looking for the smallest edit")
                    left -= 1
                    if left < 0 or not self._beat(*rival):
                        raise Impossible(target)

    def _score(self, token: str) -> float:
        score = self.scores.get(token, self._scorer.of(token))
        return -math.inf if score is None else score

    def _rival(self, target: Target) -> tuple[list[str], list[str]] | None:
        """The first stretch that another cut wins or nearly wins: our pieces, and its."""
        word, edges = target.word, (0, *target.ends)
        ours = set(pairwise(edges))
        best: list[tuple[float, list[int]]] = [(0.0, [0])]
        for end in range(1, len(word) + 1):
            paths = []
            for start, (total, cuts) in enumerate(best):
                handicap = MARGIN / 2 / len(ours) if (start, end) in ours else 0.0
                paths.append((total + self._score(word[start:end]) - handicap, [*cuts, end]))
            best.append(max(paths))
        theirs = best[-1][1]
        for start, end in pairwise(sorted({*edges} & {*theirs})):
            mine, its = (
                [word[a:b] for a, b in pairwise(cuts) if start <= a < end]
                for cuts in (edges, theirs)
            )
            if mine != its:
                return mine, its
        return None

    def _beat(self, ours: list[str], theirs: list[str]) -> bool:
        lead = sum(map(self._score, theirs)) - sum(map(self._score, ours)) + MARGIN
        uses = Counter(ours)
        uses.subtract(theirs)
        for token in sorted(+uses + -uses, key=lambda token: len(self._holders.of(token))):
            change = math.ceil(lead / abs(uses[token]) / SCORE_STEP) * SCORE_STEP
            score = self._score(token) + math.copysign(change, uses[token])
            spare = len(token) > 1 and token not in self._wanted
            # A piece that is no better than its own parts is never used, so it may as well go.
            if spare and (score < self._scorer.lowest or score < self._scorer.best_cut(token)):
                score = -math.inf
            elif not self._scorer.lowest <= score < 0:
                continue
            self.scores[token] = score
            return True
        return False
