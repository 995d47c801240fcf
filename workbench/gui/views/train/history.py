"""A run's history, live or saved, in a line and two plots."""

import numpy as np

from workbench.core import Ints, counted, display_text
from workbench.gui.views.base import show_rank_frequency
from workbench.gui.widgets.plot import Plot
from workbench.training import TRAINERS, SavedTokenizer, Settings, TrainingHistory


def plot_counts(upper: Plot, lower: Plot, run: SavedTokenizer, counts: Ints) -> None:
    used = np.flatnonzero(counts)
    used = used[used != run.tokenizer.vocabulary.unknown_id]
    order = used[np.argsort(-counts[used], kind="stable")]
    show_rank_frequency(
        upper, counts[order], lambda k: display_text(run.tokenizer.surface(order[k]))
    )
    shares = 100 * np.cumsum(counts[order]) / max(counts.sum(), 1)
    lower.name("Coverage by size", "Commonest entries", "Tokens known, %")
    lower.show_curve(
        np.arange(1, len(order) + 1), shares, lambda k: f"{k + 1:,} entries: {shares[k]:.1f}%"
    )


def plot_merges(upper: Plot, lower: Plot, history: TrainingHistory) -> None:
    counts, sizes, fertility = history.steps["count"], history.sizes, history.tokens_per_word
    upper.name("Count by merge", "Merge", "Occurrences", "xy")
    upper.show_curve(
        np.arange(1, len(counts) + 1), counts, lambda k: f"Merge {k + 1:,}: {counts[k]:,}"
    )
    lower.name("Tokens per word by size", "Entries", "Tokens per word")
    lower.show_curve(sizes, fertility, lambda k: f"{sizes[k]:,} entries: {fertility[k]:.3f}")


def plot_rounds(upper: Plot, lower: Plot, history: TrainingHistory) -> None:
    numbers = np.arange(1, len(history.rounds) + 1)
    sizes = np.array([past.size for past in history.rounds], np.int64)
    likelihoods = np.array([past.log_likelihood for past in history.rounds]) / max(history.words, 1)
    upper.name("Size by round", "Round", "Pieces", "y")
    upper.show_curve(numbers, sizes, lambda k: f"Round {k + 1}: {sizes[k]:,} pieces")
    lower.name("Likelihood by round", "Round", "Log prob. per word")
    lower.show_curve(numbers, likelihoods, lambda k: f"Round {k + 1}: {likelihoods[k]:.3f}")


def by_merges(settings: Settings, history: TrainingHistory) -> bool:
    """False for typed pieces too, which are cut like WordPiece but were never merged."""
    merging = TRAINERS[settings.algorithm].learns_merges and settings.merges != 0
    return merging and bool(history.words or len(history.steps))


def summary_line(kind: str, settings: Settings, history: TrainingHistory, size: int) -> str:
    parts = [kind, counted(size, "entry", "entries")]
    if history.words and (history.rounds or TRAINERS[settings.algorithm].learns_merges):
        last = (
            history.rounds[-1].tokens / history.words
            if history.rounds
            else history.tokens_per_word[-1]
        )
        parts.append(f"{last:.2f} tokens per word")
    return " · ".join(parts)
