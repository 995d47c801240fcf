"""The figures that need whole lines: round trips, and bits per character."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.analysis.audit.counting.entry_texts import EntryTexts, joined
from workbench.analysis.audit.counting.tally import Sums, merged
from workbench.analysis.audit.counting.units import Units
from workbench.analysis.audit.measurement import EXCERPT
from workbench.core.arrays import Ints, batches, sum_by
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress

_UNITS_AT_ONCE = 1 << 16
_KEPT_LINES = 100


@dataclass(frozen=True)
class LineFigures:
    changed: int  # lines that decode to another text
    examples: list[tuple[str, str]]  # a line, and what it decodes to
    bits: float | None  # of the held-out lines together
    tokens: Ints  # of each line


def measure_lines(
    entries: EntryTexts, units: Units, ids: Rows, held_only: bool, progress: Progress
) -> LineFigures:
    """`ids` are those of each unit."""
    size = len(entries.tokenizer.vocabulary)
    changed, examples, seen, tested = 0, list[tuple[str, str]](), list[Sums](), list[Sums]()
    tokens = np.zeros(len(units.of_line), np.int64)
    for rows, line_ids, texts in _lines(units, ids):
        tokens[rows] = line_ids.lengths
        progress.update("Reading the lines back", rows.start / len(units.of_line))
        held, decoded = units.held_lines[rows], entries.decode(line_ids)
        differs = np.flatnonzero(~decoded.same_as(texts) & (held | (not held_only)))
        changed += len(differs)
        shown = differs[: _KEPT_LINES - len(examples)].tolist()
        examples += [_difference(_text(texts, row), _text(decoded, row)) for row in shown]
        context = np.roll(line_ids.values, 1).astype(np.int64)
        context[line_ids.bounds[:-1][line_ids.lengths > 0]] = size  # the beginning of a line
        pairs, apart = context << 32 | line_ids.values, np.repeat(held, line_ids.lengths)
        for parts, own in ((seen, pairs[~apart]), (tested, pairs[apart])):
            parts.append(np.unique(own, return_counts=True))
    return LineFigures(changed, examples, bigram_bits(merged(seen), merged(tested), size), tokens)


def _lines(units: Units, ids: Rows) -> Iterator[tuple[slice, Rows, Rows]]:
    """Each line's ids and its bytes."""
    of_line = units.of_line
    for rows in batches(of_line.bounds + np.arange(len(of_line) + 1), _UNITS_AT_ONCE):
        bounds = of_line.bounds[rows.start : rows.stop + 1]
        numbers = of_line.values[bounds[0] : bounds[-1]]
        bounds, tokens = bounds - bounds[0], ids.take(numbers)
        texts = joined(units.texts.strings.take(numbers), bounds)
        yield rows, Rows(tokens.values, tokens.bounds[bounds]), texts


def _text(lines: Rows, row: int) -> str:
    return Strings.between(lines.values, lines.bounds).raw(row).decode(errors="replace")


def _difference(line: str, decoded: str) -> tuple[str, str]:
    pairs = enumerate(zip(line, decoded, strict=False))
    at = next((k for k, (a, b) in pairs if a != b), min(len(line), len(decoded)))
    around = slice(max(0, at - EXCERPT), at + EXCERPT)
    return line[around], decoded[around]


def bigram_bits(seen: Sums, tested: Sums, size: int) -> float | None:
    """Witten–Bell interpolation, down to equal shares of the whole vocabulary."""
    (pairs, counts), (asked, times) = seen, tested
    if not (len(pairs) and len(asked)):
        return None
    uses = sum_by(pairs & 0xFFFFFFFF, counts, size)
    types = np.count_nonzero(uses)
    alone = ((uses + types / size) / (uses.sum() + types))[asked & 0xFFFFFFFF]
    after = sum_by(pairs >> 32, counts, size + 1)[asked >> 32]
    followers = np.maximum(np.bincount(pairs >> 32, minlength=size + 1)[asked >> 32], 1)
    places = np.minimum(np.searchsorted(pairs, asked), len(pairs) - 1)
    together = counts[places] * (pairs[places] == asked)
    return float(-np.log2((together + followers * alone) / (after + followers)) @ times)
