"""Counting the baselines."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.counting.units import Spelled, Units
from workbench.core.arrays import Ints, bounds_of, sum_by
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress

Sums = tuple[Ints, Ints]  # distinct keys in order, and a sum for each

_CODE_BITS = 21
_GRAMS = {"character bigrams": 2, "character trigrams": 3}
NAMES = ("bytes", "characters", *_GRAMS, "words")


def baselines(units: Units, held_only: bool, progress: Progress) -> list[BaselineRow]:
    """A baseline knows what the other nineteen lines in twenty hold."""
    words = units.words
    whole, held = units.texts.counts, units.held_counts
    word_counts = words.counts(whole), words.counts(held)
    parts: dict[str, tuple[list[Sums], list[Sums]]] = {name: ([], []) for name in NAMES}
    for strings, counts, by_word in (
        (units.texts.strings, (whole, held), False),
        (words.types, word_counts, True),
    ):
        for rows in strings.batches():
            progress.update("Counting the baselines")
            for name, keys, owners in _cuts(strings.take(rows), rows.start, by_word):
                for found, weights in zip(parts[name], counts, strict=True):
                    found.append(sums(keys, weights[rows][owners]))
    return [_row(name, merged(a), merged(b), held_only) for name, (a, b) in parts.items()]


def _cuts(strings: Strings, first: int, by_word: bool) -> Iterator[tuple[str, Ints, Ints]]:
    """A key for each token, and the string that it is in."""
    text, rows = Spelled.of(strings), np.arange(len(strings))
    if not by_word:
        yield "bytes", pack(strings).data.astype(np.int64), np.repeat(rows, strings.lengths)
        yield "characters", text.codes.astype(np.int64), text.rows
        return
    yield "words", rows + first, rows
    places = np.arange(len(text.codes)) - text.bounds[text.rows]
    for name, n in _GRAMS.items():
        starts = np.flatnonzero(places % n == 0)
        shifted = (text.codes.astype(np.int64) + 1) << (_CODE_BITS * (places % n))
        keys = np.add.reduceat(shifted, starts)
        # A word's first n-gram carries its boundary mark.
        yield name, np.where(places[starts] == 0, -keys, keys), text.rows[starts]


def _row(name: str, whole: Sums, held: Sums, held_only: bool) -> BaselineRow:
    unseen = whole[1][np.searchsorted(whole[0], held[0])] == held[1]
    unknown = 0 if name == "bytes" else int(held[1][unseen].sum())
    counts = (held if held_only else whole)[1]
    return BaselineRow(
        name, int(counts.sum()), int(np.count_nonzero(counts)), unknown if held[1].any() else None
    )


def sums(keys: NDArray[Any], weights: Ints) -> Sums:
    keys = keys.astype(np.int64, copy=False)
    if len(keys) and keys.min() >= 0 and keys.max() < 4 * len(keys) + 70_000:  # spares the sort
        dense = sum_by(keys, weights, int(keys.max()) + 1)
        return np.flatnonzero(dense), dense[dense != 0]
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return keys[firsts], np.diff(bounds_of(weights[order])[np.append(firsts, len(keys))])


def merged(parts: list[Sums]) -> Sums:
    if len(parts) == 1:
        return parts[0]
    nothing = np.zeros(0, np.int64)
    return sums(*(np.concatenate([nothing, *(part[k] for part in parts)]) for k in (0, 1)))
