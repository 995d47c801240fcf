"""Random numbers for sampling a text, which depend only on the seed and on where a word stands.

Each word has a key, made from the seed, its line and its place in the line. Its k-th number is a
hash of the key plus k. So words can be cut in any order, and kernels draw what plain Python draws.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

import numpy as np

from workbench.core.arrays import Ints
from workbench.tokenizer.models.base import Cutter, Model
from workbench.tokenizer.models.vocabulary import Piece

_GOLDEN, _MASK = 0x9E3779B97F4A7C15, (1 << 64) - 1


def _scrambled(value: Any) -> Any:
    """`mix` three times, for a number or an array of unsigned ones."""
    for _ in range(3):
        value = value * _GOLDEN & _MASK
        value ^= value >> 32
    return value


class Draws(Random):
    """The numbers of one word at a time. The reference of `batch/draws.py`."""

    key = 0

    def random(self) -> float:
        self.key += 1
        return float(_scrambled(self.key) >> 11) * 2.0**-53


@dataclass(frozen=True)
class Sampler:
    """Lines count from 0, and so do a line's words, of which added tokens are none."""

    model: Model
    amount: float | None
    seed: int

    def keys(self, lines: Ints, places: Ints) -> Ints:
        keys: Ints = self._key(lines.view(np.uint64), places.view(np.uint64)).view(np.int64)
        return keys

    def cut(self, word: str, key: int) -> list[Piece]:
        draws = Draws(0)
        draws.key = key
        return self.model.sampler(self.amount, draws)(word)

    def line_cutter(self, line: int) -> Cutter:
        """To be given each word of that line once, in order."""
        places = count()
        return lambda word: self.cut(word, self._key(line, next(places)))

    def _key(self, line: Any, place: Any) -> Any:
        return _scrambled(_scrambled(self._salt + line) + place)

    @cached_property
    def _salt(self) -> int:
        return Random(self.seed).getrandbits(64)
