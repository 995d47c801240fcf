"""The candidate pieces, and the lattice of every training word.

All pieces that begin at a position are prefixes of the longest one there. So the whole lattice is
one number for each position (`longest`) and one for each piece (its next `shorter` prefix), and EM
needs no look-ups. The first pieces are the starting entries, under their own ids.
"""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Flags, Ids, Ints, Records
from workbench.core.kernel import kernel
from workbench.core.threads import ordered_map

NONE = -1
_BATCH = 1 << 20
PIECE = np.dtype([("probability", "f8"), ("shorter", "i4"), ("length", "i4")])


@dataclass(frozen=True, eq=False)
class Lattices:
    """Word i is `text[bounds[i]:bounds[i + 1] - 1]`, followed by `NONE`."""

    text: Ids
    bounds: Ints
    counts: Ints
    longest: Ids
    pieces: Records
    where: Ids  # the position of one occurrence of each learned piece

    def keeping(self, keep: Flags) -> "Lattices":
        """Only some of the pieces. This reuses `longest`, so the old lattices are spent."""
        pieces, heirs = self.pieces.compress(keep), np.full(len(keep) + 1, NONE, np.int32)
        _find_heirs(self.pieces, keep, pieces, heirs)
        renumber(self.longest, heirs)
        return replace(self, pieces=pieces, where=self.where[keep])

    def commonest_first(self, fixed: int) -> "Lattices":
        """Renumbered by the counts that seeds hold, so that what EM reads most shares the cache.

        A prefix is at least as common as its piece, so it still comes before it. This too
        spends the old lattices.
        """
        ranked = fixed + np.argsort(-self.pieces["probability"][fixed:], kind="stable")
        order = np.append(np.arange(fixed), ranked)
        numbers = np.full(len(order) + 1, NONE, np.int32)  # the last is for NONE itself
        numbers[order] = np.arange(len(order))
        pieces = self.pieces.take(order)
        pieces["shorter"] = numbers[pieces["shorter"]]
        renumber(self.longest, numbers)
        return replace(self, pieces=pieces, where=self.where[order])


def renumber(longest: Ids, numbers: Ids) -> None:
    """In place and on every core. The last of `numbers` is for NONE."""
    parts = (longest[first : first + _BATCH] for first in range(0, len(longest), _BATCH))
    list(ordered_map(lambda part: _look_up(part, numbers), parts))


@kernel
def _look_up(longest: Ids, numbers: Ids) -> None:
    for at in range(len(longest)):
        longest[at] = numbers[longest[at]]


@kernel
def _find_heirs(old: Records, keep: Flags, new: Records, heirs: Ids) -> None:
    """A piece that goes is succeeded by its longest prefix that stays."""
    size = 0
    for piece in range(len(old)):
        heirs[piece] = heirs[old[piece].shorter]
        if keep[piece]:
            new[size].shorter, heirs[piece] = heirs[piece], size
            size += 1
