"""Writing a gold set so that it reads back the same."""

import re
from pathlib import Path

from workbench.core.csv_writer import write_csv
from workbench.core.errors import WorkbenchError
from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.core.unicode.display import plain_text
from workbench.corpus.gold.reading import OWN_HEADING, SIGMORPHON_SEPARATOR, Analysis, read_gold

UNWRITABLE = re.compile(r"[\t\n\r]| @@")


def write_gold(analyses: list[Analysis], out: Path) -> None:
    """Write a SIGMORPHON table, or CSV if the file is so named."""
    for row in analyses:
        if any(map(UNWRITABLE.search, (row.word, *row.morphemes))):
            raise WorkbenchError(
                f"The row of “{plain_text(row.word)}” holds a tab, a line end or “ @@”, which this "
                "format cannot. Save the gold set's table in the window as CSV instead."
            )
    rows = [(word, SIGMORPHON_SEPARATOR.join(parts)) for word, parts in analyses]
    if out.suffix.lower() == ".csv":
        write_csv(out, [OWN_HEADING, *rows])
        return
    table = "".join(f"{word}\t{cut}\n" for word, cut in rows)
    with replacing(out) as scratch:
        scratch.write_bytes(table.encode())
        # SIGMORPHON's tables have no heading, so one goes in only where it is needed.
        if not _reads_back(scratch, analyses):
            scratch.write_bytes(("\t".join(OWN_HEADING) + "\n" + table).encode())


def _reads_back(path: Path, analyses: list[Analysis]) -> bool:
    try:
        return read_gold(path, Progress()).analyses == analyses
    except WorkbenchError:
        return False
