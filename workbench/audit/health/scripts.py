"""A vocabulary's share by script, against a corpus's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Flags, Ints
from workbench.text.scripts import SPACE, script_counts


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
