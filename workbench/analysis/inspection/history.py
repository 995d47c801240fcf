"""How a training went, as tables."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from workbench.analysis.inspection.entries import searchable_texts
from workbench.core.arrays import Ints, Records
from workbench.core.packed.strings import Strings
from workbench.core.table import Column, Numbers, Table, Words, name_column, number_column
from workbench.core.unicode.display import display_text, plain_text
from workbench.tokenizer.columns import token_column
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.history import TrainingHistory
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import Settings

_TIED = Strings.of(["", "tied", "repeat"])


def served_column(names: Sequence[str], steps: Records, owners: Ints | None = None) -> Words:
    """`owners` gives each entry's language or -1, for the merges that were no one's turn."""
    served = steps["language"].astype(np.int64)
    if owners is not None:
        known = (served == 0) & (steps["result"] < len(owners))
        served[known] = owners[steps["result"][known]] + 1
    served[served > len(names)] = 0
    about = "Under parity, whose turn it was. Otherwise, the one that has most use for the result."
    return Words(
        "Language", about, Strings.of(["", *names]), served, sample=max(names, key=len)[:12]
    )


def merge_table(
    settings: Settings, history: TrainingHistory, tokenizer: Tokenizer, served: Words | None = None
) -> Table:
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
    if served:
        columns.append(served)
    if settings.score != "frequency":
        columns.append(Numbers("Score", f"Its {settings.score} score.", steps["score"], "{:.4g}"))
    about = "tied: the tie rule chose it among equals. repeat: the merge before it, in Cyrillic."
    marks = np.where(steps["transliterated"], 2, steps["tied"])
    widest = "repeat" if settings.transliterate else "tied"
    columns.append(Words("Tied", about, _TIED, marks, sample=widest))
    return Table(len(steps), columns if history.words else columns[:4])


def entry_list(run: SavedTokenizer) -> Table:
    """For a run that has neither merges nor rounds."""
    texts = cache(lambda: searchable_texts(run.tokenizer))
    columns = [
        Numbers("Id", "", np.arange(run.size), "{}"),
        token_column("Token", "", run.tokenizer, texts),
    ]
    if run.counts is not None:
        columns.append(Numbers("Count", "Its uses in the encoded training text.", run.counts))
    return Table(run.size, columns)


def pruned_pieces(history: TrainingHistory) -> list[tuple[int, str, float]]:
    """Round, token and loss, the latest round first."""
    rounds = list(enumerate(history.rounds, 1))[::-1]
    return [(number, token, loss) for number, past in rounds for token, loss in past.pruned]


def pruned_table(history: TrainingHistory, tokenizer: Tokenizer) -> Table:
    pieces = pruned_pieces(history)
    surfaces = [tokenizer.word_surface(token) for _, token, _ in pieces]
    texts = Strings.of(surface.readable for surface in surfaces)
    about = "The log likelihood lost with it, plus 1 for each use. Each round lists its costliest."
    columns = [
        Numbers("Round", "The round that pruned it.", np.array([piece[0] for piece in pieces])),
        Words("Piece", "", texts, None, lambda row: display_text(surfaces[row])),
        Numbers("Loss", about, np.array([piece[2] for piece in pieces]), "{:,.2f}"),
    ]
    return Table(len(pieces), columns)


def round_table(history: TrainingHistory) -> Table:
    rounds = history.rounds
    pruned = [" ".join(plain_text(token) for token, _ in past.pruned[:5]) for past in rounds]
    columns = [
        Numbers("Round", "", np.arange(1, len(rounds) + 1)),
        number_column("Size", "", (past.size for past in rounds)),
        number_column("Log likelihood", "", (past.log_likelihood for past in rounds), "{:,.1f}"),
        name_column("Costliest pruned", pruned),
    ]
    return Table(len(rounds), columns)
