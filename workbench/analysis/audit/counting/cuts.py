"""Finding the cause of each cut inside a word."""

from typing import NamedTuple

import numpy as np
import regex

from workbench.analysis.audit.causes import BYTES, MISSING, NORMALIZER, PRE_TOKENIZER, UNKNOWN
from workbench.analysis.audit.counting.layout import Layout
from workbench.analysis.audit.counting.units import Spelled
from workbench.core.arrays import Flags, Ints, bounds_of
from workbench.core.unicode.properties import ZWNJ, members
from workbench.core.unicode.words import inner_places

_CLUSTER = regex.compile(r"\X")
# A text without these is one grapheme cluster to a character.
_CLUSTERING = "".join(
    rf"\p{{GCB={kind}}}"
    for kind in ("Extend", "SpacingMark", "ZWJ", "Prepend", "L", "V", "T", "RI")
)


class CutFacts(NamedTuple):
    """A value for each of a layout's cuts."""

    causes: Ints
    culprits: Ints  # the original character to blame
    in_grapheme: Flags
    torn: Flags  # the pre-tokenizer cuts a written word, other than at a digit


def explain_cuts(layout: Layout, unknown: int, added: Flags) -> CutFacts:
    """`added` marks the ids that are taken out of the text before it is split."""
    cuts, sources, original = layout.cuts, layout.sources, layout.original
    left, right = layout.ids[cuts - 1], layout.ids[cuts]
    # The solid characters on either side. One may be in another word, if a token is a mark.
    before = np.maximum(layout.high[cuts - 1] - 1, 0)
    after = np.minimum(layout.low[cuts], len(layout.codes) - 1)
    ended, begun = sources.last[before], sources.first[after]
    flanked = (layout.high[cuts - 1] > 0) & (layout.low[cuts] < len(layout.codes))
    flanked &= original.word_numbers[ended] == original.word_numbers[begun]
    apart = layout.opens[cuts] & (added[left] | added[right])
    applies = [
        layout.mid_character[cuts],
        flanked & ~apart & (sources.spaced[after] | (ended >= begun)),
        layout.opens[cuts],
        (left == unknown) | (right == unknown),
    ]
    causes = np.select(applies, [BYTES, NORMALIZER, PRE_TOKENIZER, UNKNOWN], MISSING)
    letter = members(r"\p{L}")[original.codes[begun]]
    wide = members(r"\p{Ideographic}")[original.codes[ended]]
    blames_left = np.select(
        [causes == NORMALIZER, causes == PRE_TOKENIZER, causes == UNKNOWN],
        [wide, letter & flanked, right != unknown],
        layout.empty[cuts],
    )
    culprits = np.where(blames_left, ended, begun)
    blanked = (causes == NORMALIZER) & (ended + 1 < begun)
    culprits[blanked] = ended[blanked] + 1
    clusters = _clusters(original)
    in_grapheme = applies[0] | (flanked & (clusters[ended] == clusters[begun]))
    torn = (causes == PRE_TOKENIZER) & flanked & (ended + 1 == begun)
    torn &= ~members(r"\p{Nd}\p{Lu}\p{Ll}\p{Lo}")[original.codes[culprits]]
    if torn.any():
        torn &= inner_places(original.codes, original.begins_row)[begun]
    return CutFacts(causes, culprits, in_grapheme, torn)


def _clusters(text: Spelled) -> Ints:
    """Each character's grapheme cluster. ZWNJ stands alone, since a cut beside it harms none."""
    begins = np.ones(len(text.codes), np.bool_)
    doubtful = np.zeros(len(text.strings), np.bool_)
    doubtful[text.rows[members(_CLUSTERING)[text.codes] & (text.codes != ord(ZWNJ))]] = True
    places = np.flatnonzero(doubtful[text.rows])
    # Control characters never join a cluster, so they can stand between the rows too.
    joined = "\0".join(text.strings.take(doubtful)).replace(ZWNJ, "\0").replace("\r", "\0")
    lengths = np.fromiter(map(len, _CLUSTER.findall(joined)), np.int64)
    starts = np.zeros(len(joined) + 1, np.bool_)
    starts[bounds_of(lengths)] = True
    begins[places] = starts[np.arange(len(places)) + np.cumsum(text.begins_row[places]) - 1]
    return np.cumsum(begins)
