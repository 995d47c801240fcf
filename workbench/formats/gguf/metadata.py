"""The typed keys and values with which a GGUF file begins."""

import hashlib
import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_FILE_BYTES
from workbench.core.progress import cancellable
from workbench.corpus.decoding import open_file
from workbench.formats.common.reading import JsonNode, record_hash

MAGIC = b"GGUF"
_STRING, _ARRAY = 8, 9
_NUMBERS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_MOST_ITEMS = 4_000_000  # in all: far more than the entries, scores and merges of any tokenizer


def read_metadata(path: Path) -> JsonNode:
    with open_file(path) as file:
        reader = _Reader(path, file)
        if reader.take(4) != MAGIC:
            raise WorkbenchError(f"{path} is not a GGUF file.")
        if (version := reader.number("I")) not in (2, 3):
            raise WorkbenchError(
                f"{path} is of GGUF version {version}. The workbench reads versions 2 and 3, "
                "in little-endian order."
            )
        reader.number("Q")  # how many tensors follow
        values = {}
        for _ in cancellable(range(reader.count())):
            key = reader.string()
            values[key] = reader.value(reader.number("I"))
    record_hash(f"{path.name} (metadata)", reader.digest.hexdigest())
    return JsonNode(values, path)


class _Reader:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file, self._at, self._items = path, file, 0, 0
        self.digest = hashlib.sha256()

    def _error(self, cause: str) -> WorkbenchError:
        return WorkbenchError(f"{self._path}, byte {self._at:,}: {cause}")

    def take(self, size: int) -> bytes:
        if self._at + size > MAX_FILE_BYTES:
            raise self._error(f"its metadata is damaged, or over {MAX_FILE_BYTES >> 20} MB.")
        data = self._file.read(size)
        if len(data) < size:
            raise self._error("the file ends inside its metadata, so it was cut short.")
        self._at += size
        self.digest.update(data)
        return data

    def number(self, code: str) -> Any:
        return struct.unpack(f"<{code}", self.take(struct.calcsize(f"<{code}")))[0]

    def count(self) -> int:
        count: int = self.number("Q")
        self._items += count
        if self._items > _MOST_ITEMS:
            raise self._error(f"its metadata is damaged, or has over {_MOST_ITEMS:,} items.")
        return count

    def string(self) -> str:
        try:
            return self.take(self.number("Q")).decode()
        except UnicodeDecodeError:
            raise self._error("the text that ends here is not UTF-8.") from None

    def value(self, kind: int) -> Any:
        if kind == _STRING:
            return self.string()
        if kind != _ARRAY:
            return self.number(self._code(kind))
        kind, count = self.number("I"), self.count()
        if kind == _STRING:
            return [self.string() for _ in cancellable(range(count))]
        dtype = np.dtype(f"<{self._code(kind)}")
        return np.frombuffer(self.take(count * dtype.itemsize), dtype).tolist()

    def _code(self, kind: int) -> str:
        if kind not in _NUMBERS:
            raise self._error(f"a value of type {kind} cannot stand here, so it is damaged.")
        return _NUMBERS[kind]
