"""A safetensors file: the length of its header, the header in JSON, and the tensors' bytes."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.validation import Invalid, convert, parse, require
from workbench.corpus.decoding import open_file

Matrix = NDArray[np.float32]
BLOCK_BYTES = 1 << 20
# numpy has no BF16, which is the upper half of a float32.
FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_MOST_HEADER_BYTES = 100_000_000  # the format's own limit
_METADATA = "__metadata__"


@dataclass(frozen=True)
class _Entry:
    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


@dataclass(frozen=True)
class Tensor:
    name: str
    dtype: str
    shape: tuple[int, ...]
    path: Path
    start: int  # in the file
    size: int  # in bytes


@dataclass(frozen=True)
class Shard:
    path: Path
    tensors: list[Tensor]  # in the order of their bytes
    metadata: dict[str, str] | None

    @property
    def size(self) -> int:
        return sum(tensor.size for tensor in self.tensors)


def read_shard(path: Path) -> Shard:
    """Only the header is read."""
    with open_file(path) as file:
        size, beginning = path.stat().st_size, file.read(8)
        if beginning == b"version ":
            raise WorkbenchError(f"{path} is only a Git LFS pointer. Fetch it with git lfs pull.")
        length = int.from_bytes(beginning, "little")
        try:
            require(length <= min(_MOST_HEADER_BYTES, size - 8), "its header does not fit")
            header = parse(file.read(length).decode(), dict[str, Any])
            metadata = convert(header.pop(_METADATA, None), dict[str, str] | None)
            tensors = _tensors(path, convert(header, dict[str, _Entry]), 8 + length, size)
        except (Invalid, UnicodeDecodeError) as error:
            raise WorkbenchError(f"{path} is damaged, or was cut short: {error}.") from None
    return Shard(path, tensors, metadata)


def _tensors(path: Path, entries: dict[str, _Entry], first: int, size: int) -> list[Tensor]:
    tensors, at = [], 0
    for name, entry in sorted(entries.items(), key=lambda item: item[1].data_offsets):
        start, end = entry.data_offsets
        require(at == start <= end, "its tensors overlap or leave gaps")
        if entry.dtype in FLOATS:
            wanted = math.prod(entry.shape) * np.dtype(FLOATS[entry.dtype]).itemsize
            require(end - start == wanted, "a tensor does not have the size of its shape")
        tensors.append(Tensor(name, entry.dtype, entry.shape, path, first + start, end - start))
        at = end
    require(first + at == size, f"it has {size:,} bytes, and its header tells of {first + at:,}")
    return tensors


def header_bytes(shard: Shard) -> bytes:
    """All that comes before the tensors."""
    header: dict[str, Any] = {} if shard.metadata is None else {_METADATA: shard.metadata}
    at = 0
    for each in shard.tensors:
        offsets = [at, at + each.size]
        header[each.name] = {"dtype": each.dtype, "shape": each.shape, "data_offsets": offsets}
        at += each.size
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)  # so that the tensors are aligned
    return len(text).to_bytes(8, "little") + text


def read_exactly(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    if len(data := file.read(size)) < size:
        raise WorkbenchError(f"{file.name} was cut short while it was being read.")
    return data


@dataclass(frozen=True)
class RowReader:
    """A tensor of floats with a row for each id. The rows of a bias are single numbers."""

    file: BinaryIO
    tensor: Tensor
    count: int

    @property
    def row_bytes(self) -> int:
        return self.tensor.size // self.count

    @property
    def block_rows(self) -> int:
        return max(1, BLOCK_BYTES // self.row_bytes)

    def raw(self, first: int, count: int = 1) -> bytes:
        start = self.tensor.start + first * self.row_bytes
        return read_exactly(self.file, start, count * self.row_bytes)

    def take(self, ids: list[int]) -> Matrix:
        return self._decoded(b"".join(map(self.raw, ids)), len(ids))

    def blocks(self) -> Iterator[Matrix]:
        for first in range(0, self.count, self.block_rows):
            count = min(self.block_rows, self.count - first)
            yield self._decoded(self.raw(first, count), count)

    def _decoded(self, data: bytes, count: int) -> Matrix:
        values = np.frombuffer(data, FLOATS[self.tensor.dtype]).reshape(count, -1)
        if self.tensor.dtype == "BF16":
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32)

    def encoded(self, row: Matrix) -> bytes:
        if self.tensor.dtype != "BF16":
            return row.astype(FLOATS[self.tensor.dtype]).tobytes()
        bits = row.astype(np.float32).view(np.uint32)
        rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16  # to the nearest, and ties to even
        return rounded.astype("<u2").tobytes()
