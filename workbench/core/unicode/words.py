"""What belongs to a written word, in any orthography.

It starts from Unicode's word boundaries (UAX 29). The classes are spelled out, since the
libraries that read an export do not know Unicode's Word_Break property.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from workbench.core.arrays import Flags, Ids
from workbench.core.unicode.properties import members

_TONES_AND_SIGNS = (
    r"\u00B8\u02C2-\u02FF\uA700-\uA721\uA789\uA78A\uAB5B"  # modifier letters filed as symbols
    r"\u055A-\u055C\u055E\u058A\u05F3\u066B\u070F\u24B6-\u24E9\u309B\u309C\u30A0"
    r"\u0600-\u0605\u06DD\u0890\u0891\u08E2"  # signs that span an Arabic number
)
# These belong to a word wherever they stand in it.
SOLID = rf"\p{{L}}\p{{M}}\p{{N}}\u200C\u200D{_TONES_AND_SIGNS}"
# With the accents that people type for want of one.
APOSTROPHES = r"'`\u00B4\u2018\u2019\uFF07"
# These join what stands on both sides: middle dots, connectors and invisible format characters.
_LINKS = (
    r"\u00B7\u0387\u055F\u05F4\u066C\u2027\u2044\p{Pc}\u202F"
    r"\u00AD\u061C\u180E\u200E\u200F\u202A-\u202E\u2060-\u2064\u2066-\u206F\uFEFF"
    "\U00013430-\U0001343f\U0001bca0-\U0001bca3"
)
TSHEG = r"\u0F0B\u0F0C"  # ends a Tibetan syllable
WORD_PARTS = SOLID + APOSTROPHES + _LINKS + TSHEG
# A Hebrew acronym is typed with a quotation mark inside it.
ACRONYMS = (r"\u0591-\u05BD\u05C1\u05C2\u05D0-\u05F2", '"')
# All white space but U+202F, which joins a Mongolian suffix to its stem.
BETWEEN_WORDS = r"\t-\r \u0085\u00A0\u1680\u2000-\u200A\u2028\u2029\u205F\u3000"

_LINK = rf"[{APOSTROPHES}{_LINKS}]+|(?<=[{ACRONYMS[0]}]){ACRONYMS[1]}(?=[{ACRONYMS[0]}])"


@dataclass(frozen=True)
class Orthography:
    """Whether an apostrophe at a word's edge is a letter, as in Tongan 'o and K'iche' ja'."""

    initial_apostrophes: bool = False
    final_apostrophes: bool = False

    @classmethod
    def by_counts(cls, opening: int, closing: int) -> "Orthography":
        """Quotation marks come in pairs, and letters do not."""
        return cls(opening > 2 * closing, closing > 2 * opening)

    @cached_property
    def word(self) -> "regex.Pattern[str]":
        head = f"[{APOSTROPHES}]?" if self.initial_apostrophes else ""
        tail = TSHEG + APOSTROPHES if self.final_apostrophes else TSHEG
        return regex.compile(f"{head}[{SOLID}]+(?:(?:{_LINK})[{SOLID}]+)*[{tail}]?")

    def parts(self, text: str) -> list[str]:
        """The words of a text without spaces, and the punctuation around them."""
        parts, done = list[str](), 0
        for word in self.word.finditer(text):
            parts += (text[done : word.start()], word[0])
            done = word.end()
        return [part for part in (*parts, text[done:]) if part.strip()]

    def is_inside_word(self, before: str, after: str) -> bool:
        """Whether the place between two texts lies inside a word. A tsheg may be left off."""
        if regex.match(f"[{TSHEG}]", after):
            return False
        spans = (word.span() for word in self.word.finditer(before + after))
        return any(start < len(before) < end for start, end in spans)


def inner_places(codes: Ids, begins_text: Flags) -> Flags:
    """For each character, whether the place before it is inside a word under any orthography."""

    def between(flags: Flags) -> Flags:
        flanked: Flags = np.roll(flags, 1) & ~begins_text & np.roll(flags & ~begins_text, -1)
        return flanked

    solid = members(SOLID)[codes]
    link = members(APOSTROPHES + _LINKS)[codes] & between(solid)
    link |= (codes == ord(ACRONYMS[1])) & between(members(ACRONYMS[0])[codes])
    inner: Flags = np.roll(solid | link, 1) & (solid | link | members(TSHEG)[codes]) & ~begins_text
    return inner
