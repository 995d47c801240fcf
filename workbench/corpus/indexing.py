"""Cutting, counting and hashing the lines of a corpus as they are read."""

import hashlib
from collections import defaultdict
from typing import Any

import numpy as np

from workbench.core.arrays import Flags
from workbench.core.packed.chunk_kernels import ChunkCounter, CutLines, cut_lines, held_out
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import terminated
from workbench.core.packed.strings import Strings
from workbench.corpus.corpus import Sizes


def cut_batch(batch: tuple[int, Texts]) -> tuple[int, Texts, CutLines, Flags]:
    file, texts = batch
    lines = terminated(texts.strings)
    return file, Texts.of_lines(lines, texts.counts), cut_lines(lines), held_out(lines)


class Indexer:
    def __init__(self, counts_table: bool) -> None:
        self.counts_table = counts_table
        self.counter = ChunkCounter()
        self.sizes = Sizes()
        self.digest = hashlib.sha256()
        self._by_file = defaultdict[int, Any](hashlib.sha256)

    def hash_of(self, file: int) -> str:
        return str(self._by_file[file].hexdigest())

    def add(self, batch: tuple[int, Texts, CutLines, Flags]) -> Strings:
        """Returns the lines."""
        file, texts, cut, held = batch
        sizes, text = self.sizes, texts.strings.data.data
        if self.counts_table:
            held = np.zeros_like(held)
            self.counter.add(texts, held)
            rows = zip(texts.strings, texts.counts.tolist(), strict=True)
            text = memoryview("".join(f"{word}\t{count}\n" for word, count in rows).encode())
        else:
            chunks = Texts(cut.chunks, cut.initial, np.ones(len(cut.chunks), np.int64))
            self.counter.add(chunks, held[cut.line_of])
        self.digest.update(text)
        if file:
            self._by_file[file].update(text)
        else:  # the first file's hash is the corpus's so far
            self._by_file[file] = self.digest.copy()
        sizes.lines += len(texts)
        sizes.words += int(cut.words @ texts.counts)
        sizes.characters += int(cut.characters @ texts.counts)
        sizes.bytes += int(texts.strings.lengths @ texts.counts)
        sizes.held_out_lines += int(held.sum())
        sizes.held_out_words += int(cut.words[held].sum())
        return texts.strings
