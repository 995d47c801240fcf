"""Measuring many tokenizers on many corpora, on every core."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

from workbench.analysis.audit.counting.units import SMALL_CORPUS_BYTES, LineSource, Units
from workbench.analysis.audit.measure import Auditor
from workbench.core.errors import WorkbenchError
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.chunker import Chunker
from workbench.training.saved import SavedTokenizer, TokenizerSummary
from workbench.training.words import memory_budget

T = TypeVar("T")
# Bytes of memory, as measured under GPT-2. A unit is laid out whole, however long it is.
_PER_UNIT, _PER_BYTE, _PER_BYTE_OF_LONGEST = 200, 10, 70


class Job(NamedTuple):
    run: TokenizerSummary
    corpus: Corpus
    auditor: Auditor
    units: Units
    progress: Progress


def run_jobs(
    wanted: Sequence[tuple[TokenizerSummary, Corpus]],
    load: Callable[[TokenizerSummary], SavedTokenizer],
    measure: Callable[[Job], T],
    progress: Progress,
) -> Iterator[T]:
    """`wanted` goes corpus by corpus. Each of them is read once, and each tokenizer loaded once."""
    total, done = sum(corpus.sizes.bytes for _, corpus in wanted), 0

    def step(name: str) -> Progress:
        return PartProgress(progress, "Measuring", lambda: done / total or None, name)

    auditors, budget = dict[int, Auditor](), memory_budget()
    for run, _ in wanted:
        if run.id not in auditors:
            step(run.name).update("Loading")
            auditors[run.id] = Auditor(load(run).tokenizer)

    def jobs() -> Iterator[Job]:
        for corpus, own in groupby(wanted, lambda pair: pair[1]):
            text = _CorpusUnits(corpus)
            for run, _ in own:
                auditor, told = auditors[run.id], step(f"{run.name} on {corpus.name}")
                units = text.as_needed_by(auditor, told)
                _check_memory(corpus, units, budget)
                yield Job(run, corpus, auditor, units, told)

    # A large corpus keeps every core busy by itself, and several at once would only take memory.
    small = all(corpus.sizes.bytes < SMALL_CORPUS_BYTES for _, corpus in wanted)
    results = ordered_map(measure, jobs()) if small else map(measure, jobs())
    for (_, corpus), found in zip(wanted, results, strict=True):
        done += corpus.sizes.bytes
        yield found


def _check_memory(corpus: Corpus, units: Units, budget: int) -> None:
    """Training can leave out rare words, but figures without them would be wrong."""
    lengths = units.texts.strings.lengths
    for_all = _PER_UNIT * len(lengths) + _PER_BYTE * int(lengths.sum())
    needed = for_all + _PER_BYTE_OF_LONGEST * int(lengths.max(initial=0))
    if needed > budget:
        remedy = "Break up its longest lines" if needed > 2 * for_all else "Measure a part of it"
        raise WorkbenchError(
            f"Measuring “{corpus.name}” needs about {math.ceil(needed / 1e6):,} MB of memory, and "
            f"the budget is {budget // 10**6:,} MB. {remedy}, or raise WORKBENCH_MEMORY_MB."
        )


@dataclass
class _CorpusUnits:
    """Tokenizers that cut a corpus into the same units share them."""

    corpus: Corpus
    _chunks: Units | None = None
    _whole_lines: Units | None = None

    def as_needed_by(self, auditor: Auditor, progress: Progress) -> Units:
        chunker, corpus = Chunker(auditor.tokenizer.pipeline), self.corpus
        progress.update("Reading the corpus")
        if chunker.by_line and not corpus.counts_table:
            if self._whole_lines is None:
                self._whole_lines = Units.counted(LineSource.of(corpus), chunker, progress)
            return self._whole_lines
        if self._chunks is None:
            self._chunks = Units.stored(corpus)
        if corpus.counts_table or chunker.cuts_all(self._chunks.texts.strings, progress):
            return self._chunks
        return Units.counted(self._chunks.lines, chunker, progress)
