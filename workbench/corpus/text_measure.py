"""How long a text is, and whether its words can be told by its spaces."""

from dataclasses import dataclass

import numpy as np

from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import character_counts
from workbench.core.unicode.properties import members
from workbench.core.unicode.scripts import lacks_spaces


@dataclass(frozen=True)
class TextMeasure:
    words: int
    characters: int
    spaceless: bool
    cyrillic: bool

    @classmethod
    def of(cls, texts: Texts, words: int) -> "TextMeasure":
        tally = character_counts(texts.strings, texts.counts)
        letters = members(r"\p{L}")
        cyrillic = 2 * tally[letters & members(r"\p{Cyrillic}")].sum() > tally[letters].sum()
        return cls(
            words,
            int(tally.sum()),
            lacks_spaces(np.flatnonzero(tally), tally[tally != 0], words),
            bool(cyrillic),
        )

    @property
    def unit(self) -> str:
        return "character" if self.spaceless else "word"

    @property
    def units(self) -> int:
        return self.characters if self.spaceless else self.words
