"""The Unigram language model (Kudo 2018)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import spell_words
from workbench.training.history import Snapshot
from workbench.training.settings import MARKED_BOUNDARIES, Settings
from workbench.training.start import Start
from workbench.training.trainers.base import Learned, Rule, Trainer, nothing_left
from workbench.training.unigram.estimator import UnigramEstimator


class UnigramTrainer(Trainer):
    label, model = "Unigram", Unigram
    meaning = "Starts with many pieces and drops the least useful."
    takes = ("max_length", "coverage", "alphabet")
    rules = (
        Rule(
            lambda s: s.boundary in MARKED_BOUNDARIES,
            {"boundary": "prefix", "algorithm": Settings.algorithm},
            "Unigram cuts plain text, so its boundary must be prefix or none.",
        ),
    )

    def __init__(self, start: Start, progress: Progress) -> None:
        super().__init__(start, progress)
        words, scale = spell_words(start.alphabet, start.words), start.words.scale
        self._empty = start.history(int(np.diff(words.bounds) @ words.counts))
        one_use = np.broadcast_to(float(scale), len(words.counts))
        if before := start.words.unbalanced:
            one_use = words.counts / spell_words(start.alphabet, before).counts * before.scale
        self._estimator = UnigramEstimator(
            start.settings, start.alphabet, words, scale, one_use, progress
        )
        self._speller = start.tokenizer(self._estimator.model_maker()(""))

    def step(self, progress: Progress) -> bool:
        estimator = self._estimator
        detail = f"{estimator.size:,} pieces, on the way to {self.settings.size:,}"
        progress.update("Training", estimator.fraction, detail)
        estimator.advance(progress)
        return not estimator.finished

    def snapshot(self) -> Snapshot:
        start, make = self.start, self._estimator.model_maker()

        def tokenizer_for(texts: Sequence[str] | None) -> Tokenizer:
            if texts is None:
                return start.tokenizer(make(None))
            words = (word for text in texts for word in start.stages.pipeline.words(text))
            return start.tokenizer(make("".join(word.aligned.text for word in words)))

        fixed = start.fixed_tokens / start.words.scale
        rounds = tuple(replace(r, tokens=r.tokens + fixed) for r in self._estimator.rounds)
        history = replace(self._empty, rounds=rounds)
        return Snapshot(self.settings, history, self._speller, tokenizer_for)

    def stop(self, progress: Progress) -> None:
        if not self._estimator.rounds:
            raise Cancelled
        progress.resume()
        progress.update("Stopping", detail=f"pruning to {self.settings.size:,} entries")
        self._estimator.cut_short()

    def result(self) -> Learned:
        short = self._estimator.size < (self.settings.size or 0)
        shortfall = nothing_left("substring", self.settings) if short else ""
        return Learned(self._estimator.model_maker()(None), self.snapshot().history, shortfall)


TRAINER = UnigramTrainer
