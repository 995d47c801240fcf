"""Training merge by merge, which BPE and WordPiece share.

`training/merging/reference.py` is the same method in a page of plain Python.
"""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Ints, Records
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.rows import Rows
from workbench.core.progress import Progress
from workbench.tokenizer.models.base import Model
from workbench.training.history import Snapshot, TrainingHistory
from workbench.training.merging.merger import Merger, Outcome, plain_scores
from workbench.training.merging.stages import MergeRun
from workbench.training.start import Start
from workbench.training.trainers.base import Learned, Trainer, nothing_left
from workbench.training.transliteration import Transliterator


class MergeTrainer(Trainer):
    learns_merges = True
    takes: ClassVar[tuple[str, ...]] = (
        *("ties", "score", "min_gain", "merges", "transliterate"),
        *("max_length", "coverage", "alphabet"),
    )

    def __init__(self, start: Start, progress: Progress) -> None:
        super().__init__(start, progress)
        settings = start.settings
        self._run = MergeRun(start, progress)
        self._empty = start.history(self._run.start_tokens)
        self._outcome, self._cyrillic = Outcome.PAUSED, None
        if settings.transliterate:
            size = settings.size or MAX_VOCABULARY
            self._cyrillic = Transliterator(self._run.merger.vocabulary, size)

    def step(self, progress: Progress) -> bool:
        run, size = self._run, self.settings.size
        wanted = self.settings.merges if size is None else size - self._empty.start_size
        # Early merges touch far more words than late ones.
        fraction = math.log1p(run.done / 100) / math.log1p((wanted or 1) / 100)
        now = run.merger.size if size else run.done
        progress.update("Training", fraction, f"{now:,} of {size or wanted:,}")
        self._outcome = run.advance(progress)
        return self._outcome == Outcome.PAUSED and not self._full

    @property
    def _full(self) -> bool:
        return self._cyrillic is not None and self._cyrillic.full

    def snapshot(self) -> Snapshot:
        vocabulary = self._run.merger.vocabulary
        steps = _in_plain_units(self.start, self._run.steps)
        if self._cyrillic:
            vocabulary, steps = self._cyrillic.follow(vocabulary, steps)
        tokenizer = self.start.tokenizer(self.make_model(self.settings, vocabulary, steps))
        history = replace(self._empty, steps=steps)
        return Snapshot(self.settings, history, tokenizer, lambda _: tokenizer)

    def stop(self, progress: Progress) -> None:
        """The merges so far are a tokenizer."""

    def result(self) -> Learned:
        last, shortfall = self.snapshot(), ""
        history, model = last.history, last.speller.model
        if self.start.words.cuts is not None and model.by_merges:
            history = _as_encoded(self.start, history, model)
        if self._outcome == Outcome.NO_PAIR and not self._full:
            shortfall = nothing_left("pair", self.settings)
        elif self._outcome == Outcome.LOW_GAIN and not self._full:
            shortfall = f"no merge gains {self.settings.min_gain} or more"
        return Learned(
            model, history, shortfall, _known_counts(self.start, self._run.merger, model)
        )


def _in_plain_units(start: Start, steps: Records) -> Records:
    scale, steps = start.words.scale, steps.copy()
    steps["count"] = (steps["count"] + scale // 2) // scale
    steps["tokens"] = (steps["tokens"] + start.fixed_tokens + scale // 2) // scale
    steps["score"] = plain_scores(steps["score"], start.settings.score, scale)
    return steps


def _as_encoded(start: Start, history: TrainingHistory, model: Model) -> TrainingHistory:
    """The text's true length after each merge: in use, merges apply across gold boundaries too."""
    words, steps, size = start.words, history.steps.copy(), len(model.vocabulary)
    if history.start_size + len(steps) != size or start.settings.transliterate:
        return history  # an entry that two merges make cannot be traced back to one
    uses = Rows(*model.batch_encoder()(words.strings)).totals(words.counts, size).tolist()
    lengths = [sum(uses) + words.added_tokens]
    for left, right in steps[["left", "right"]][:0:-1].tolist():
        undone = uses.pop()
        uses[left] += undone
        uses[right] += undone
        lengths.append(lengths[-1] + undone)
    steps["tokens"] = (np.array(lengths[::-1]) + words.scale // 2) // words.scale
    return replace(history, steps=steps)


def _known_counts(start: Start, merger: Merger, model: Model) -> Ints | None:
    """BPE cuts the training words as training left them, so their counts are already there."""
    words = start.words
    respelled = merger.size - merger.done != len(start.alphabet.vocabulary)
    altered = words.weighted or words.cuts is not None or start.alphabet.fallback_tokens
    if altered or start.first or respelled or not model.by_merges:
        return None
    counts = merger.totals
    for row in np.flatnonzero(words.plain_added).tolist():
        counts[model.vocabulary.ids[words.plain[row]]] += words.plain_counts[row]
    return counts
