"""The tokens of some units, laid over the words of the original text."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from workbench.analysis.audit.counting import layout_kernels as kernels
from workbench.analysis.audit.counting.layout_kernels import NO_WORD
from workbench.analysis.audit.counting.units import Spelled
from workbench.core.arrays import Flags, Ids, Ints
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.unicode.properties import members
from workbench.tokenizer.batch.aligned import AlignedStrings
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK

BLANK = -1


@dataclass(frozen=True, eq=False)
class Sources:
    """A value for each solid character."""

    first: Ints  # the original characters that it came from
    last: Ints
    spaced: Flags  # whether white space stands before it once the text is normalized


@dataclass(frozen=True, eq=False)
class Layout:
    """*Solid* characters are those that the model gets, less white space and its marks."""

    original: Spelled
    # By solid character:
    codes: Ids
    sources: Sources
    places: Ints  # in its pre-token: 1 for the first, plus 2 for the last
    # By token:
    of_unit: Rows  # the ids
    low: Ints  # it covers the solid characters from `low` to before `high`
    high: Ints
    opens: Flags  # it is the first of its pre-token
    mid_character: Flags  # it begins inside a code point
    bare: Flags  # it begins with a solid character
    empty: Flags  # it is only an end-of-word mark

    @property
    def ids(self) -> Ids:
        return self.of_unit.values

    @cached_property
    def units(self) -> Ints:
        return np.repeat(np.arange(len(self.of_unit)), self.of_unit.lengths)

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """The original characters that each token covers. Both ends are `BLANK` for a mere mark."""
        solid, sources = self.low < self.high, self.sources
        starts, ends = np.full((2, len(solid)), BLANK)
        starts[solid] = sources.first[self.low[solid]]
        ends[solid] = sources.last[self.high[solid] - 1] + 1
        return starts, ends

    @cached_property
    def words(self) -> tuple[Ints, Ints]:
        """The first and the last word that each token is part of.

        A blank token is part of a word that it stands inside, or whose boundary mark it is.
        """
        first, last = np.empty((2, len(self.ids)), np.int64)
        kernels.assign_words(
            self.original.word_numbers,
            (self.sources.first, self.sources.last),
            self.of_unit.bounds,
            (self.low, self.high, self.opens, self.bare, self.empty),
            first,
            last,
        )
        return first, last

    @cached_property
    def cuts(self) -> Ints:
        """The tokens that a cut inside a word stands before."""
        first, last = self.words
        return np.flatnonzero((first[1:] == last[:-1]) & (first[1:] != NO_WORD)) + 1

    def covered(self, tokens: Flags) -> Flags:
        """The solid characters of these tokens."""
        return _within(self.low, self.high, tokens, len(self.codes))

    def originals(self, solid: Flags) -> Flags:
        """The original characters behind these solid ones."""
        first, last = self.sources.first, self.sources.last
        return _within(first, last + 1, solid, len(self.original.codes)) & ~self.original.white

    def swallowed(self, unknown_id: int) -> Flags:
        """The original characters that unknown tokens stand for."""
        return self.originals(self.covered(self.ids == unknown_id))


def _within(starts: Ints, ends: Ints, chosen: Flags, size: int) -> Flags:
    inside = np.zeros(size, np.bool_)
    if chosen.any():
        kernels.mark_spans(starts, ends, chosen, np.zeros(size + 1, np.int32), inside)
    return inside


@cache
def blank_characters(decoder: Decoder) -> Flags:
    """In normalized text."""
    blank = members(r"\s").copy()
    blank[ord(SPACE_MARK)] = decoder.marked_spaces
    blank[ord(ESCAPED_MARK)] = not decoder.escaped_marks
    return blank


def lay_out(placer: Placer, texts: Texts) -> Layout:
    placed, blank = placer(texts), blank_characters(placer.tokenizer.decoder)
    original, split = Spelled.of(texts.strings), placed.words.strings
    after_blank = np.zeros(len(original.codes), np.bool_)
    kernels.mark_spaced(_unpacked(placed.normalized), original.bounds, blank, after_blank)

    room = len(split.data)
    codes, spaced = np.empty(room, np.int32), np.empty(room, np.bool_)
    first, last, places = (np.empty(room, np.int64) for _ in range(3))
    by_byte = np.empty(room + 1, np.int32)
    size = kernels.find_solid(
        _unpacked(placed.words),
        (original.bounds, original.white, after_blank),
        blank,
        (codes, first, last, spaced, places),
        by_byte,
    )

    tokens = len(placed.starts)
    low, high = np.empty((2, tokens), np.int64)
    opens, mid_character, bare = np.zeros((3, tokens + 1), np.bool_)
    opens[placed.ids_of_word.bounds] = True
    kernels.cover(split.data, by_byte, placed.starts, placed.ends, low, high, mid_character, bare)
    return Layout(
        original,
        codes[:size],
        Sources(first[:size], last[:size], spaced[:size]),
        places[:size],
        placed.ids,
        low,
        high,
        opens[:-1],
        mid_character[:-1],
        bare[:-1],
        placed.starts == placed.ends,
    )


def _unpacked(text: AlignedStrings) -> kernels.Aligned:
    strings = text.strings
    return strings.data, strings.starts, strings.ends, text.owners, text.starts, text.ends
