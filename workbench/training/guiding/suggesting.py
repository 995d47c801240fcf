"""The words most worth analysing next, each with a guess."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, cancellable, current_progress
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide, caseless, cut_at
from workbench.training.guiding.composition import word_key
from workbench.training.guiding.gaps import Gaps
from workbench.training.guiding.segmenter import LEAST_CHANCE, LETTER_RUN, Segmenter, examples_of
from workbench.training.guiding.unsupervised import MAX_LETTERS, Morfessor

CANDIDATES = 20_000  # the commonest words of the corpus
LEAST_ANALYSES = 15  # with fewer, Morfessor guesses better
_MORFESSOR_WORDS, _ENOUGH_CHOICE = 3000, 2000
_CONTEXTS = ((1, 1), (0, 2), (2, 0), (0, 3))  # letters before and after a gap


@dataclass(frozen=True)
class Suggestion:
    word: str
    cuts: tuple[int, ...]
    confidence: float  # that the whole cut is right; 0 for Morfessor, which does not say
    count: int  # in the corpus

    @property
    def morphemes(self) -> tuple[str, ...]:
        return cut_at(self.word, self.cuts).morphemes


def common_words(corpus: Corpus, most: int, progress: Progress) -> dict[str, int]:
    """Runs of letters with their counts, the commonest first, each in its commonest spelling."""
    progress.update("Listing the words")
    chunks, counts = corpus.chunks(), Counter[str]()
    # Enough chunks for that many words, however they differ in capitals and punctuation.
    commonest = np.argsort(-chunks.counts, kind="stable")[: 10 * most]
    pairs = zip(chunks.strings.take(commonest), chunks.counts[commonest].tolist(), strict=True)
    for chunk, count in cancellable(pairs):
        for run in LETTER_RUN.findall(chunk, concurrent=False):
            if 1 < len(word := run.strip("\u200c\u200d")) <= MAX_LETTERS:
                counts[word] += count
    spellings, merged = dict[str, str](), Counter[str]()
    for word, count in cancellable(counts.most_common()):
        merged[spellings.setdefault(word_key(word), word)] += count
    return dict(merged.most_common(most))


class Suggester:
    """It keeps what depends on the words alone, so that asking again is quick."""

    def __init__(self, counts: dict[str, int]) -> None:
        self._words, self._counts = list(counts), np.array(list(counts.values()), np.int64)
        self._rows = {word_key(word): row for row, word in enumerate(self._words)}
        self._plain = list(map(caseless, self._words))
        self._gaps = Gaps(self._plain)

    @classmethod
    def of(cls, corpus: Corpus, progress: Progress) -> "Suggester":
        if not (counts := common_words(corpus, CANDIDATES, progress)):
            raise WorkbenchError(
                f"“{corpus.name}” has no words of 2 to {MAX_LETTERS} letters to analyse."
            )
        return cls(counts)

    def suggest(
        self, guide: Guide, limit: int, progress: Progress, skipped: Collection[str] = ()
    ) -> list[Suggestion]:
        """None is in the guide, or among the `skipped`."""
        gaps, examples = self._gaps, examples_of(guide)
        wanted = self._other_than([*(row.word for row in guide.analyses), *skipped])
        segmenter = Segmenter(examples, progress) if len(examples) >= LEAST_ANALYSES else None
        chances, read = np.full(len(gaps), 0.5), np.zeros(len(gaps), np.bool_)
        if segmenter:
            read = segmenter.reads(gaps)
            chances[read] = segmenter.chances(gaps)[read]
        doubts = 4 * chances * (1 - chances)
        if not segmenter:  # what has been analysed is in no doubt
            seen = Gaps([each.word for each in examples]).context(1, 1)
            doubts[np.isin(gaps.context(1, 1), seen)] = 0
        elif read.mean() > 0.5:  # the words of another script are then foreign
            doubts[~read] = 0
        if segmenter:
            preferred = wanted & (self._counts > 1)  # many of the others are slips or names
        else:
            preferred = wanted & (np.arange(len(wanted)) < _MORFESSOR_WORDS)
        if preferred.sum() >= max(limit, _ENOUGH_CHOICE):
            wanted = preferred
        suggestions = []
        for row in self._chosen(doubts, wanted, limit, progress):
            own = slice(gaps.bounds[row], gaps.bounds[row + 1])
            if read[own].any():
                is_cut = read[own] & (chances[own] > LEAST_CHANCE)
                cuts = (np.flatnonzero(is_cut) + 1).tolist()
                confidence = float(np.where(is_cut, chances[own], 1 - chances[own]).prod())
            else:
                cuts, confidence = self._morfessor.cut(self._plain[row]), 0.0
            count = int(self._counts[row])
            suggestions.append(Suggestion(self._words[row], tuple(cuts), confidence, count))
        return suggestions

    @cached_property
    def _morfessor(self) -> Morfessor:
        return Morfessor(self._plain[:_MORFESSOR_WORDS], current_progress())

    @cached_property
    def _contexts(self) -> Ints:
        """For each kind of context, a number for each gap. Gaps that share one teach each other."""
        keys = np.stack([self._gaps.context(*sides) for sides in _CONTEXTS])
        return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)

    def _other_than(self, words: Iterable[str]) -> Flags:
        wanted = np.ones(len(self._words), np.bool_)
        wanted[[self._rows[key] for key in map(word_key, words) if key in self._rows]] = False
        return wanted

    def _chosen(self, doubts: Floats, wanted: Flags, limit: int, progress: Progress) -> list[int]:
        """Each time, the word that settles the most doubt in the corpus. That counts only once."""
        gaps, contexts = self._gaps, self._contexts
        weights = doubts * np.log2(1 + self._counts)[gaps.owners] * wanted[gaps.owners]
        stakes = np.bincount(contexts.ravel(), np.tile(weights, len(contexts)))

        # Otherwise the longest words, which are rare and slow to analyse, would always win.
        lengths = np.diff(gaps.bounds)
        excess = np.maximum(1, lengths / np.quantile(lengths, 0.9))
        shares = doubts / excess[gaps.owners]

        def worth(own: slice) -> Floats:
            found: Floats = shares[own] * np.sqrt(stakes[contexts[:, own]]).sum(axis=0)
            return found

        # A word's worth only falls, so one that is still the best when it is looked at again wins.
        totals = np.bincount(gaps.owners, worth(slice(None)), len(self._words))
        heap = [(-float(totals[row]), row) for row in np.flatnonzero(wanted).tolist()]
        heapq.heapify(heap)
        chosen: list[int] = []
        while heap and len(chosen) < limit:
            progress.check()
            row = heapq.heappop(heap)[1]
            own = slice(gaps.bounds[row], gaps.bounds[row + 1])
            entry = (-float(worth(own).sum()), row)
            if heap and entry > heap[0]:
                heapq.heappush(heap, entry)
            else:
                chosen.append(row)
                stakes[contexts[:, own]] = 0
        return chosen
