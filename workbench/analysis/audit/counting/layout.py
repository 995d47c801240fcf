"""The tokens of some units, laid over the words of the original text."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from workbench.analysis.audit.counting.units import Spelled
from workbench.core.arrays import Flags, Ids, Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.unicode.properties import members
from workbench.tokenizer.batch.aligned import AlignedStrings
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK

NO_WORD = BLANK = -1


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

    def swallowed(self, unknown_id: int) -> Flags:
        """The original characters that unknown tokens stand for."""
        return self.originals(self.covered(self.ids == unknown_id))


def _within(starts: Ints, ends: Ints, size: int) -> Flags:
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.cumsum(steps[:size]) > 0


@cache
def blank_characters(decoder: Decoder) -> Flags:
    """In normalized text."""
    blank = members(r"\s").copy()
    blank[ord(SPACE_MARK)] = decoder.marked_spaces
    blank[ord(ESCAPED_MARK)] = not decoder.escaped_marks
    return blank


def lay_out(placer: Placer, texts: Texts) -> Layout:
    placed, blank = placer(texts), blank_characters(placer.tokenizer.decoder)
    original, split = Spelled.of(texts.strings), Spelled.of(placed.words.strings)
    solid = ~blank[split.codes]
    first, last = _origins(placed.words, split, np.flatnonzero(solid), original)
    spaced = _spaced(placed.normalized, blank, original)[first]
    # What a normalizer makes of white space is still no part of a word.
    written = ~original.white
    first = np.where(written[first], first, last)
    last, kept = np.where(written[last], last, first), written[first]
    solid[solid] = kept
    # By byte, and one past the last: its character, and whether it begins it.
    owner = np.append(np.repeat(np.arange(len(solid)), split.sizes), len(solid))
    leading = np.diff(owner, prepend=-1) > 0
    before = np.append(bounds_of(solid), 0)
    starts, ends, lengths = placed.starts, placed.ends, placed.ids_of_word.lengths
    low = before[owner[starts]]
    return Layout(
        original,
        split.codes[solid],
        Sources(first[kept], last[kept], spaced[kept]),
        (split.begins_row + 2 * np.roll(split.begins_row, -1))[solid],
        placed.ids,
        low,
        np.where(starts < ends, before[owner[ends - 1] + 1], low),
        np.diff(np.repeat(np.arange(len(lengths)), lengths), prepend=-1) > 0,
        ~leading[starts],
        np.append(solid, False)[owner[starts]] & (starts < ends),
        starts == ends,
    )


def _origins(
    aligned: AlignedStrings, spelled: Spelled, which: Ints, original: Spelled
) -> tuple[Ints, Ints]:
    """The first and the last original character behind some characters of `aligned`."""
    places, owners = spelled.places[which], aligned.owners[spelled.rows[which]]
    shifts, limits = original.bounds[owners], original.bounds[owners + 1] - 1
    first = np.minimum(aligned.starts[places] + shifts, limits)
    return first, np.clip(aligned.ends[places] + shifts - 1, first, limits)


def _spaced(normalized: AlignedStrings, blank: Flags, original: Spelled) -> Flags:
    """The original characters that follow a blank once normalized. A split may drop that blank."""
    text = Spelled.of(normalized.strings)
    solid, spaced = np.flatnonzero(~blank[text.codes]), np.zeros(len(original.codes), np.bool_)
    gaps = np.flatnonzero(np.diff(solid) > 1)
    before, after = (_origins(normalized, text, solid[k], original)[0] for k in (gaps, gaps + 1))
    spaced[after[before < after]] = True  # not inside a character that became several
    return spaced
