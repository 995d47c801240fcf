"""A whole run: from corpora and settings to a tokenizer, reporting as it goes."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from workbench.core.errors import Cancelled
from workbench.core.progress import PartProgress, Progress
from workbench.core.unicode import properties
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import Guide
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.balancing import (
    GOOD_ENOUGH,
    MOST_ROUNDS,
    balanced_start,
    by_temperature,
    check_balance_of,
    lines_to_steer_by,
    record_of,
    takes_turns,
    towards_parity,
)
from workbench.training.history import Snapshot
from workbench.training.origin import CorpusUse
from workbench.training.resolution import check_target
from workbench.training.saved import SavedTokenizer, Weighted
from workbench.training.settings import Settings
from workbench.training.start import Start, SteeringText, prepare_corpora
from workbench.training.steering import Language, worst_over_best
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
    languages: Sequence[Language] = (),
) -> SavedTokenizer:
    """To repeat a saved run, `like` gives its own stages, whatever its settings stand for today.

    A balance needs the `languages` of the corpora.
    """
    check_target(settings)
    check_balance_of(settings, languages, [corpus for corpus, _ in corpora])
    if observe:
        observe = partial(_observe_with, observe, corpora=tuple(corpus for corpus, _ in corpora))
    start = prepare_corpora(settings, corpora, progress, guide, like)
    if settings.balance == "none" or len(languages) < 2:
        learned = learn(start, progress, observe)
    elif settings.balance == "parity" and not takes_turns(settings):
        learned = _fit_weights(start, corpora, languages, progress, observe)
    else:
        factors = [1.0] * len(languages)
        if not takes_turns(settings):
            factors = by_temperature(start.words, languages, settings.temperature)
        learned = learn(balanced_start(start, corpora, languages, factors), progress, observe)
        learned = replace(learned, balanced=record_of(settings, languages, factors))
    uses = tuple(CorpusUse(corpus.name, corpus.sha256, weight) for corpus, weight in corpora)
    kept_guide = guide.kept() if guide else None
    return replace(learned, corpora=uses, guide=kept_guide)


def _fit_weights(
    start: Start,
    corpora: Weighted,
    languages: Sequence[Language],
    progress: Progress,
    observe: Observer | None,
) -> SavedTokenizer:
    """Train again and again, beginning with equal weights, and keep the fairest round."""
    began, pipeline = time.monotonic() - start.seconds, start.stages.pipeline
    steering = [SteeringText.of(*each, pipeline) for each in lines_to_steer_by(languages)]
    factors, swings = by_temperature(start.words, languages, 0), 0
    best: SavedTokenizer | None = None
    least = last = math.inf
    for attempt in range(1, MOST_ROUNDS + 1):
        step = _Round(progress, attempt)
        watch = partial(_observe_with, observe, attempt=attempt) if observe else None
        try:
            run = learn(balanced_start(start, corpora, languages, factors), step, watch)
        except Cancelled:
            if best is None:
                raise
            progress.resume()
            run = replace(best, stopped=True)
        if run.stopped and best:
            note = (
                f"It was stopped in round {attempt} of fitting weights, and is the fairest so far."
            )
            best = replace(best, stopped=True, notes=(*best.notes, note))
            break
        encoder = BatchEncoder(run.tokenizer)
        tokens = [text.tokens(encoder) for text in steering]
        ratio = worst_over_best(tokens)
        if best is None or ratio < least:
            least = ratio
            best = replace(run, balanced=record_of(start.settings, languages, factors))
        if ratio > last:
            swings += 1
        following = towards_parity(factors, tokens, swings)
        if run.stopped or ratio <= GOOD_ENOUGH or following == factors:
            break
        factors, last = following, ratio
    return replace(cast(SavedTokenizer, best), seconds=time.monotonic() - began)


def _observe_with(observe: Observer, snapshot: Snapshot, **facts: Any) -> None:
    observe(replace(snapshot, **facts))


class _Round(PartProgress):
    def __init__(self, whole: Progress, attempt: int) -> None:
        name = f"round {attempt} of at most {MOST_ROUNDS}"
        super().__init__(whole, "Fitting the weights", lambda: (attempt - 1) / MOST_ROUNDS, name)

    def resume(self) -> None:
        self._whole.resume()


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
