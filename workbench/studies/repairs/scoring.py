"""Scores for new Unigram pieces. The old scores stay as they are."""

import math

import numpy as np

from workbench.base.arrays import Floats
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.spelling import BYTE_TOKENS
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.unigram.trainer import SCORE_STEP

_MARGIN = 1 / 16  # over the cut that a piece replaces: far more than rounding can take away


class Scorer:
    """No new score is below the lowest old one, on which an unknown character's score depends."""

    def __init__(self, tokenizer: Tokenizer, model: Unigram) -> None:
        self._model, self._new = model, dict[str, float]()
        ordinary = _ordinary_scores(tokenizer, model)
        self.lowest, self.typical = float(ordinary.min()), float(np.median(ordinary))

    def of(self, token: str) -> float | None:
        known = self._model.vocabulary.findable.get(token)
        return self._new.get(token) if known is None else self._model.scores.item(known)

    def give(self, token: str, wanted: float) -> float:
        """At least `wanted`, and enough to beat every other cut of the piece's own text."""
        score = max(wanted, self.lowest, self._best_cut(token) + _MARGIN)
        self._new[token] = math.ceil(score / SCORE_STEP) * SCORE_STEP
        return self._new[token]

    def _best_cut(self, token: str) -> float:
        best = [0.0]
        for end in range(1, len(token) + 1):
            scores = ((start, self.of(token[start:end])) for start in range(end))
            sums = (best[start] + score for start, score in scores if score is not None)
            best.append(max(sums, default=-math.inf))
        return best[-1]


def _ordinary_scores(tokenizer: Tokenizer, model: Unigram) -> Floats:
    vocabulary = model.vocabulary
    reserved = [*tokenizer.added, *BYTE_TOKENS * vocabulary.byte_fallback, vocabulary.unknown]
    ids = [vocabulary.ids[token] for token in reserved if token in vocabulary.ids]
    scores = np.delete(model.scores, [*vocabulary.inert, *ids])
    return scores if len(scores) else model.scores
