"""How long a text is, and whether its words can be told by its spaces."""

from dataclasses import dataclass

from workbench.audit.differences import SPACELESS
from workbench.text.chunks import Texts
from workbench.text.string_kernels import character_counts
from workbench.text.unicode import members

_LONGEST_WORDS = 6  # letters for each space; Chinese that someone has segmented has about two


@dataclass(frozen=True)
class TextMeasure:
    words: int
    characters: int
    spaceless: bool
    cyrillic: bool

    @classmethod
    def of(cls, texts: Texts, words: int) -> "TextMeasure":
        tally = character_counts(texts.strings, texts.counts)
        letters, unspaced, cyrillic = (
            int(tally[members(r"\p{L}") & members(kind)].sum())
            for kind in (r"\p{L}", SPACELESS, r"\p{Cyrillic}")
        )
        spaceless = 2 * unspaced > letters > _LONGEST_WORDS * words
        return cls(words, int(tally.sum()), spaceless, 2 * cyrillic > letters)

    @property
    def unit(self) -> str:
        return "character" if self.spaceless else "word"

    @property
    def units(self) -> int:
        return self.characters if self.spaceless else self.words
