"""What the corpus would lose in log likelihood if a piece were pruned.

Without the piece, each of its uses becomes its own best segmentation into other pieces. The loss
is the change this makes to Σ count × ln(count / total).
"""

import math

import numpy as np

from workbench.core.arrays import Floats, Ids, Records
from workbench.core.kernel import helper, kernel, prefetch
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map, thread_count
from workbench.training.unigram.pieces import NONE, Lattices

_BATCH = 20_000
_LOOK_AHEAD = 3


def pruning_losses(
    lattices: Lattices, counts: Floats, start_size: int, progress: Progress
) -> Floats:
    """The loss of each piece; infinite for the starting entries, which always stay."""
    losses = np.full(len(counts), np.inf)
    positions = int(lattices.pieces["length"].max()) + 1
    logs, total = np.log(lattices.pieces["probability"]), float(counts.sum())
    lattice = (lattices.longest, lattices.pieces, lattices.where)
    firsts, threads = range(start_size, len(counts), _BATCH), thread_count()

    def work(thread: int) -> None:
        scratch = (np.empty(positions), np.empty(positions, np.int32), counts.copy())
        for first in firsts[thread::threads]:
            progress.check()
            _losses(*lattice, logs, counts, total, first, *scratch, losses[first : first + _BATCH])

    list(ordered_map(work, range(threads)))
    return losses


@helper
def _growth(count: float, added: float) -> float:
    """f(count + added) − f(count) for f(x) = x ln x."""
    return added * math.log(count + added) + count * math.log1p(added / count)


@helper
def _look_ahead(longest: Ids, pieces: Records, where: Ids, logs: Floats, now: int) -> None:
    """Fetch what later pieces will read, one link further for each step that they come nearer."""
    last = len(pieces) - 1
    prefetch(longest, where[min(now + 3 * _LOOK_AHEAD, last)])
    later, sooner = min(now + 2 * _LOOK_AHEAD, last), min(now + _LOOK_AHEAD, last)
    for piece in longest[where[later] : where[later] + pieces[later].length]:
        prefetch(pieces, piece)
        prefetch(logs, piece)
    for piece in longest[where[sooner] : where[sooner] + pieces[sooner].length]:
        prefetch(pieces, pieces[piece].shorter)
        prefetch(logs, pieces[piece].shorter)


@kernel
def _losses(
    longest: Ids,
    pieces: Records,
    where: Ids,
    logs: Floats,
    counts: Floats,
    total: float,
    first: int,
    best: Floats,
    chosen: Ids,
    grown: Floats,
    losses: Floats,
) -> None:
    for pruned in range(first, first + len(losses)):
        _look_ahead(longest, pieces, where, logs, pruned)
        size, uses = pieces[pruned].length, counts[pruned]
        best[size] = 0.0
        for at in range(size - 1, -1, -1):
            best[at], piece = -np.inf, longest[where[pruned] + at]
            while piece != NONE:
                end = at + pieces[piece].length
                if end <= size and piece != pruned and logs[piece] + best[end] > best[at]:
                    best[at], chosen[at] = logs[piece] + best[end], piece
                piece = pieces[piece].shorter
        loss, at, parts = uses * math.log(uses), 0, 0
        while at < size:
            loss -= _growth(grown[chosen[at]], uses)
            grown[chosen[at]] += uses  # the same part may come again
            at, parts = at + pieces[chosen[at]].length, parts + 1
        while at:
            part = chosen[size - at]
            grown[part], at = counts[part], at - pieces[part].length
        losses[pruned - first] = loss + _growth(total, uses * (parts - 1))
