"""Comparing two tokenizers on a corpus, and the cuts of the words that two corpora share."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from workbench.actions.corpus_text import Part, load_part, part_lines, part_words
from workbench.actions.exposure import exposure, spares
from workbench.audit.comparing.bootstrap import RESAMPLES, paired_interval
from workbench.audit.comparing.consistency import Side, consistency
from workbench.audit.comparing.differences import compare_lines, compare_texts
from workbench.audit.comparing.overlap import overlap
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.studies.comparison import Comparison, SharedWords, named
from workbench.studies.text_measure import TextMeasure
from workbench.studies.threshold import as_bpe, thresholded
from workbench.text.chunks import Texts
from workbench.text.string_kernels import Translation
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.bulk.places import Placer, Recut
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import Run
from workbench.training.transliteration import TO_LATIN

Named = tuple[str, Run]


def fairest_part(runs: Sequence[Run | RunSummary], corpus: Corpus) -> Part:
    """The held-out lines, if they are new to a tokenizer that has seen the rest."""
    spared = not corpus.evaluation and any(spares(run, corpus) for run in runs)
    return "held-out" if spared and corpus.sizes.held_out_words else "all"


def compare_tokenizers(
    project: Project,
    first: Named,
    second: Named,
    corpus: Corpus,
    held_out: bool | None,
    progress: Progress,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Comparison:
    """On the held-out lines or on all; unless told, on the fairest."""
    runs = (first[1], second[1])
    tokenizers, measured = [run.tokenizer for run in runs], fairest_part(runs, corpus)
    if held_out is not None:
        measured = "held-out" if held_out else "all"
    if not (words := part_words(corpus, measured)) or (corpus.counts_table and measured != "all"):
        what = "words" if measured == "all" else "held-out lines. Compare on all of it"
        raise WorkbenchError(f"{named(corpus.name)} has no {what}.")
    lines, interval, placers = 0, None, list(map(Placer, tokenizers))
    if corpus.counts_table:
        texts = load_part(project, corpus, tokenizers[0].pipeline, measured, progress)
        differences = compare_texts(placers, texts.take(texts.strings.lengths > 0), progress)
    else:

        def read() -> Iterator[Strings]:
            return part_lines(project, corpus, measured)

        whole = measured == "all" or corpus.evaluation
        lines = corpus.sizes.lines if whole else corpus.sizes.held_out_lines
        texts, differences, by_line = compare_lines(placers, read, lines, progress)
        if lines and not by_line.size:
            raise WorkbenchError(f"{named(corpus.name)} was removed while it was compared.")
        interval = paired_interval(by_line, resamples, seed, progress) if lines > 1 else None
    seen = [exposure(project, run, corpus, measured, progress) for run in runs]
    return Comparison(
        (first[0], second[0]),
        runs,
        corpus.name,
        measured == "held-out",
        (seen[0], seen[1]),
        lines,
        TextMeasure.of(texts, words),
        overlap(tokenizers, progress),
        differences,
        interval,
    )


def compare_corpora(
    project: Project,
    corpora: tuple[Corpus, Corpus],
    runs: tuple[Named, Named],
    progress: Progress,
    threshold: int = 0,
    transliterate: bool | None = None,
    capitalized: bool = False,
) -> SharedWords:
    """Unless told, it transliterates if just one of the corpora is in Cyrillic."""
    sides, measures = [], []
    for corpus, (_, run) in zip(corpora, runs, strict=True):
        texts = load_part(project, corpus, run.tokenizer.pipeline, "all", progress)
        recut = _threshold(run.tokenizer, texts, threshold, progress) if threshold else None
        sides.append(Side(texts, run.tokenizer, recut))
        measures.append(TextMeasure.of(texts, corpus.sizes.words))
    if transliterate is None:
        transliterate = measures[0].cyrillic != measures[1].cyrillic
    rewrite = Translation(TO_LATIN) if transliterate else None
    return SharedWords(
        (corpora[0].name, corpora[1].name),
        (runs[0][0], runs[1][0]),
        (sides[0].tokenizer, sides[1].tokenizer),
        (measures[0], measures[1]),
        threshold,
        transliterate,
        consistency(sides, rewrite, capitalized, progress),
    )


def _threshold(tokenizer: Tokenizer, texts: Texts, least: int, progress: Progress) -> Recut:
    model, size = as_bpe(tokenizer.model), len(tokenizer.vocabulary)
    counts = BulkEncoder(tokenizer).encode(texts, progress).entry_counts(size)
    undone = (counts < least) & np.isin(np.arange(size), model.merges[:, 2])
    return Recut(undone, lru_cache(1 << 16)(thresholded(model, counts, least)))
