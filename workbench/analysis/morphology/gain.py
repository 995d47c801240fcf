"""What a guide gained on its held-out words, and what that cost in tokens."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from workbench.analysis.morphology.scores import out_of_100, score_tokenizer
from workbench.core.errors import Cancelled
from workbench.core.progress import PartProgress, Progress
from workbench.core.wording import counted
from workbench.training.saved import SavedTokenizer

MOST_WORDS_TO_REPEAT = 10_000_000  # more text is not trained on twice just to compare


def with_gain(
    run: SavedTokenizer, unguided: Callable[[Progress], SavedTokenizer], progress: Progress
) -> SavedTokenizer:
    """With a first note that says so. `unguided` trains the same without the guide."""
    if run.stopped or not (run.guide and run.guide.held_out):
        return run
    rows = run.guide.held_out
    # Not `progress`: a Stop that comes this late must not lose the run.
    scores = score_tokenizer(run.tokenizer, rows, Progress())
    if (f1 := scores.boundaries.f1) is None:
        return run
    words = counted(scores.rows - scores.left_out, "held-out word")
    note = f"At {run.size:,} entries, its boundary F1 on {words} is {out_of_100(f1)}."
    if run.history.words <= MOST_WORDS_TO_REPEAT:
        with suppress(Cancelled):
            plain = unguided(
                PartProgress(progress, "Comparing with unguided training", lambda: None)
            )
            if not plain.stopped and plain.counts is not None and run.counts is not None:
                before = score_tokenizer(plain.tokenizer, rows, progress).boundaries.f1
                more = run.counts.sum() / plain.counts.sum() - 1
                note += (
                    f" Without the guide it is {out_of_100(before)}. The training text takes "
                    f"{abs(more):.1%} {'more' if more >= 0 else 'fewer'} tokens with the guide."
                )
    return replace(run, notes=(note, *run.notes))
