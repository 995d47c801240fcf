"""A baseline: a shortlist of the commonest words, and the n-grams of the rest."""

from typing import Any

import numpy as np

from workbench.core.packed.interner import Interner
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.grams import WHOLE, spell_grams
from workbench.tokenizer.models.ngrams import Ngrams
from workbench.training.options import LEARNING, Option
from workbench.training.settings import Settings
from workbench.training.trainers.base import Rule
from workbench.training.trainers.baselines import BaselineTrainer


class NgramTrainer(BaselineTrainer):
    label, model, unit = "N-grams", Ngrams, "n-gram"
    meaning = "A baseline: stretches of n characters, and a shortlist."
    options = (
        Option(
            "ngram",
            "N-gram length",
            "The length n of the n-grams.",
            "whole",
            LEARNING,
            default=2,
            least=1,
            most=20,
            only_for="Only n-grams have a fixed length",
        ),
        Option(
            "shortlist",
            "Shortlist",
            "This many of the commonest words stay whole.",
            "whole",
            LEARNING,
            default=0,
            step=500,
            only_for="A shortlist keeps words from being cut into n-grams",
        ),
    )
    rules = (
        Rule(
            lambda s: s.boundary == "suffix-separate",
            {"boundary": "suffix"},
            "Nothing would join a separate </w> to an n-gram. Choose the boundary suffix.",
        ),
        Rule(lambda s: s["ngram"] > 1000, {}, "The length of an n-gram is limited to 1,000."),
        Rule(
            lambda s: s.size is not None and 0 < s.size <= s["shortlist"],
            {},
            "The shortlist is a part of the vocabulary: make it less than the size.",
        ),
    )

    def step(self, progress: Progress) -> bool:
        words, vocabulary = self.start.words.strings, self.start.alphabet.vocabulary
        everything = np.arange(len(words))
        shortlisted = min(self.size, len(self.tokens) + self.settings["shortlist"])
        self.take_commonest(WHOLE, everything, shortlisted, progress)
        listed = Interner()
        listed.add(Strings.of(self.tokens))
        whole, _ = spell_grams(vocabulary, words, WHOLE, np.ones(len(words), np.bool_))
        rest = everything[listed.find(whole) < 0]
        self.take_commonest(self.settings["ngram"], rest, self.size, progress)
        return False

    @classmethod
    def model_options(cls, settings: Settings) -> dict[str, Any]:
        return {"n": settings["ngram"]}


TRAINER = NgramTrainer
