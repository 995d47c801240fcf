"""The E step: how often each piece is expected to occur, over all segmentations of all words.

A backward pass sums the probability of the rest of the word at each position. The word's count
then flows forward along the edges in proportion. The sums are kept as a float and a number of
rescalings, which is as safe as log space and needs no `exp` for each edge. Expected counts are
added as integers, so the result is the same for any number of threads.
"""

import math

import numpy as np

from workbench.base.arrays import Floats, Ids, Ints, Records, batches
from workbench.base.kernel import helper, kernel, prefetch
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map, thread_count
from workbench.training.unigram.pieces import NONE, Lattices

_RESCALE = 2.0**-400
_NEGLIGIBLE = 1e-7  # a share of a word's count too small to follow
_BATCH = 1 << 18
_LOOK_BEHIND = 24


def expected_counts(lattices: Lattices, progress: Progress) -> tuple[Floats, float]:
    """The expected count of each piece, and the log likelihood of the words."""
    lengths = np.diff(lattices.bounds)
    unit = 2.0 ** (61 - int(lengths @ lattices.counts).bit_length())
    parts, threads = list(batches(lattices.bounds, _BATCH)), thread_count()
    likelihoods = np.zeros(len(parts))
    longest_word = int(lengths.max(initial=0))

    def work(thread: int) -> Ints:
        sums = np.zeros(len(lattices.pieces), np.int64)
        scratch = (np.empty(longest_word), np.empty(longest_word, np.int32), np.empty(longest_word))
        for part in range(thread, len(parts), threads):
            progress.check()
            rows = parts[part]
            bounds, counts = lattices.bounds[rows.start : rows.stop + 1], lattices.counts[rows]
            likelihoods[part] = _expect(
                lattices.longest, lattices.pieces, bounds, counts, unit, *scratch, sums
            )
        return sums

    total = np.sum(list(ordered_map(work, range(min(threads, len(parts)) or 1))), axis=0)
    return total / unit, float(likelihoods.sum())


@helper
def _rescaled(value: float, times: int) -> float:
    while times > 0:
        value, times = value * _RESCALE, times - 1
    while times < 0:
        value, times = value / _RESCALE, times + 1
    return value


@helper
def _backward(
    longest: Ids, pieces: Records, start: int, size: int, rest: Floats, scales: Ids
) -> None:
    rest[size], scales[size] = 1.0, 0
    for at in range(size - 1, -1, -1):
        prefetch(pieces, longest[min(start + at + _LOOK_BEHIND, len(longest) - 1)])
        total, scale, piece = 0.0, scales[at + 1], longest[start + at]
        while piece != NONE:
            end = at + pieces[piece].length
            if scales[end] < scale:
                total, scale = _rescaled(total, scale - scales[end]), scales[end]
            total += _rescaled(pieces[piece].probability * rest[end], scales[end] - scale)
            piece = pieces[piece].shorter
        if total < _RESCALE:
            total, scale = total / _RESCALE, scale + 1
        rest[at], scales[at] = total, scale


@kernel
def _expect(
    longest: Ids,
    pieces: Records,
    bounds: Ints,
    counts: Ints,
    unit: float,
    rest: Floats,
    scales: Ids,
    flow: Floats,
    sums: Ints,
) -> float:
    likelihood = 0.0
    for word in range(len(counts)):
        start, size = bounds[word], bounds[word + 1] - bounds[word] - 1
        _backward(longest, pieces, start, size, rest, scales)
        likelihood += counts[word] * (math.log(rest[0]) + scales[0] * math.log(_RESCALE))
        for at in range(size + 1):
            flow[at] = 0.0 if at else 1.0
        for at in range(size):
            piece = longest[start + at] if flow[at] > _NEGLIGIBLE else NONE
            while piece != NONE:
                end = at + pieces[piece].length
                onward = _rescaled(pieces[piece].probability * rest[end], scales[end] - scales[at])
                share = flow[at] * onward / rest[at]
                flow[end] += share
                sums[piece] += int(share * counts[word] * unit)
                piece = pieces[piece].shorter
    return likelihood
