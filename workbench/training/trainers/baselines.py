"""What the baselines share: taking the commonest words or n-grams."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from workbench.core.arrays import Flags, Ints, with_room
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.grams import spell_grams
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.training.guide import positions
from workbench.training.start import Start
from workbench.training.trainers.base import Learned, Trainer, nothing_left
from workbench.training.words import TrainingWords


class BaselineTrainer(Trainer):
    unit: ClassVar[str]  # what its entries are

    def __init__(self, start: Start, progress: Progress) -> None:
        super().__init__(start, progress)
        self.tokens = dict.fromkeys(start.alphabet.vocabulary.tokens)
        self.size = start.settings.size or 0

    def take_commonest(self, n: int, which: Ints, limit: int, progress: Progress) -> None:
        """The n-grams of some words, up to a size. Of equally common ones, the first seen wins."""
        words = self.start.words
        grams, counts = _count(self.start.alphabet.vocabulary, words, which, n, progress)
        common = np.count_nonzero(counts >= self.settings.min_count * words.scale)
        for token in grams.take(np.argsort(-counts, kind="stable")[:common][: self.size]):
            if len(self.tokens) < limit:
                self.tokens.setdefault(token)

    def result(self) -> Learned:
        vocabulary = replace(self.start.alphabet.vocabulary, tokens=list(self.tokens))
        shortfall = nothing_left(self.unit, self.settings) if len(vocabulary) < self.size else ""
        return Learned(self.make_model(self.settings, vocabulary), self.start.history(0), shortfall)


def _count(
    vocabulary: Vocabulary, words: TrainingWords, which: Ints, n: int, progress: Progress
) -> tuple[Strings, Ints]:
    grams, counts = Interner(), np.zeros(0, np.int64)
    for batch in words.strings.take(which).batches():
        progress.update("Counting", batch.start / len(which))
        rows = which[batch]
        part = words.strings.take(rows)
        spelled, owners = spell_grams(vocabulary, part, n, np.zeros(len(part), np.bool_))
        if words.cuts is not None:
            allowed = _within_morphemes(part, words.cuts.take(rows), n)
            spelled, owners = spelled.take(allowed), owners[allowed]
        numbers = grams.add(spelled)
        counts = with_room(counts, len(grams))
        np.add.at(counts, numbers, words.counts[rows][owners])
    return grams.strings, counts[: len(grams)]


def _within_morphemes(words: Strings, cuts: Rows, n: int) -> Flags:
    """Which of the words' n-grams hold no gold boundary."""
    unmarked, _ = spell_grams(Vocabulary([]), words, n, np.zeros(len(words), np.bool_))
    edges, gold = code_points(unmarked)[1], positions(cuts, code_points(words)[1])
    allowed: Flags = np.searchsorted(gold, edges[:-1], "right") == np.searchsorted(gold, edges[1:])
    return allowed
