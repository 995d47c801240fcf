"""A whole run: from corpora and settings to a tokenizer, reporting as it goes."""

import time
from collections.abc import Callable
from dataclasses import replace

from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.core.unicode import properties
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import Guide
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.history import Snapshot
from workbench.training.origin import CorpusUse
from workbench.training.resolution import check_target
from workbench.training.saved import SavedTokenizer, Weighted
from workbench.training.settings import Settings
from workbench.training.start import Start, prepare_corpora
from workbench.training.trainers import TRAINERS
from workbench.training.trainers.base import Trainer

Observer = Callable[[Snapshot], None]
_SNAPSHOT_SECONDS = 0.1


def train(
    settings: Settings,
    corpora: Weighted,
    progress: Progress,
    observe: Observer | None = None,
    guide: Guide | None = None,
    like: Tokenizer | None = None,
) -> SavedTokenizer:
    """To repeat a saved run, `like` gives its own stages, whatever its settings stand for today."""
    check_target(settings)
    learned = learn(prepare_corpora(settings, corpora, progress, guide, like), progress, observe)
    uses = tuple(CorpusUse(corpus.name, corpus.sha256, weight) for corpus, weight in corpora)
    kept_guide = guide.kept() if guide else None
    return replace(learned, corpora=uses, guide=kept_guide)


def learn(start: Start, progress: Progress, observe: Observer | None = None) -> SavedTokenizer:
    """Cancelling while the vocabulary is being learned stops the run and keeps what there is."""
    settings, began = start.settings, time.monotonic() - start.seconds
    start.alphabet.check_fits(settings)
    trainer = TRAINERS[settings.algorithm](start, progress)
    stopped = not _run_to_end(trainer, progress, observe)
    learned = trainer.result()
    tokenizer, words = start.tokenizer(learned.model), start.words
    size, counts = len(tokenizer.vocabulary), learned.counts
    if counts is None:
        # Not `progress`: a Stop that comes this late must not lose what has been learned.
        ids = BatchEncoder(tokenizer).encode_words(words.plain, words.plain_added, Progress())
        counts = ids.totals(words.plain_counts, size)
    notes, entries = list(start.notes), counted(size, "entry", "entries")
    if stopped and learned.history.rounds:
        notes.append(f"It was stopped early, and pruned to {entries} in one step.")
    elif stopped:
        notes.append(f"It was stopped at {entries}.")
    elif learned.shortfall:
        notes.append(f"It finished smaller, at {size:,} entries: {learned.shortfall}.")
    return SavedTokenizer(
        settings,
        tokenizer,
        learned.history,
        counts,
        notes=tuple(notes),
        stopped=stopped,
        seconds=time.monotonic() - began,
        unicode_version=properties.VERSION,
    )


def _run_to_end(trainer: Trainer, progress: Progress, observe: Observer | None) -> bool:
    """False if it was stopped."""
    more, shown = True, 0.0
    try:
        while more:
            more = trainer.step(progress)
            if observe and time.monotonic() - shown > _SNAPSHOT_SECONDS:
                if snapshot := trainer.snapshot():
                    observe(snapshot)
                shown = time.monotonic()
    except Cancelled:
        trainer.stop(progress)
        progress.resume()
        return False
    return True
