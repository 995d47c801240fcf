"""Build the sample project that the product ships. Run it when the project's format changes."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.core.paths import resource
from workbench.core.progress import Progress
from workbench.project.sample import LANGUAGES, PACKED_SAMPLE, with_sample_text

SIZE = 3500
PREFERENCES = {
    "size": SIZE,
    "watched": ["unbelievable", "نمی\u200cخوانیم", "도서관에서", "evlerimizden"],
    "inspected": "کتابخانه",
    "page": "Findings",
}


def build(path: Path) -> None:
    project = with_sample_text(path)
    project.gold_sets.add(resource("sample", "tr.gold.tsv"), "Turkish, model-labelled", Progress())
    project.train("English-only", "English", preset="gpt2", size=600)
    project.train("Balanced", LANGUAGES.values(), size=SIZE, balance="parity")
    project.audit()  # its figures are kept
    for key, value in PREFERENCES.items():
        project.set_preference(key, value)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        # Without the folders of the machine that built it.
        for table, column in (("sources", "path"), ("gold_sets", "source")):
            for (place,) in db.execute(f"select {column} from {table}").fetchall():
                query = f"update {table} set {column} = ? where {column} = ?"
                db.execute(query, [Path(place).name, place])
        db.execute("vacuum")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        build(path := Path(folder, "Sample.workbench"))
        PACKED_SAMPLE.write_bytes(lzma.compress(path.read_bytes()))
