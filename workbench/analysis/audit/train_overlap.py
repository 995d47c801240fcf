"""How much of a text a tokenizer has seen in training."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ints
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.core.wording import percent
from workbench.corpus.corpus import Corpus, Part
from workbench.tokenizer.normalizers import UnicodeForm
from workbench.training.saved import Provenance
from workbench.training.steering import steering_lines

HELD_OUT, PARTLY_SEEN, SEEN, MAYBE_SEEN = "held out", "partly seen", "seen", "maybe seen"
TRAINING_UNKNOWN = "training text unknown"  # what people are shown for the last
MEANINGS = {
    HELD_OUT: "It was not trained on these lines.",
    PARTLY_SEEN: "It was trained on some of these lines, which flatters it.",
    SEEN: "It was trained on this text, which flatters it.",
    MAYBE_SEEN: "Its training text is not in the project, so it may have seen these lines.",
}
_BY_CHANCE = 0.01  # any two texts share a few lines, such as headings
_NEARLY_ALL = 0.9  # a run that holds lines out has still seen its corpus


class TrainOverlap(NamedTuple):
    label: str
    share: float | None = None  # of the lines; None where it cannot be measured

    @classmethod
    def measured(cls, share: float, complete: bool) -> "TrainOverlap":
        """`complete` says whether all of the training text could be searched."""
        if share >= _BY_CHANCE:
            return cls(SEEN if share >= _NEARLY_ALL else PARTLY_SEEN, share)
        return cls(HELD_OUT, share) if complete else cls(MAYBE_SEEN)

    @property
    def flatters(self) -> bool:
        return self.label in (SEEN, PARTLY_SEEN)

    @property
    def meaning(self) -> str:
        return MEANINGS[self.label]

    def to_json(self) -> dict[str, Any]:
        return {"exposure": self.label, "seen_share": self.share}

    def __str__(self) -> str:
        if self.label == PARTLY_SEEN and self.share:
            return f"{self.label} ({percent(self.share)})"
        return TRAINING_UNKNOWN if self.label == MAYBE_SEEN else self.label


_KEPT_LINES = 20_000_000  # 9 bytes each


class _Lines(NamedTuple):
    """A corpus's lines that are not blank, in the order of their fingerprints."""

    prints: Ints
    held: Flags


_known: dict[str, _Lines] = {}  # by the hash of a corpus


def measure_overlap(
    run: Provenance, corpus: Corpus, part: Part, at_hand: Sequence[Corpus], progress: Progress
) -> TrainOverlap:
    """Lines are the same whatever their white space, and however their letters are composed."""
    read = set(run.texts_read())
    if (corpus.sha256, False) in read or (corpus.counts_table and run.spares(corpus)):
        return TrainOverlap(SEEN, 1.0)
    by_hash = {c.sha256: c for c in at_hand if not c.counts_table}
    sources = [(by_hash[sha256], hold_out) for sha256, hold_out in read if sha256 in by_hash]
    steered = run.texts_steered_by()
    steering = [by_hash[sha256] for sha256 in steered if sha256 in by_hash]
    complete = len(sources) + len(steering) == len(read) + len(steered) and run.origin.made_here
    if not (sources or steering) or corpus.counts_table:
        return TrainOverlap.measured(0.0, complete and not read)
    prints, held = _lines_of(corpus, progress)
    if part == "held-out" and not corpus.evaluation:
        prints = prints[held]
    seen = np.zeros(len(prints), np.bool_)
    for source, hold_out in sources:
        lines = _lines_of(source, progress)
        trained = lines.prints[~lines.held] if hold_out else lines.prints
        seen |= trained.searchsorted(prints, "right") > trained.searchsorted(prints)
    for parallel in steering:
        seen |= np.isin(prints, _fingerprinted(steering_lines(parallel)).prints)
    return TrainOverlap.measured(float(seen.mean()) if len(seen) else 0.0, complete)


def searched_texts(run: Provenance, at_hand: Sequence[Corpus]) -> str:
    """One hash for the corpora in which `measure_overlap` looks for the training text."""
    wanted = {sha256 for sha256, _ in run.texts_read()} | run.texts_steered_by()
    found = wanted.intersection(each.sha256 for each in at_hand if not each.counts_table)
    return hashlib.sha256(" ".join(sorted(found)).encode()).hexdigest()


def _lines_of(corpus: Corpus, progress: Progress) -> _Lines:
    if found := _known.get(corpus.sha256):
        return found
    parts, done = [_Lines(np.zeros(0, np.int64), np.zeros(0, np.bool_))], 0
    for part in ordered_map(_fingerprinted, corpus.lines()):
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
    from workbench.core.packed.chunk_kernels import fingerprints, held_out
    from workbench.tokenizer.batch.normalize import normalize

    composed = normalize(UnicodeForm("NFC"), lines, np.ones(len(lines), np.bool_))
    return _Lines(fingerprints(composed), held_out(lines))


def fairest_part(runs: Sequence[Provenance], corpus: Corpus) -> Part:
    """The held-out lines, if they are new to a tokenizer that has seen the rest."""
    spared = not corpus.evaluation and any(run.spares(corpus) for run in runs)
    return "held-out" if spared and corpus.sizes.held_out_words else "all"
