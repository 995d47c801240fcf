"""Learning the baselines: the commonest words, or a shortlist of them and the rest's n-grams."""

import numpy as np

from workbench.base.arrays import Ints, with_room
from workbench.base.progress import Progress
from workbench.text.interner import Interner
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.grams import WHOLE, spell_grams
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.settings import Settings
from workbench.training.words import TrainingWords


def commonest_entries(
    settings: Settings, start: Vocabulary, words: TrainingWords, progress: Progress
) -> list[str]:
    """All the tokens, the starting ones first. Of equally common ones, the first seen wins."""
    tokens, size = dict.fromkeys(start.tokens), settings.size or 0
    least = settings.min_count * words.scale

    def take(n: int, which: Ints, limit: int) -> None:
        grams, counts = _count(start, words.strings.take(which), words.counts[which], n, progress)
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= least)]
        for token in grams.take(ranked[:size]):
            if len(tokens) < limit:
                tokens.setdefault(token)

    everything = np.arange(len(words.strings))
    if settings.algorithm == "word":
        take(WHOLE, everything, size)
    else:
        take(WHOLE, everything, min(size, len(tokens) + settings.shortlist))
        listed = Interner()
        listed.add(Strings.of(tokens))
        whole, _ = spell_grams(start, words.strings, WHOLE, np.ones(len(everything), np.bool_))
        take(settings.ngram, everything[listed.find(whole) < 0], size)
    return list(tokens)


def _count(
    vocabulary: Vocabulary, words: Strings, weights: Ints, n: int, progress: Progress
) -> tuple[Strings, Ints]:
    grams, counts = Interner(), np.zeros(0, np.int64)
    for rows in words.batches():
        progress.update("Counting", rows.start / len(words))
        part = words.take(rows)
        spelled, owners = spell_grams(vocabulary, part, n, np.zeros(len(part), np.bool_))
        numbers = grams.add(spelled)
        counts = with_room(counts, len(grams))
        np.add.at(counts, numbers, weights[rows][owners])
    return grams.strings, counts[: len(grams)]
