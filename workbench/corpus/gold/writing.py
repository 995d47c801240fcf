"""Writing a gold set so that it reads back the same."""

import re
from itertools import chain
from pathlib import Path

from workbench.core.csv_writer import write_csv
from workbench.core.errors import WorkbenchError
from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.core.unicode.display import plain_text
from workbench.corpus.gold.notation import SIGMORPHON_SEPARATOR
from workbench.corpus.gold.reading import ALTERNATIVES_HEADING, OWN_HEADING, Analysis, read_gold

UNWRITABLE = re.compile(r"[\t\n\r]| @@")


def write_gold(analyses: list[Analysis], out: Path) -> None:
    """Write a SIGMORPHON table, or CSV if the file is so named."""
    for row in analyses:
        if any(map(UNWRITABLE.search, chain([row.word], row.morphemes, *row.alternatives))):
            raise WorkbenchError(
                f"The row of “{plain_text(row.word)}” holds a tab, a line end or “ @@”, which this "
                "format cannot. Save the gold set's table in the window as CSV instead."
            )
    rows = [
        (row.word, *map(SIGMORPHON_SEPARATOR.join, (row.morphemes, *row.alternatives)))
        for row in analyses
    ]
    several = any(row.alternatives for row in analyses)
    heading = (*OWN_HEADING, ALTERNATIVES_HEADING) if several else OWN_HEADING
    if out.suffix.lower() == ".csv":
        write_csv(out, [heading, *rows])
        return
    table = "".join("\t".join(cells) + "\n" for cells in rows)
    with replacing(out) as scratch:
        scratch.write_bytes(table.encode())
        # SIGMORPHON's tables have no heading, so one goes in only where it is needed.
        if not _reads_back(scratch, analyses):
            scratch.write_bytes(("\t".join(heading) + "\n" + table).encode())


def _reads_back(path: Path, analyses: list[Analysis]) -> bool:
    try:
        return read_gold(path, Progress()).analyses == analyses
    except WorkbenchError:
        return False
