"""Measuring many tokenizers on many corpora, on every core."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

from workbench.analysis.audit.counting.units import SMALL_CORPUS_BYTES, LineSource, Units
from workbench.analysis.audit.measure import Auditor
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.chunker import Chunker
from workbench.training.saved import SavedTokenizer, TokenizerSummary

T = TypeVar("T")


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

    auditors = dict[int, Auditor]()
    for run, _ in wanted:
        if run.id not in auditors:
            step(run.name).update("Loading")
            auditors[run.id] = Auditor(load(run).tokenizer)

    def jobs() -> Iterator[Job]:
        for corpus, own in groupby(wanted, lambda pair: pair[1]):
            text = _CorpusUnits(corpus)
            for run, _ in own:
                auditor, told = auditors[run.id], step(f"{run.name} on {corpus.name}")
                yield Job(run, corpus, auditor, text.as_needed_by(auditor, told), told)

    # A large corpus keeps every core busy by itself, and several at once would only take memory.
    small = all(corpus.sizes.bytes < SMALL_CORPUS_BYTES for _, corpus in wanted)
    results = ordered_map(measure, jobs()) if small else map(measure, jobs())
    for (_, corpus), found in zip(wanted, results, strict=True):
        done += corpus.sizes.bytes
        yield found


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
