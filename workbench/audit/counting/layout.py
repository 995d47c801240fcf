"""The tokens of some units, laid over the words of the original text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.audit.counting.extents import Extents
from workbench.audit.counting.sources import Aligner, Sources, solid_rows
from workbench.audit.counting.units import Spelled
from workbench.base.arrays import Flags, Ids, Ints, bounds_of
from workbench.base.progress import Progress
from workbench.text.chunks import Texts
from workbench.text.string_kernels import pack
from workbench.tokenizer.bulk.encode import EncodedTexts
from workbench.tokenizer.bulk.rows import Rows

NO_WORD = -1


@dataclass(frozen=True, eq=False)
class Layout:
    """*Solid* characters are those that the model gets, less white space and its marks."""

    original: Spelled
    # By solid character:
    codes: Ids
    sources: Sources
    places: Ints  # in its pre-token: 1 for the first, plus 2 for the last
    # By token:
    ids: Ids
    units: Ints
    low: Ints  # it covers the solid characters from `low` to before `high`
    high: Ints
    opens: Flags  # it is the first of its pre-token
    mid_character: Flags  # it begins inside a code point
    bare: Flags  # it begins with a solid character
    empty: Flags  # it is only an end-of-word mark

    @cached_property
    def words(self) -> tuple[Ints, Ints]:
        """The first and the last word that each token is part of.

        A blank token is part of a word that it stands inside, or whose boundary mark it is.
        """
        original, solid = self.original, self.low < self.high
        begins = np.append(original.word_numbers[self.sources.first], NO_WORD)
        ends = np.append(original.word_numbers[self.sources.last], NO_WORD)
        first, last = begins[self.low], ends[self.high - 1]
        followed = np.diff(self.units, append=-1) == 0
        inside = first == last
        leads = followed & np.roll(self.bare, -1) & ~self.empty
        trails = self.empty & np.roll(solid, 1) & ~self.opens
        blank = np.where(inside | leads, first, np.where(trails, last, NO_WORD))
        return np.where(solid, first, blank), np.where(solid, last, blank)

    @cached_property
    def cuts(self) -> Ints:
        """The tokens that a cut inside a word stands before."""
        first, last = self.words
        return np.flatnonzero((first[1:] == last[:-1]) & (first[1:] != NO_WORD)) + 1

    def covered(self, tokens: Flags) -> Flags:
        """The solid characters of these tokens."""
        return _within(self.low[tokens], self.high[tokens], len(self.codes))

    def originals(self, solid: Flags) -> Flags:
        """The original characters behind these solid ones."""
        first, last = self.sources.first[solid], self.sources.last[solid]
        return _within(first, last + 1, len(self.original.codes)) & ~self.original.white


def _within(starts: Ints, ends: Ints, size: int) -> Flags:
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.cumsum(steps[:size]) > 0


def lay_out(
    texts: Texts,
    pre_tokens: Rows,
    encoded: EncodedTexts,
    extents: Extents,
    aligner: Aligner,
    progress: Progress,
) -> Layout:
    """`pre_tokens` holds the numbers of each text's words in `encoded`."""
    original, stream = Spelled.of(texts.strings), pack(encoded.words.take(pre_tokens.values))
    split = Spelled.of(stream)
    solid = ~aligner.blank[split.codes]
    by_text = solid_rows(split.codes, split.bounds[pre_tokens.bounds], solid)
    found = aligner.align(texts, original, by_text, progress)
    # What a normalizer makes of white space is still no part of a word.
    written = ~original.white
    first = np.where(written[found.first], found.first, found.last)
    last, kept = np.where(written[found.last], found.last, found.first), written[first]
    solid[solid] = kept
    ids = encoded.ids_of_word
    tokens = Rows(np.arange(len(ids.values)), ids.bounds).take(pre_tokens.values)
    shifts = np.repeat(stream.starts, tokens.lengths)
    starts, ends = extents.starts[tokens.values] + shifts, extents.ends[tokens.values] + shifts
    # By byte, and one past the last: its character, and whether it begins it.
    owner = np.append(np.repeat(np.arange(len(solid)), split.sizes), len(solid))
    leading = np.diff(owner, prepend=-1) > 0
    before = np.append(bounds_of(solid), 0)
    low = before[owner[starts]]
    return Layout(
        original,
        split.codes[solid],
        Sources(first[kept], last[kept], found.spaced[kept]),
        (split.begins_row + 2 * np.roll(split.begins_row, -1))[solid],
        ids.values[tokens.values],
        np.repeat(np.arange(len(texts)), np.diff(tokens.bounds[pre_tokens.bounds])),
        low,
        np.where(starts < ends, before[owner[ends - 1] + 1], low),
        np.diff(np.repeat(np.arange(len(tokens)), tokens.lengths), prepend=-1) > 0,
        ~leading[starts],
        np.append(solid, False)[owner[starts]] & (starts < ends),
        starts == ends,
    )
