"""Writing a model's weights with other rows, a few megabytes at a time."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.progress import Progress
from workbench.core.wording import file_size
from workbench.formats.interface import json_bytes
from workbench.formats.weights.folder import INDEX, ModelWeights
from workbench.formats.weights.rows import NO_ROW, RowPlan
from workbench.formats.weights.safetensors import (
    BLOCK_BYTES,
    RowReader,
    Shard,
    Tensor,
    header_bytes,
    read_exactly,
)


def resized_shards(weights: ModelWeights, rows: int) -> list[Shard]:
    def resized(tensor: Tensor) -> Tensor:
        if tensor not in weights.by_id:
            return tensor
        shape = list(tensor.shape)
        shape[shape.index(weights.rows)] = rows
        return replace(tensor, shape=tuple(shape), size=tensor.size // weights.rows * rows)

    return [replace(shard, tensors=list(map(resized, shard.tensors))) for shard in weights.shards]


def write_weights(weights: ModelWeights, plan: RowPlan, folder: Path, progress: Progress) -> None:
    rows = plan.rows(weights.rows)
    sources, shards = _sources(plan, weights.rows, rows), resized_shards(weights, rows)
    total, done = sum(shard.size for shard in shards), 0
    for old, new in zip(weights.shards, shards, strict=True):
        with old.path.open("rb") as source, (folder / old.path.name).open("wb") as out:
            out.write(header_bytes(new))
            for tensor in old.tensors:
                if tensor in weights.by_id:
                    blocks = _new_rows(RowReader(source, tensor, weights.rows), sources, plan)
                else:
                    blocks = _copied(source, tensor)
                for block in blocks:
                    progress.update("Writing the weights", done / total, file_size(total))
                    done += out.write(block)
    if weights.index:
        grown = sum(map(_parameters, shards)) - sum(map(_parameters, weights.shards))
        totals = weights.index["metadata"].of(dict, {}) | {"total_size": total}
        if type(totals.get("total_parameters")) is int:
            totals["total_parameters"] += grown
        (folder / INDEX).write_bytes(json_bytes(weights.index.value | {"metadata": totals}))


def _parameters(shard: Shard) -> int:
    return sum(math.prod(tensor.shape) for tensor in shard.tensors)


def _sources(plan: RowPlan, before: int, rows: int) -> Ints:
    """For each row, the one that it copies, if any. The spare rows that are left stay."""
    sources = np.arange(rows)
    sources[: len(plan.old_ids)] = plan.old_ids
    sources[sources >= before] = NO_ROW  # an added token that the model never had a row for
    return sources


def _copied(file: BinaryIO, tensor: Tensor) -> Iterator[bytes]:
    for at in range(0, tensor.size, BLOCK_BYTES):
        yield read_exactly(file, tensor.start + at, min(BLOCK_BYTES, tensor.size - at))


def _new_rows(reader: RowReader, sources: Ints, plan: RowPlan) -> Iterator[bytes]:
    @cache
    def mean_of_all() -> bytes:
        """For a gap, so that the model stops predicting its id; or if there are no pieces."""
        total = sum(block.sum(axis=0, dtype=np.float64) for block in reader.blocks())
        return reader.encoded(np.asarray(total / reader.count, np.float32))

    for first, count in _runs(sources, reader.block_rows):
        if sources[first] != NO_ROW:
            yield reader.raw(sources.item(first), count)
        elif pieces := [k for k in plan.pieces.get(first, ()) if k < reader.count]:
            yield reader.encoded(reader.take(pieces).mean(axis=0))
        else:
            yield mean_of_all()


def _runs(sources: Ints, longest: int) -> Iterator[tuple[int, int]]:
    """The start and length of each stretch that can be copied at once. A new row stands alone."""
    starts = np.arange(len(sources)) % longest == 0
    starts[1:] |= (np.diff(sources) != 1) | (sources[:-1] == NO_ROW)
    firsts = np.flatnonzero(starts)
    return zip(firsts.tolist(), np.diff(firsts, append=len(sources)).tolist(), strict=True)
