"""A whole run: from counted text and settings to a `Run`, reporting as it goes."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.arrays import Ints, Records
from workbench.base.errors import Cancelled
from workbench.base.progress import Progress
from workbench.base.wording import counted
from workbench.text import unicode
from workbench.text.boundaries import Guide
from workbench.tokenizer.bulk.bpe import BpeEncoder
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.models.vocabulary import Model
from workbench.tokenizer.resolve import check_target
from workbench.tokenizer.settings import MAX_VOCABULARY, Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import spell_words
from workbench.training.baselines import commonest_entries
from workbench.training.merging.layout import lay_out
from workbench.training.merging.trainer import MergeTrainer, Outcome, plain_scores
from workbench.training.run import History, Run, Snapshot
from workbench.training.start import Start, prepare
from workbench.training.transliteration import Twins
from workbench.training.unigram.trainer import UnigramTrainer
from workbench.training.words import Source

Observer = Callable[[Snapshot], None]
_SNAPSHOT_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class _Learned:
    model: Model
    history: History
    stopped: bool
    shortfall: str  # why it could not reach the size, if so
    counts: Ints | None = None  # where the trainer knows them


def train(
    settings: Settings,
    sources: Sequence[Source],
    progress: Progress,
    observe: Observer | None = None,
    guide: Guide | None = None,
) -> Run:
    check_target(settings)
    return learn(prepare(settings, sources, progress, guide), progress, observe)


def learn(start: Start, progress: Progress, observe: Observer | None = None) -> Run:
    """Cancelling while the vocabulary is being learned stops the run and keeps what there is."""
    settings, began = start.settings, time.monotonic() - start.seconds
    start.alphabet.check_fits(settings)
    learned = _LEARNERS[settings.algorithm](start, progress, observe)
    if learned.stopped:
        progress.resume()
    tokenizer, words = start.tokenizer(learned.model), start.words
    size, counts = len(tokenizer.vocabulary), learned.counts
    if counts is None:
        # Not `progress`: a Stop that comes this late must not lose what has been learned.
        ids = BulkEncoder(tokenizer).encode_words(words.plain, words.plain_added, Progress())
        counts = ids.totals(words.plain_counts, size)
    notes = list(start.notes)
    if learned.stopped and learned.history.rounds:
        notes.append(
            f"It was stopped early, and pruned to {counted(size, 'entry', 'entries')} in one step."
        )
    elif learned.stopped:
        notes.append(f"It was stopped at {counted(size, 'entry', 'entries')}.")
    elif learned.shortfall:
        notes.append(f"It finished smaller, at {size:,} entries: {learned.shortfall}.")
    return Run(
        settings,
        tokenizer,
        learned.history,
        counts,
        notes=tuple(notes),
        stopped=learned.stopped,
        seconds=time.monotonic() - began,
        unicode_version=unicode.VERSION,
    )


def _learn_merges(start: Start, progress: Progress, observe: Observer | None) -> _Learned:
    settings = start.settings
    layout = lay_out(spell_words(start.alphabet, start.words), settings.ties == "first-seen")
    trainer = MergeTrainer(settings, start.alphabet, layout, start.words.scale, progress)
    empty = start.history(trainer.start_tokens)
    wanted = settings.merges if settings.size is None else settings.size - empty.start_size
    twins = (
        Twins(trainer.vocabulary, settings.size or MAX_VOCABULARY)
        if settings.transliterate
        else None
    )

    def snapshot() -> Snapshot:
        vocabulary, steps = trainer.vocabulary, _in_plain_units(start, trainer.steps)
        if twins:
            vocabulary, steps = twins.follow(vocabulary, steps)
        tokenizer = start.tokenizer(make_model(settings, vocabulary, steps))
        return Snapshot(settings, replace(empty, steps=steps), tokenizer, lambda _: tokenizer)

    outcome, shown, stopped = Outcome.PAUSED, 0.0, False
    try:
        while outcome == Outcome.PAUSED and not (twins and twins.full):
            # Early merges touch far more words than late ones.
            fraction = math.log1p(trainer.done / 100) / math.log1p((wanted or 1) / 100)
            now = trainer.size if settings.size else trainer.done
            progress.update("Training", fraction, f"{now:,} of {settings.size or wanted:,}")
            outcome = trainer.advance()
            if observe and time.monotonic() - shown > _SNAPSHOT_SECONDS:
                observe(snapshot())
                shown = time.monotonic()
    except Cancelled:
        stopped = True
    last = snapshot()
    history, model = last.history, last.speller.model
    if start.words.cuts is not None and isinstance(model, Bpe):
        history = _as_encoded(start, history, model)
    outcome = Outcome.REACHED if twins and twins.full else outcome
    shortfall = {
        Outcome.NO_PAIR: _nothing_left("pair", settings),
        Outcome.LOW_GAIN: f"no merge gains {settings.min_gain} or more",
    }.get(outcome, "")
    return _Learned(model, history, stopped, shortfall, _known_counts(start, trainer, model))


def _in_plain_units(start: Start, steps: Records) -> Records:
    scale, steps = start.words.scale, steps.copy()
    steps["count"] = (steps["count"] + scale // 2) // scale
    steps["tokens"] = (steps["tokens"] + start.fixed_tokens + scale // 2) // scale
    steps["score"] = plain_scores(steps["score"], start.settings.score, scale)
    return steps


def _as_encoded(start: Start, history: History, model: Bpe) -> History:
    """The text's true length after each merge: in use, merges apply across gold boundaries too."""
    words, steps, size = start.words, history.steps.copy(), len(model.vocabulary)
    if history.start_size + len(steps) != size or start.settings.transliterate:
        return history  # an entry that two merges make cannot be traced back to one
    uses = Rows(*BpeEncoder(model)(words.strings)).totals(words.counts, size).tolist()
    lengths = [sum(uses) + words.added_tokens]
    for left, right in steps[["left", "right"]][:0:-1].tolist():
        undone = uses.pop()
        uses[left] += undone
        uses[right] += undone
        lengths.append(lengths[-1] + undone)
    steps["tokens"] = (np.array(lengths[::-1]) + words.scale // 2) // words.scale
    return replace(history, steps=steps)


def _known_counts(start: Start, trainer: MergeTrainer, model: Model) -> Ints | None:
    """BPE cuts the training words as training left them, so their counts are already there."""
    words = start.words
    respelled = trainer.size - trainer.done != len(start.alphabet.vocabulary)
    altered = words.weighted or words.cuts is not None or start.alphabet.fallback_tokens
    if altered or respelled or not isinstance(model, Bpe):
        return None
    counts = trainer.totals
    for row in np.flatnonzero(words.plain_added).tolist():
        counts[model.vocabulary.ids[words.plain[row]]] += words.plain_counts[row]
    return counts


def _learn_unigram(start: Start, progress: Progress, observe: Observer | None) -> _Learned:
    settings, spelled = start.settings, spell_words(start.alphabet, start.words)
    empty = start.history(int(np.diff(spelled.bounds) @ spelled.counts))
    trainer = UnigramTrainer(settings, start.alphabet, spelled, start.words.scale, progress)
    speller = start.tokenizer(trainer.model_maker()(""))
    pipeline = speller.pipeline

    def snapshot() -> Snapshot:
        make, fixed = trainer.model_maker(), start.fixed_tokens / start.words.scale

        def tokenizer_for(texts: Sequence[str]) -> Tokenizer:
            words = [word.aligned.text for text in texts for word in pipeline.words(text)]
            return start.tokenizer(make("".join(words)))

        rounds = tuple(replace(past, tokens=past.tokens + fixed) for past in trainer.rounds)
        return Snapshot(settings, replace(empty, rounds=rounds), speller, tokenizer_for)

    stopped = False
    try:
        while not trainer.finished:
            detail = f"{trainer.size:,} pieces, on the way to {settings.size:,}"
            progress.update("Training", trainer.fraction, detail)
            trainer.advance(progress)
            if observe:
                observe(snapshot())
    except Cancelled:
        if not trainer.rounds:
            raise
        stopped = True
        progress.resume()
        progress.update("Stopping", detail=f"pruning to {settings.size:,} entries")
        trainer.cut_short()
    short = trainer.size < (settings.size or 0)
    shortfall = _nothing_left("substring", settings) if short else ""
    return _Learned(trainer.model_maker()(None), snapshot().history, stopped, shortfall)


def _learn_baseline(start: Start, progress: Progress, observe: Observer | None) -> _Learned:
    settings, vocabulary = start.settings, start.alphabet.vocabulary
    tokens = commonest_entries(settings, vocabulary, start.words, progress)
    short = len(tokens) < (settings.size or 0)
    shortfall = (
        _nothing_left("word" if settings.algorithm == "word" else "n-gram", settings) * short
    )
    model = make_model(settings, replace(vocabulary, tokens=tokens))
    return _Learned(model, start.history(0), False, shortfall)


def _nothing_left(what: str, settings: Settings) -> str:
    within = " within the maximum length" if settings.max_length else ""
    if settings.min_count == 1:
        return f"the corpus has no further {what}{within}"
    return f"no further {what}{within} occurs {settings.min_count} times (the minimum count)"


_LEARNERS = {
    "bpe": _learn_merges,
    "wordpiece": _learn_merges,
    "unigram": _learn_unigram,
    "word": _learn_baseline,
    "ngram": _learn_baseline,
}
