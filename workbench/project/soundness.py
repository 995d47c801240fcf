"""Runs as they come out of a file that may be damaged. Each check raises `ValueError`."""

from dataclasses import asdict

import numpy as np
from sqlite_utils import Database

from workbench.base.errors import WorkbenchError
from workbench.base.shapes import shaped
from workbench.project.damage import DECODING_ERRORS, Damaged
from workbench.project.runs import RunSummary, load_run
from workbench.tokenizer.settings import CHOICES
from workbench.tokenizer.soundness import check_tokenizer, require
from workbench.training.run import Origin, Round, Run

# An import has no preset and no split of these, and its own rewrites instead of `normalize`.
_ALWAYS_CHOSEN = ("algorithm", "base", "boundary", "score", "ties", "word_counts")


def checked_summary(summary: RunSummary) -> RunSummary:
    shaped(tuple[str, ...], summary.notes)
    shaped(Origin, asdict(summary.origin))
    settings = summary.settings
    chosen = [(name, getattr(settings, name)) for name in _ALWAYS_CHOSEN]
    chosen += [("algorithm", summary.algorithm), *(("normalize", n) for n in settings.normalize)]
    for name, value in chosen:
        require(value in CHOICES[name], f"“{summary.name}” has an unknown {name}")
    return summary


def load_checked(db: Database, summary: RunSummary) -> Run:
    """The damage of one tokenizer names it, since the others can still be used."""
    try:
        run = load_run(db, checked_summary(summary))
        require(run.size == summary.size, "entries are missing")
        check_tokenizer(run.tokenizer)
        _check_history(run)
    except (*DECODING_ERRORS, WorkbenchError) as error:
        raise Damaged(f"in the tokenizer “{summary.name}”: {str(error)[:200]}") from error
    return run


def _check_history(run: Run) -> None:
    history, steps = run.history, run.history.steps
    require(0 <= history.start_size <= run.size, "it begins larger than it ends")
    require(run.counts is None or (run.counts >= 0).all(), "a count is negative")
    require(not steps["twin"][:1].any(), "its first merge repeats none")
    for past in history.rounds:
        shaped(Round, vars(past))
    ids = np.stack([steps[part] for part in ("left", "right", "result")])
    require(((ids >= 0) & (ids < run.size)).all(), "a merge names an entry that is not there")
