"""Learning the baselines: the commonest words, or a shortlist of them and the rest's n-grams."""

import numpy as np

from workbench.base.arrays import Flags, Ints, with_room
from workbench.base.progress import Progress
from workbench.text.interner import Interner
from workbench.text.string_kernels import code_points
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.grams import WHOLE, spell_grams
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.settings import Settings
from workbench.training.guide import positions
from workbench.training.words import TrainingWords


def commonest_entries(
    settings: Settings, start: Vocabulary, words: TrainingWords, progress: Progress
) -> list[str]:
    """All the tokens, the starting ones first. Of equally common ones, the first seen wins."""
    tokens, size = dict.fromkeys(start.tokens), settings.size or 0
    least = settings.min_count * words.scale

    def take(n: int, which: Ints, limit: int) -> None:
        grams, counts = _count(start, words, which, n, progress)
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
