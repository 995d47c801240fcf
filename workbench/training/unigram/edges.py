"""The E step for short words, as flat lists of edges.

Following each position's chain of pieces costs a wrong guess of the branch and a wait for memory
at nearly every step. So the edges of a few words are first laid out in order, one link of all the
chains at a time. Both passes are then single loops with nothing to guess or to wait for.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Ids, Ints, Records
from workbench.core.kernel import helper, kernel, prefetch
from workbench.training.unigram.pieces import NONE

WORDS_AT_ONCE = 32
SHORT = 48  # symbols
NEGLIGIBLE = 1e-7  # a share of a word's count too small to follow
_POSITIONS = WORDS_AT_ONCE * (SHORT + 1)
_EDGE = np.dtype([("weight", "f8"), ("piece", "u4"), ("start", "u2"), ("end", "u2")])
_NODE = np.dtype([("rest", "f8"), ("flow", "f8"), ("count", "f8")])
_CHAIN = np.dtype([("piece", "u4"), ("edge", "u4"), ("start", "u8")])


class Edges(NamedTuple):
    edges: Records  # by start, and at each start the shortest first
    nodes: Records  # the positions of the words, one after another
    chains: Records  # the next link of each that has not ended
    depths: Ids  # how many edges begin where a piece is the longest; the last is for NONE


def chain_depths(pieces: Records) -> Ids:
    depths = np.zeros(len(pieces) + 1, np.int32)
    _count_links(pieces, depths)
    return depths


@kernel
def _count_links(pieces: Records, depths: Ids) -> None:
    for piece in range(len(pieces)):
        depths[piece] = depths[pieces[piece].shorter] + 1


def room_for_edges(depths: Ids) -> Edges:
    edges = np.empty(_POSITIONS * SHORT, _EDGE)
    return Edges(edges, np.empty(_POSITIONS, _NODE), np.empty(_POSITIONS, _CHAIN), depths)


@helper
def list_edges(
    block: Edges, longest: Ids, pieces: Records, bounds: Ints, counts: Ints, unit: float, sums: Ints
) -> int:
    """Those of the short ones among these words. Returns how many there are."""
    size = nodes = chains = 0
    for word in range(len(counts)):
        start, stop = bounds[word], bounds[word + 1]
        for piece in longest[start : stop if stop - start <= SHORT + 1 else start]:
            prefetch(pieces, piece)
            size += block.depths[piece]
            node, chain = block.nodes[np.uint64(nodes)], block.chains[np.uint64(chains)]
            node.rest, node.flow, node.count = piece == NONE, 0.0, counts[word] * unit
            chain.piece, chain.edge, chain.start = piece, size - 1, nodes
            nodes, chains = nodes + 1, chains + (piece != NONE)
    while chains:
        unended = 0
        for chain in block.chains[:chains]:
            number, place, start = chain.piece, chain.edge, chain.start
            piece, edge = pieces[number], block.edges[place]
            prefetch(pieces, piece.shorter)
            prefetch(sums, number)
            edge.weight, edge.piece = piece.probability, number
            edge.start, edge.end = start, np.int64(start) + piece.length
            later = block.chains[np.uint64(unended)]
            later.piece, later.edge, later.start = piece.shorter, place - 1, start
            unended += piece.shorter != NONE
        chains = unended
    return size


@helper
def sum_backward(block: Edges, size: int) -> None:
    """An edge's weight becomes the probability of it and all that follows."""
    for edge in block.edges[:size][::-1]:
        edge.weight *= block.nodes[edge.end].rest
        block.nodes[edge.start].rest += edge.weight


@helper
def flow_forward(block: Edges, size: int, sums: Ints) -> None:
    """From the first nodes of words, where the caller has set a flow of 1."""
    for edge in block.edges[:size]:
        node = block.nodes[edge.start]
        share = node.flow * edge.weight / node.rest if node.flow > NEGLIGIBLE else 0.0
        block.nodes[edge.end].flow += share
        sums[edge.piece] += int(share * node.count)
