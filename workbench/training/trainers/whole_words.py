"""A baseline: the commonest words."""

import numpy as np

from workbench.core.progress import Progress
from workbench.tokenizer.batch.grams import WHOLE
from workbench.tokenizer.models.whole_words import WholeWords
from workbench.training.settings import MARKED_BOUNDARIES
from workbench.training.trainers.base import Rule
from workbench.training.trainers.baselines import BaselineTrainer


class WordTrainer(BaselineTrainer):
    label, model, unit = "Words", WholeWords, "word"
    meaning = "A baseline: the commonest words whole, all others unknown."
    rules = (
        Rule(
            lambda s: s.boundary in MARKED_BOUNDARIES,
            {"boundary": "prefix"},
            "Whole words have no inside to mark, so their boundary must be prefix or none.",
        ),
    )

    def step(self, progress: Progress) -> bool:
        self.take_commonest(WHOLE, np.arange(len(self.start.words.counts)), self.size, progress)
        return False


TRAINER = WordTrainer
