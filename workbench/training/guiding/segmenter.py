"""A segmenter learned from analyses: logistic regression on each gap between two letters."""

import threading
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from workbench.core.arrays import Flags, Floats
from workbench.core.progress import Progress, cancellable
from workbench.core.unicode.scripts import NEUTRAL, classify
from workbench.corpus.gold.boundaries import Guide, KnownCuts, caseless, known_cuts
from workbench.tokenizer.pre_tokenizers import LETTERS
from workbench.training.guiding.gaps import Gaps, Keys

# What the segmenter takes for a word. Many alphabets use the apostrophe as a letter.
LETTER_RUN = regex.compile(rf"[{LETTERS}]+(?:['’][{LETTERS}]+)*")
_CORRECTION_WEIGHT = 5.0
# Below a half: an entry that is learned across a missed boundary hides it in other words too.
LEAST_CHANCE = 0.33
MAX_GAPS = 250_000  # learned from: about 30,000 words, and 400 MB
_FREEDOM = 3.0  # the inverse of the penalty on large weights
_DOUBT = 2.0  # the weight of the example which says that an unknown context is no boundary
_MOST_BITS, _SPARE_BITS = 24, 6  # of the table of weights
_FITTING = threading.Lock()  # the solver has one random generator for all threads


class Example(NamedTuple):
    word: str  # a run of letters, without capitals
    cuts: tuple[int, ...]
    unsure: tuple[int, ...] = ()
    weight: float = 1.0


def examples_in(text: str, known: KnownCuts, weight: float = 1.0) -> Iterator[Example]:
    """One for each run of letters."""
    for run in LETTER_RUN.finditer(caseless(text), concurrent=False):
        start, end = run.span()
        cuts, unsure = (tuple(at - start for at in each if start < at < end) for each in known)
        if len(unsure) < end - start - 1 <= MAX_GAPS:
            yield Example(run[0], cuts, unsure, weight)


def examples_of(guide: Guide) -> list[Example]:
    """In the guide's order, as it spells its words."""
    return [
        example
        for row in cancellable(guide.analyses)
        if (known := known_cuts(row))
        for example in examples_in(row.word, known, weight_of(row.word, guide))
    ]


def weight_of(word: str, guide: Guide) -> float:
    return _CORRECTION_WEIGHT if word in guide.corrected else 1.0


class Segmenter:
    """It does not depend on the order of its examples. It cuts only the scripts that they show."""

    def __init__(self, examples: Iterable[Example], progress: Progress) -> None:
        progress.update("Learning from the analyses")
        chosen = _within_limit(set(examples))
        gaps = Gaps([each.word for each in chosen])
        sure = ~gaps.marking([each.unsure for each in chosen])
        labels = gaps.marking([each.cuts for each in chosen])[sure]
        self._scripts = set(classify("".join(each.word for each in chosen)).values()) | set(NEUTRAL)
        self._shift, self._table, self._bias = np.uint64(63), np.zeros(2, np.float32), -np.inf
        if labels.any():
            weights = np.array([each.weight for each in chosen])[gaps.owners[sure]]
            self._fit([keys[sure] for keys in gaps.features()], labels, weights, progress)

    def chances(self, gaps: Gaps) -> Floats:
        """Of a boundary at each gap."""
        odds = np.full(len(gaps), self._bias)
        for keys in gaps.features():
            odds += self._table[keys >> self._shift]
        chances: Floats = (1 + np.tanh(odds / 2)) / 2
        chances[~self.reads(gaps)] = 0
        return chances

    def reads(self, gaps: Gaps) -> Flags:
        """Whether its examples have the script of the letters at each gap."""
        neighbours = gaps.neighbours
        scripts = classify(map(chr, np.unique(neighbours).tolist()))
        foreign = [ord(letter) for letter, script in scripts.items() if script not in self._scripts]
        known: Flags = ~(np.isin(neighbours[0], foreign) | np.isin(neighbours[1], foreign))
        return known

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        """The boundaries of runs of letters without capitals."""
        gaps = Gaps(words)
        return gaps.listed(self.chances(gaps) > LEAST_CHANCE)

    def _fit(
        self, features: list[Keys], labels: Flags, weights: Floats, progress: Progress
    ) -> None:
        # These take a second to import, and nothing else needs them.
        from scipy.sparse import csr_matrix
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        keys, columns, width = [], np.empty((len(labels), len(features)), np.int32), 0
        for kind, feature in enumerate(features):
            progress.check()
            distinct, numbers = np.unique(feature, return_inverse=True)
            columns[:, kind] = numbers + width
            keys.append(distinct)
            width += len(distinct)
        # The last row has no features.
        rows = np.append(np.arange(len(labels) + 1) * len(features), columns.size).astype(np.int32)
        matrix = csr_matrix((np.ones(columns.size), columns.ravel(), rows), (len(rows) - 1, width))
        # The dual solver adds in a fixed order, whatever the number of threads.
        model = LogisticRegression(
            C=_FREEDOM, solver="liblinear", dual=True, tol=0.1, random_state=0
        )
        with _FITTING, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(matrix, np.append(labels, False), np.append(weights, _DOUBT))
        progress.check()
        bits = min(_MOST_BITS, width.bit_length() + _SPARE_BITS)
        self._shift, self._table = np.uint64(64 - bits), np.zeros(1 << bits, np.float32)
        np.add.at(
            self._table, np.concatenate(keys) >> self._shift, model.coef_[0].astype(np.float32)
        )
        self._bias = float(model.intercept_[0])


def _within_limit(examples: set[Example]) -> list[Example]:
    """Corrections first, then a sample that is always the same."""
    ranked = sorted(examples, key=lambda each: (-each.weight, zlib.crc32(each.word.encode()), each))
    sizes = np.cumsum([len(each.word) - 1 for each in ranked])
    return ranked[: int(np.searchsorted(sizes, MAX_GAPS, "right"))]
