"""A vocabulary's share by script, against a corpus's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Flags, Ints
from workbench.core.packed.strings import Strings
from workbench.core.table import Column, Numbers, Shares, Words
from workbench.core.unicode.scripts import SPACE, script_counts


@dataclass(frozen=True)
class ScriptShare:
    """What concerns the corpus is None without one."""

    script: str
    entries: int
    entry_share: float
    used: int | None  # entries that the corpus uses
    characters: int | None
    character_share: float | None


def script_shares(
    scripts: Ints, names: Sequence[str], used: Flags | None, character_counts: Ints | None
) -> list[ScriptShare]:
    """`scripts` and `used` are by entry. White space is left out. The largest share comes first."""

    def tally(rows: Ints) -> dict[str, int]:
        counts = np.bincount(rows, minlength=len(names)).tolist()
        return {name: n for name, n in zip(names, counts, strict=True) if n and name != SPACE}

    entries, in_use = tally(scripts), {} if used is None else tally(scripts[used])
    written = {} if character_counts is None else dict(script_counts(character_counts))
    written.pop(SPACE, None)
    size, length = max(1, sum(entries.values())), sum(written.values())
    shares = [
        ScriptShare(
            name,
            entries.get(name, 0),
            entries.get(name, 0) / size,
            None if used is None else in_use.get(name, 0),
            None if character_counts is None else written.get(name, 0),
            written.get(name, 0) / length if length else None,
        )
        for name in entries | written
    ]
    return sorted(shares, key=lambda s: (-max(s.entry_share, s.character_share or 0), s.script))


def script_columns(shares: Sequence[ScriptShare], measured: bool) -> list[Column]:
    def values(name: str) -> np.ndarray:
        found = (getattr(share, name) for share in shares)
        return np.array([np.nan if value is None else value for value in found])

    names = Strings.of(share.script for share in shares)
    columns: list[Column] = [
        Words("Script", "Click one to list its entries.", names, None, None, names.__getitem__),
        Numbers("Entries", "Those with most of their letters in this script.", values("entries")),
        Shares(
            "Share", "Of the entries, but for special tokens and spaces.", values("entry_share")
        ),
    ]
    if measured:
        columns += [
            Shares("Corpus", "Its share of the corpus's characters.", values("character_share")),
            Numbers("Used", "How many of its entries the corpus uses.", values("used")),
        ]
    return columns
