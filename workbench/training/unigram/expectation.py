"""The E step: how often each piece is expected to occur, over all segmentations of all words.

A backward pass sums the probability of the rest of the word at each position. The word's count
then flows forward along the edges in proportion. The sums are kept as a float and a number of
rescalings, which is as safe as log space and needs no `exp` for each edge. Expected counts are
added as integers, so the result is the same for any number of threads.

Most words are too short to need rescaling, and take the quicker way of `edges.py` to the same sums.
"""

import math

import numpy as np

from workbench.core.arrays import Floats, Ids, Ints, Records, batches
from workbench.core.kernel import helper, kernel, prefetch
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map, thread_count
from workbench.training.unigram.edges import (
    NEGLIGIBLE,
    SHORT,
    WORDS_AT_ONCE,
    Edges,
    chain_depths,
    flow_forward,
    list_edges,
    room_for_edges,
    sum_backward,
)
from workbench.training.unigram.pieces import NONE, Lattices

_RESCALE = 2.0**-400
_BATCH = 1 << 18
_LOOK_BEHIND = 24


def expected_counts(lattices: Lattices, progress: Progress) -> tuple[Floats, float]:
    """The expected count of each piece, and the log likelihood of the words."""
    lengths = np.diff(lattices.bounds)
    unit = 2.0 ** (61 - int(lengths @ lattices.counts).bit_length())
    parts, threads = list(batches(lattices.bounds, _BATCH)), thread_count()
    likelihoods = np.zeros(len(parts))
    longest_word, depths = int(lengths.max(initial=0)), chain_depths(lattices.pieces)

    def work(thread: int) -> Ints:
        sums = np.zeros(len(lattices.pieces), np.int64)
        scratch = (np.empty(longest_word), np.empty(longest_word, np.int32), np.empty(longest_word))
        block = room_for_edges(depths)
        for part in range(thread, len(parts), threads):
            progress.check()
            rows = parts[part]
            bounds, counts = lattices.bounds[rows.start : rows.stop + 1], lattices.counts[rows]
            likelihoods[part] = _expect(
                lattices.longest, lattices.pieces, bounds, counts, unit, block, *scratch, sums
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


@helper
def _forward(
    longest: Ids,
    pieces: Records,
    start: int,
    size: int,
    count: float,
    rest: Floats,
    scales: Ids,
    flow: Floats,
    sums: Ints,
) -> None:
    for at in range(size + 1):
        flow[at] = 0.0 if at else 1.0
    for at in range(size):
        piece = longest[start + at] if flow[at] > NEGLIGIBLE else NONE
        while piece != NONE:
            end = at + pieces[piece].length
            onward = _rescaled(pieces[piece].probability * rest[end], scales[end] - scales[at])
            share = flow[at] * onward / rest[at]
            flow[end] += share
            sums[piece] += int(share * count)
            piece = pieces[piece].shorter


@helper
def _needs_rescaling(nodes: Records) -> bool:
    least = 1.0
    for node in nodes:
        least = min(least, node.rest)
    return least < _RESCALE


@kernel
def _expect(
    longest: Ids,
    pieces: Records,
    bounds: Ints,
    counts: Ints,
    unit: float,
    block: Edges,
    rest: Floats,
    scales: Ids,
    flow: Floats,
    sums: Ints,
) -> float:
    likelihood = 0.0
    for first in range(0, len(counts), WORDS_AT_ONCE):
        last, node = min(first + WORDS_AT_ONCE, len(counts)), 0
        edges = list_edges(block, longest, pieces, bounds[first:], counts[first:last], unit, sums)
        sum_backward(block, edges)
        for word in range(first, last):
            start, size = bounds[word], bounds[word + 1] - bounds[word] - 1
            if size <= SHORT and not _needs_rescaling(block.nodes[node : node + size]):
                block.nodes[node].flow = 1.0
                likelihood += counts[word] * math.log(block.nodes[node].rest)
            else:
                _backward(longest, pieces, start, size, rest, scales)
                likelihood += counts[word] * (math.log(rest[0]) + scales[0] * math.log(_RESCALE))
                count = counts[word] * unit
                _forward(longest, pieces, start, size, count, rest, scales, flow, sums)
            node += (size + 1) * (size <= SHORT)
        flow_forward(block, edges, sums)
    return likelihood
