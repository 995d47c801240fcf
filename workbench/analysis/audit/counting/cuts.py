"""Finding the cause of each cut inside a word. The reference is the tests' naive audit."""

from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.causes import BYTES, MISSING, NORMALIZER, PRE_TOKENIZER, UNKNOWN
from workbench.analysis.audit.counting.characters import (
    IDEOGRAPH,
    LETTER,
    PLAIN,
    character_traits,
    grapheme_clusters,
)
from workbench.analysis.audit.counting.layout import Layout
from workbench.core.arrays import Bytes, Flags, Ids, Ints
from workbench.core.kernel import kernel
from workbench.core.unicode.words import inner_places


class CutFacts(NamedTuple):
    """A value for each of a layout's cuts."""

    causes: Bytes
    culprits: Ints  # the original character to blame
    in_grapheme: Flags
    torn: Flags  # the pre-tokenizer cuts a written word, other than at a digit


def explain_cuts(layout: Layout, unknown: int, added: Flags) -> CutFacts:
    """`added` marks the ids that are taken out of the text before it is split."""
    cuts, sources, text = layout.cuts, layout.sources, layout.original
    traits, inner = character_traits(text), np.zeros(len(text.codes), np.bool_)
    if layout.opens[cuts].any():  # only the pre-tokenizer tears words
        inner = inner_places(text.codes, text.begins_row)
    facts = CutFacts(*(np.empty(len(cuts), kind) for kind in ("u1", "i8", "?", "?")))
    _explain(
        cuts,
        (layout.ids, layout.low, layout.high, layout.opens, layout.mid_character, layout.empty),
        (sources.first, sources.last, sources.spaced),
        (text.word_numbers, traits, grapheme_clusters(text, traits), inner),
        unknown,
        added,
        *facts,
    )
    return facts


@kernel
def _explain(
    cuts: Ints,
    tokens: tuple[Ids, Ints, Ints, Flags, Flags, Flags],
    sources: tuple[Ints, Ints, Flags],
    original: tuple[Ints, Ids, Ids, Flags],
    unknown: int,
    added: Flags,
    causes: Bytes,
    culprits: Ints,
    in_grapheme: Flags,
    torn: Flags,
) -> None:
    ids, low, high, opens, mid_character, empty = tokens
    firsts, lasts, spaced = sources
    word_numbers, traits, clusters, inner = original
    for k in range(len(cuts)):
        cut = cuts[k]
        left, right = ids[cut - 1], ids[cut]
        # The solid characters on either side. One may be in another word, if a token is a mark.
        before, after = max(high[cut - 1] - 1, 0), min(low[cut], len(firsts) - 1)
        ended, begun = lasts[before], firsts[after]
        flanked = high[cut - 1] > 0 and low[cut] < len(firsts)
        flanked = flanked and word_numbers[ended] == word_numbers[begun]
        apart = opens[cut] and (added[left] or added[right])
        if mid_character[cut]:
            cause, blames_left = BYTES, empty[cut]
        elif flanked and not apart and (spaced[after] or ended >= begun):
            cause, blames_left = NORMALIZER, traits[ended] & IDEOGRAPH != 0
        elif opens[cut]:
            cause, blames_left = PRE_TOKENIZER, flanked and traits[begun] & LETTER != 0
        elif left == unknown or right == unknown:
            cause, blames_left = UNKNOWN, right != unknown
        else:
            cause, blames_left = MISSING, empty[cut]
        culprit = ended if blames_left else begun
        if cause == NORMALIZER and ended + 1 < begun:
            culprit = ended + 1  # it became the blank
        causes[k], culprits[k] = cause, culprit
        in_grapheme[k] = cause == BYTES or (flanked and clusters[ended] == clusters[begun])
        tears = cause == PRE_TOKENIZER and flanked and ended + 1 == begun
        torn[k] = tears and inner[begun] and not traits[culprit] & PLAIN
