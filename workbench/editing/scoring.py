"""Scores for new Unigram pieces. The old scores stay as they are."""

import math

import numpy as np

from workbench.core.arrays import Floats
from workbench.tokenizer.spelling import BYTE_TOKENS
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.unigram.estimator import SCORE_STEP

MARGIN = 1 / 16  # over the cut that a piece replaces: far more than rounding can take away


class Scorer:
    """No new score is below the lowest old one, on which an unknown character's score depends."""

    @classmethod
    def of_tokenizer(cls, tokenizer: Tokenizer) -> "Scorer | None":
        """None for a model without scores."""
        scores = tokenizer.model.scores
        return None if scores is None else cls(tokenizer, scores)

    def __init__(self, tokenizer: Tokenizer, scores: Floats) -> None:
        self.vocabulary, self._scores, self._new = tokenizer.vocabulary, scores, dict[str, float]()
        ordinary = _ordinary_scores(tokenizer, scores)
        self.lowest, self.typical = float(ordinary.min()), float(np.median(ordinary))

    def of(self, token: str) -> float | None:
        known = self.vocabulary.findable.get(token)
        return self._new.get(token) if known is None else self._scores.item(known)

    def give(self, token: str, wanted: float) -> float:
        """At least `wanted`, and enough to beat every other cut of the piece's own text."""
        score = max(wanted, self.lowest, self.best_cut(token) + MARGIN)
        self._new[token] = math.ceil(score / SCORE_STEP) * SCORE_STEP
        return self._new[token]

    def best_cut(self, token: str) -> float:
        """The score of its text in two pieces or more."""
        best = [0.0]
        for end in range(1, len(token) + 1):
            scores = (
                (start, self.of(token[start:end])) for start in range(int(end == len(token)), end)
            )
            sums = (best[start] + score for start, score in scores if score is not None)
            best.append(max(sums, default=-math.inf))
        return best[-1]


def _ordinary_scores(tokenizer: Tokenizer, scores: Floats) -> Floats:
    vocabulary = tokenizer.vocabulary
    reserved = [*tokenizer.added, *BYTE_TOKENS * vocabulary.byte_fallback, vocabulary.unknown]
    ids = [vocabulary.ids[token] for token in reserved if token in vocabulary.ids]
    ordinary = np.delete(scores, [*vocabulary.inert, *ids])
    return ordinary if len(ordinary) else scores
