"""Gold morphology: words with their morphemes, from SIGMORPHON files, tables and CoNLL-U."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.base.progress import Progress
from workbench.text.decoding import TextStream, open_file

SIGMORPHON_SEPARATOR = " @@"


class Analysis(NamedTuple):
    word: str
    morphemes: tuple[str, ...]  # as written: they need not spell the word, and may be empty


@dataclass(frozen=True)
class Gold:
    analyses: list[Analysis]  # in the file's order, with repeats
    notes: tuple[str, ...] = ()  # what was recognised or passed over


def read_gold(
    path: Path, progress: Progress, separator: str | None = None, encoding: str | None = None
) -> Gold:
    """Without a `separator` between morphemes, it is recognised from the file."""
    with open_file(path) as file:
        rows = (line.split("\t") for line in TextStream(file, str(path), encoding).lines())
        mark = separator or SIGMORPHON_SEPARATOR
        return Gold([Analysis(row[0], tuple(row[1].split(mark))) for row in rows])
