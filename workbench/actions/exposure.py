"""Measuring which lines of a corpus a tokenizer was made from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.actions.catalog import list_contents
from workbench.actions.corpus_text import Part, part_lines
from workbench.audit.exposure import SEEN, Exposure
from workbench.base.arrays import Flags, Ints
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.text.chunk_kernels import fingerprints, held_out
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.normalize import normalize
from workbench.tokenizer.normalizers import UnicodeForm
from workbench.training.run import Run

_KEPT_LINES = 20_000_000  # 9 bytes each


class _Lines(NamedTuple):
    """A corpus's lines that are not blank, in the order of their fingerprints."""

    prints: Ints
    held: Flags


_known: dict[str, _Lines] = {}  # by the hash of a corpus


def texts_read(run: Run | RunSummary) -> Iterator[tuple[str, bool]]:
    """The hash of each corpus, and whether its held-out lines were spared. Edits read too."""
    edits = run.origin.edits
    for use in run.corpora[: edits[0].inherited] if edits else run.corpora:
        yield use.sha256, run.settings.hold_out
    yield from ((read.sha256, read.hold_out) for edit in edits for read in edit.corpora)


def spares(run: Run | RunSummary, corpus: Corpus) -> bool:
    """Whether it read the corpus, but never its held-out lines."""
    spared = [hold_out for sha256, hold_out in texts_read(run) if sha256 == corpus.sha256]
    return bool(spared) and all(spared)


def exposure(
    project: Project, run: Run | RunSummary, corpus: Corpus, part: Part, progress: Progress
) -> Exposure:
    """Lines are the same whatever their white space, and however their letters are composed."""
    read = set(texts_read(run))
    if (corpus.sha256, False) in read or (corpus.counts_table and spares(run, corpus)):
        return Exposure(SEEN, 1.0)
    at_hand = {c.sha256: c for c in list_contents(project).corpora if not c.counts_table}
    sources = [(at_hand[sha256], hold_out) for sha256, hold_out in read if sha256 in at_hand]
    complete = len(sources) == len(read) and run.origin.kind != "imported"
    if not sources or corpus.counts_table:
        return Exposure.measured(0.0, complete and not read)
    prints, held = _lines_of(project, corpus, progress)
    if part == "held-out" and not corpus.evaluation:
        prints = prints[held]
    seen = np.zeros(len(prints), np.bool_)
    for source, hold_out in sources:
        lines = _lines_of(project, source, progress)
        trained = lines.prints[~lines.held] if hold_out else lines.prints
        seen |= trained.searchsorted(prints, "right") > trained.searchsorted(prints)
    return Exposure.measured(float(seen.mean()) if len(seen) else 0.0, complete)


def _lines_of(project: Project, corpus: Corpus, progress: Progress) -> _Lines:
    if found := _known.get(corpus.sha256):
        return found
    parts, done = [_Lines(np.zeros(0, np.int64), np.zeros(0, np.bool_))], 0
    for part in ordered_map(_fingerprinted, part_lines(project, corpus, "all")):
        parts.append(part)
        done += len(part.prints)
        progress.update("Looking for lines seen in training", done / corpus.sizes.lines)
    prints, held = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(prints)
    order = order[prints[order] != 0]
    found = _Lines(prints[order], held[order])
    if sum(len(lines.prints) for lines in list(_known.values())) > _KEPT_LINES:
        _known.clear()
    if done == corpus.sizes.lines:  # or it was removed meanwhile
        _known[corpus.sha256] = found
    return found


def _fingerprinted(lines: Strings) -> _Lines:
    composed = normalize(UnicodeForm("NFC"), lines, np.ones(len(lines), np.bool_))
    return _Lines(fingerprints(composed), held_out(lines))
