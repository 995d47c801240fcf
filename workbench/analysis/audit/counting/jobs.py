"""Measuring many tokenizers on many corpora, on every core."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

from workbench.analysis.audit.counting.units import Units
from workbench.analysis.audit.measure import Auditor
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.chunker import Chunker
from workbench.training.saved import SavedTokenizer, TokenizerSummary

T = TypeVar("T")
_SMALL_CORPUS_BYTES = 4 << 20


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
    small = all(corpus.sizes.bytes < _SMALL_CORPUS_BYTES for _, corpus in wanted)
    results = ordered_map(measure, jobs()) if small else map(measure, jobs())
    for (_, corpus), found in zip(wanted, results, strict=True):
        done += corpus.sizes.bytes
        yield found


@dataclass
class _CorpusUnits:
    """Tokenizers that cut a corpus into the same units share them."""

    corpus: Corpus
    _shared: dict[bool, Units] = field(default_factory=dict)

    def as_needed_by(self, auditor: Auditor, progress: Progress) -> Units:
        chunker = Chunker(auditor.tokenizer.pipeline)
        if chunker.by_line not in self._shared:
            plain = chunker if chunker.by_line else Chunker()
            self._shared[chunker.by_line] = Units.of(self.corpus, plain, progress)
        units = self._shared[chunker.by_line]
        if (
            chunker.by_line
            or self.corpus.counts_table
            or chunker.cuts_all(units.texts.strings, progress)
        ):
            return units
        return Units.of(self.corpus, chunker, progress)
