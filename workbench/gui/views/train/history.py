"""A run's history, live or saved, in a table and two plots."""

from functools import cache

import numpy as np

from workbench.base.arrays import Ints
from workbench.gui.views.base import show_rank_frequency, token_column
from workbench.gui.widgets.columns import Column, Numbers, TableData, Words
from workbench.gui.widgets.plot import Plot
from workbench.studies.entries import searchable_texts
from workbench.text.display import display_text
from workbench.text.strings import Strings
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import History, Run

_TIED = Strings.of(["", "tied", "twin"])


def merge_table(settings: Settings, history: History, tokenizer: Tokenizer) -> TableData:
    steps, texts = history.steps, cache(lambda: searchable_texts(tokenizer))
    columns: list[Column] = [
        Numbers(
            "Rank", "The order in which merges are made and applied.", np.arange(1, len(steps) + 1)
        ),
        token_column("Left", "The first of the pair.", tokenizer, texts, steps["left"]),
        token_column("Right", "The second of the pair.", tokenizer, texts, steps["right"]),
        token_column("Result", "The entry that they become.", tokenizer, texts, steps["result"]),
        Numbers("Count", "How often the pair occurred at that step.", steps["count"]),
    ]
    if settings.score != "frequency":
        columns.append(Numbers("Score", f"Its {settings.score} score.", steps["score"], "{:.4g}"))
    about = "tied: the tie rule chose it among equals. twin: the merge before it, in Cyrillic."
    marks = np.where(steps["twin"], 2, steps["tied"])
    columns.append(Words("Tied", about, _TIED, marks, sample="twin"))
    return TableData(len(steps), columns if history.words else columns[:4])


def entry_list(run: Run) -> TableData:
    """For a run that has neither merges nor rounds."""
    texts = cache(lambda: searchable_texts(run.tokenizer))
    columns = [
        Numbers("Id", "", np.arange(run.size), "{}"),
        token_column("Token", "", run.tokenizer, texts),
    ]
    if run.counts is not None:
        columns.append(Numbers("Count", "Its uses in the encoded training text.", run.counts))
    return TableData(run.size, columns)


def plot_counts(upper: Plot, lower: Plot, run: Run, counts: Ints) -> None:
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


def pruned_pieces(history: History) -> list[tuple[int, str, float]]:
    """Round, token and loss, the latest round first."""
    rounds = list(enumerate(history.rounds, 1))[::-1]
    return [(number, token, loss) for number, past in rounds for token, loss in past.pruned]


def pruned_table(history: History, tokenizer: Tokenizer) -> TableData:
    pieces = pruned_pieces(history)
    surfaces = [tokenizer.word_surface(token) for _, token, _ in pieces]
    texts = Strings.of(surface.readable for surface in surfaces)
    about = "The log likelihood lost with it, plus 1 for each use. Each round lists its costliest."
    columns = [
        Numbers("Round", "The round that pruned it.", np.array([piece[0] for piece in pieces])),
        Words("Piece", "", texts, None, lambda row: display_text(surfaces[row])),
        Numbers("Loss", about, np.array([piece[2] for piece in pieces]), "{:,.2f}"),
    ]
    return TableData(len(pieces), columns)


def plot_merges(upper: Plot, lower: Plot, history: History) -> None:
    counts, sizes, fertility = history.steps["count"], history.sizes, history.tokens_per_word
    upper.name("Count by merge", "Merge", "Occurrences", "xy")
    upper.show_curve(
        np.arange(1, len(counts) + 1), counts, lambda k: f"Merge {k + 1:,}: {counts[k]:,}"
    )
    lower.name("Tokens per word by size", "Entries", "Tokens per word")
    lower.show_curve(sizes, fertility, lambda k: f"{sizes[k]:,} entries: {fertility[k]:.3f}")


def plot_rounds(upper: Plot, lower: Plot, history: History) -> None:
    numbers = np.arange(1, len(history.rounds) + 1)
    sizes = np.array([past.size for past in history.rounds], np.int64)
    likelihoods = np.array([past.log_likelihood for past in history.rounds]) / max(history.words, 1)
    upper.name("Size by round", "Round", "Pieces", "y")
    upper.show_curve(numbers, sizes, lambda k: f"Round {k + 1}: {sizes[k]:,} pieces")
    lower.name("Likelihood by round", "Round", "Log prob. per word")
    lower.show_curve(numbers, likelihoods, lambda k: f"Round {k + 1}: {likelihoods[k]:.3f}")
