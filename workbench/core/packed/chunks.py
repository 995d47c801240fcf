"""Chunks: lines cut before single spaces, so that repeated words are handled once.

`the cat sat` is `the`, ` cat` and ` sat`. A cut is made only where no normalizer can delete or
blank the characters beside the space, so a pipeline that splits at spaces gives the same words
for the chunks as for the line.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from workbench.core.arrays import Flags, Ints
from workbench.core.packed.strings import Strings

# Marks, and the halfwidth kana signs that NFKC turns into marks.
MARKS = r"\p{M}\uFF9E\uFF9F"
# What a normalizer may delete or turn into a space. The ranges decompose to a space and a mark.
FRAGILE = (
    r"\s\p{C}▁\uFFFD\u00A8\u00AF\u00B4\u00B8\u02D8-\u02DD\u037A\u0384\u0385\u1FBD\u1FBF-\u1FC1"
    r"\u1FCD-\u1FCF\u1FDD-\u1FDF\u1FED\u1FEE\u1FFD\u1FFE\u2017\u203E\u309B\u309C\uFC5E-\uFC63"
    r"\uFE49-\uFE4C\uFE70-\uFE7E\uFFE3"
)
HELD_OUT_MODULUS, HELD_OUT_REMAINDER = 20, 1

_SOLID = f"[^{FRAGILE}{MARKS}]"
_CUT = regex.compile(f"(?= {_SOLID})(?<={_SOLID}[{MARKS}]*)")


def cut_line(line: str) -> list[str]:
    """The chunks of one line: the readable reference of the kernel."""
    return _CUT.split(line) if line else []


def is_held_out(line: str) -> bool:
    """One line in twenty, by its text alone, so that repeats fall on the same side."""
    return zlib.crc32(line.encode()) % HELD_OUT_MODULUS == HELD_OUT_REMAINDER


@dataclass(frozen=True, eq=False)
class Texts:
    """Counted chunks or lines. `initial` marks those that begin a line."""

    strings: Strings
    initial: Flags
    counts: Ints

    @classmethod
    def of_lines(cls, lines: Strings, counts: Ints | None = None) -> "Texts":
        once = np.ones(len(lines), np.int64)
        return cls(lines, np.ones(len(lines), np.bool_), once if counts is None else counts)

    @classmethod
    def join(cls, parts: Sequence["Texts"]) -> "Texts":
        if len(parts) < 2:
            return parts[0] if parts else cls.of_lines(Strings.of([]))
        return cls(
            Strings.join([part.strings for part in parts]),
            np.concatenate([part.initial for part in parts]),
            np.concatenate([part.counts for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.strings)

    def take(self, which: slice | Ints | Flags) -> "Texts":
        return Texts(self.strings.take(which), self.initial[which], self.counts[which])


@dataclass(frozen=True, eq=False)
class ChunkCounts:
    """A corpus's distinct chunks in order of first appearance. `held_out` is part of the counts."""

    chunks: Texts
    held_out: Ints

    def for_training(self, hold_out: bool) -> Texts:
        counts = self.chunks.counts - self.held_out if hold_out else self.chunks.counts
        return Texts(self.chunks.strings, self.chunks.initial, counts)
