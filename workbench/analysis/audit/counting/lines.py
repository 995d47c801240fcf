"""The figures that need whole lines: round trips, intervals and bits per character."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.counting.bigrams import Bigrams, pairs_across
from workbench.analysis.audit.counting.entry_texts import EntryTexts
from workbench.analysis.audit.counting.resampling import block_starts
from workbench.analysis.audit.counting.sums import rows_at
from workbench.analysis.audit.counting.units import NumberedLines, Units
from workbench.analysis.audit.measurement import EXCERPT
from workbench.core.arrays import Bytes, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.kernel import kernel, load64
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress

_KEPT_LINES = 100
_SAME = -1
_EXCERPT_BYTES = 4 * (EXCERPT + 2)  # so that a character cut in two lies outside the excerpt


@dataclass(frozen=True)
class LineFigures:
    changed: int  # lines that decode to another text
    examples: list[tuple[str, str]]  # a line and its decoding, where they first differ
    bits: float | None  # of the held-out lines together
    tokens: Ints  # in each of the runs of lines that `resample` draws
    words: Ints


class _Batch(NamedTuple):
    lines: Strings
    decoded: Strings
    differences: Ints  # the first byte that differs, in each line that is measured and changed
    sizes: Ints  # a row of tokens and a row of words, of the lines that are measured
    pairs: Ints


def measure_lines(
    entries: EntryTexts, units: Units, ids: Rows, held_only: bool, progress: Progress
) -> LineFigures:
    """`ids` are those of each unit."""
    source = units.lines
    if not source.total:
        return LineFigures(0, [], None, *np.zeros((2, 0), np.int64))
    bigrams = Bigrams(len(entries.tokenizer.vocabulary))
    blocks = _Blocks(source.held if held_only else source.total)
    changed, examples, done = 0, list[tuple[str, str]](), 0
    for batch in _read_back(entries, units, ids, held_only):
        progress.update("Reading the lines back", min(done / source.total, 1))
        rows = np.flatnonzero(batch.differences != _SAME)
        examples += [_excerpts(batch, row) for row in rows[: _KEPT_LINES - len(examples)].tolist()]
        changed, done = changed + len(rows), done + len(batch.lines)
        blocks.add(batch.sizes)
        bigrams.add(batch.pairs)
    if done != source.total or blocks.added != blocks.lines:
        raise WorkbenchError("A corpus was removed while it was measured, or it is damaged.")
    bigrams.add_inner(ids, units.texts.counts, units.held_counts, progress)
    return LineFigures(changed, examples, bigrams.bits(), *blocks.sums)


def _read_back(entries: EntryTexts, units: Units, ids: Rows, held_only: bool) -> Iterator[_Batch]:
    size = len(entries.tokenizer.vocabulary)

    def work(numbered: NumberedLines) -> _Batch:
        lines, of_line, held, words = numbered
        measured = held if held_only else np.ones_like(held)
        by_unit = rows_at(ids, of_line.values)
        by_line = Rows(by_unit.values, by_unit.bounds[of_line.bounds])
        decoded = entries.decode(by_line, int(lines.lengths.sum()))
        differences = np.where(measured, _first_differences(lines, decoded), _SAME)
        sizes = np.stack([by_line.lengths, words])[:, measured]
        pairs = pairs_across(by_unit, of_line.bounds, held, size)
        return _Batch(lines, decoded, differences, sizes, pairs)

    return units.numbered_lines(work)


class _Blocks:
    """Sums over the runs of lines that `resample` would make, so that no line needs a place."""

    def __init__(self, lines: int) -> None:
        self.lines, self.added, self._starts = lines, 0, block_starts(lines)
        self.sums = np.zeros((2, len(self._starts)), np.int64)

    def add(self, sizes: Ints) -> None:
        first, self.added = self.added, self.added + sizes.shape[1]
        if self.added <= self.lines:
            blocks = self._starts.searchsorted(np.arange(first, self.added), "right") - 1
            for sums, own in zip(self.sums, sizes, strict=True):
                np.add.at(sums, blocks, own)


def _excerpts(batch: _Batch, row: int) -> tuple[str, str]:
    def around(texts: Strings) -> str:
        start, at = texts.starts[row], texts.starts[row] + batch.differences[row]
        part = slice(max(start, at - _EXCERPT_BYTES), min(texts.ends[row], at + _EXCERPT_BYTES))
        return texts.data[part].tobytes().decode(errors="replace")

    line, decoded = around(batch.lines), around(batch.decoded)
    pairs = enumerate(zip(line, decoded, strict=False))
    at = next((k for k, (a, b) in pairs if a != b), min(len(line), len(decoded)))
    kept = slice(max(0, at - EXCERPT), at + EXCERPT)
    return line[kept], decoded[kept]


def _first_differences(ours: Strings, theirs: Strings) -> Ints:
    found = np.empty(len(ours), np.int64)
    _compare((ours.data, ours.starts, ours.ends), (theirs.data, theirs.starts, theirs.ends), found)
    return found


@kernel
def _compare(ours: tuple[Bytes, Ints, Ints], theirs: tuple[Bytes, Ints, Ints], found: Ints) -> None:
    (data, starts, ends), (other, other_starts, other_ends) = ours, theirs
    for row in range(len(found)):
        a, b, at = starts[row], other_starts[row], 0
        shared = min(ends[row] - a, other_ends[row] - b)
        while at + 8 <= shared and load64(data, a + at) == load64(other, b + at):
            at += 8
        while at < shared and data[a + at] == other[b + at]:
            at += 1
        found[row] = _SAME if at == ends[row] - a == other_ends[row] - b else at
