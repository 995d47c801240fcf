"""Morfessor Baseline (Creutz and Lagus 2002), which finds morphemes without any analysis."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random

from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import cut_at

MAX_LETTERS = 40  # longer runs are no words, and take long
_PASSES = 2


class Morfessor:
    """Each distinct word counts once, which is known to suit morphology best."""

    def __init__(self, words: Sequence[str], progress: Progress) -> None:
        from morfessor import BaselineModel

        self._words = {word for word in words if 0 < len(word) <= MAX_LETTERS}
        self._model, order, random = BaselineModel(), sorted(self._words), Random(0)
        # From random cuts, two passes get further than a dozen from whole words.
        for word in order:
            cuts = [at for at in range(1, len(word)) if random.random() < 0.5]
            self._model.load_segmentations([(1, word, cut_at(word, cuts).morphemes)])
        # Its own loop shuffles with the shared generator, and cannot be stopped.
        for number in range(_PASSES):
            random.shuffle(order)
            for done, word in enumerate(order):
                if done % 50 == 0:
                    progress.update("Training Morfessor", (number + done / len(order)) / _PASSES)
                self._model._recursive_optimize(word)

    def cut(self, word: str) -> list[int]:
        if word in self._words:
            parts = self._model.segment(word)
        elif self._words and 0 < len(word) <= MAX_LETTERS:
            parts = self._model.viterbi_segment(word, addcount=0)[0]
        else:
            return []
        return list(accumulate(map(len, parts)))[:-1]
