"""The gaps between the letters of words, and the features that the segmenter knows them by."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Ints, bounds_of

Keys = NDArray[np.uint64]
REACH, WIDEST = 4, 5  # letters on one side of a gap, and on both together
_FARTHEST = 8  # greater distances from a word's end are all alike
_BASE = np.uint64(0x9E3779B97F4A7C15)  # odd, so it has an inverse
_INVERSE = np.uint64(pow(int(_BASE), -1, 1 << 64))
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_EDGE = "\0"


class Gaps:
    """All gaps of some words, word by word. A feature is a 64-bit hash of what it stands for."""

    def __init__(self, words: Sequence[str]) -> None:
        padding = _EDGE * REACH
        text = padding + padding.join(words) + padding
        self._codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        self.bounds = bounds_of(np.maximum(lengths - 1, 0))
        self.owners: Ints = np.repeat(np.arange(len(words)), np.diff(self.bounds))
        self.offsets: Ints = np.arange(len(self.owners)) - self.bounds[self.owners] + 1
        self._remaining = lengths[self.owners] - self.offsets
        self._places = (bounds_of(lengths + REACH) + REACH)[self.owners] + self.offsets

    def __len__(self) -> int:
        return len(self.owners)

    @property
    def neighbours(self) -> NDArray[np.uint32]:
        """Two rows: the code point before each gap, and the one after it."""
        return np.stack([self._codes[self._places - 1], self._codes[self._places]])

    def marking(self, offsets: Sequence[Sequence[int]]) -> NDArray[np.bool_]:
        """Flags for the gaps at each word's offsets."""
        flags = np.zeros(len(self), np.bool_)
        starts = zip(self.bounds.tolist(), offsets, strict=False)
        flags[[start + at - 1 for start, own in starts for at in own]] = True
        return flags

    def listed(self, flags: NDArray[np.bool_]) -> list[list[int]]:
        """Each word's offsets of the flagged gaps."""
        offsets, edges = self.offsets[flags].tolist(), bounds_of(flags)[self.bounds].tolist()
        return [offsets[start:end] for start, end in pairwise(edges)]

    def context(self, left: int, right: int) -> Keys:
        """That many letters on each side. The ends of the word count as letters."""
        letters = self._hashes(self._places - left, self._places + right)
        return _of_kind(letters, left * (REACH + 1) + right)

    def features(self) -> Iterator[Keys]:
        """One key for each gap at a time."""
        for left in range(REACH + 1):
            for right in range(min(REACH, WIDEST - left) + 1):
                if left or right:
                    yield self.context(left, right)
        whole = (
            self._hashes(self._places - self.offsets, self._places),
            self._hashes(self._places, self._places + self._remaining),
            np.minimum(self.offsets, _FARTHEST).astype(np.uint64),
            np.minimum(self._remaining, _FARTHEST).astype(np.uint64),
        )
        for kind, values in enumerate(whole, (REACH + 1) ** 2):
            yield _of_kind(values, kind)

    def _hashes(self, starts: Ints, ends: Ints) -> Keys:
        """The sum of each letter times a power of the base, wherever the stretch stands."""
        sums, inverses = self._sums
        hashes: Keys = (sums[ends] - sums[starts]) * inverses[starts]
        return hashes

    @cached_property
    def _sums(self) -> tuple[Keys, Keys]:
        size = len(self._codes)
        sums = np.zeros(size + 1, np.uint64)
        np.cumsum((self._codes + np.uint64(1)) * np.cumprod(np.full(size, _BASE)), out=sums[1:])
        return sums, np.cumprod(np.full(size + 1, _INVERSE), dtype=np.uint64)


def _of_kind(values: Keys, kind: int) -> Keys:
    """Mixed, so that the top bits can index a table."""
    keys: Keys = (values * _BASE + np.uint64(kind + 1)) * _MIXER
    keys ^= keys >> np.uint64(32)
    return keys * _MIXER
