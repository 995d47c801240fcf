"""Gold sets: adding, loading, correcting and exporting them. None of it needs a kernel."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from workbench.actions.catalog import free_name, list_contents
from workbench.actions.exporting import guard_project
from workbench.base.errors import WorkbenchError
from workbench.base.paths import replacing
from workbench.base.progress import Progress
from workbench.base.wording import printable
from workbench.project import gold
from workbench.project.file import Project
from workbench.project.gold import GoldSet
from workbench.project.runs import RunSummary
from workbench.text.boundaries import Guide
from workbench.text.display import plain_text
from workbench.text.gold import SIGMORPHON_SEPARATOR, Analysis, Gold, read_gold
from workbench.text.readers import unpacked_name
from workbench.training.run import Run

CORRECTIONS = "corrections"
_UNWRITABLE = re.compile(r"[\t\n\r]| @@")


@dataclass(frozen=True)
class AddedGold:
    gold: GoldSet
    notes: tuple[str, ...]


def add_gold(
    project: Project,
    path: Path,
    name: str,
    progress: Progress,
    separator: str | None = None,
    encoding: str | None = None,
) -> AddedGold:
    read = read_gold(path, progress, separator, encoding)
    source = str(path.absolute()).encode(errors="replace").decode()
    with project.write() as db:
        gold.append_analyses(db, gold.create_gold(db, name, source), read.analyses, progress)
        return AddedGold(gold.find_gold(db, name), read.notes)


def load_gold(project: Project, name: str) -> list[Analysis]:
    """A gold set's rows, in order."""
    with project.read() as db:
        return gold.read_analyses(db, gold.find_gold(db, name))


def find_gold(
    project: Project | None,
    source: str,
    progress: Progress,
    separator: str | None = None,
    encoding: str | None = None,
) -> tuple[str, Gold]:
    """The name and the rows of a file, or failing that of a gold set of the project."""
    path = Path(source)
    if project is None or os.path.isfile(source):  # noqa: PTH113 (it takes any name)
        return default_name(path), read_gold(path, progress, separator, encoding)
    names = [each.name for each in list_contents(project).gold_sets]
    if source not in names:
        known = f" The gold sets are: {', '.join(names)}." if names else ""
        raise WorkbenchError(
            f"“{printable(source)}” is neither a file nor a gold set of the project.{known}"
        )
    if separator or encoding:
        raise WorkbenchError(
            f"“{source}” is a gold set that has been read already, so it takes no separator or "
            "encoding. Leave them out, or name the file."
        )
    return source, Gold(load_gold(project, source))


def default_name(path: Path) -> str:
    return printable(unpacked_name(path).stem)


def guide_names(project: Project) -> dict[int, str]:
    """By the id of each run that was guided."""
    with project.read() as db:
        return gold.guide_names(db)


def load_guide(project: Project, run: RunSummary) -> Guide | None:
    """The run's own copy, whatever has become of the gold set."""
    with project.read() as db:
        return gold.read_guide(db, run.id)


def guide_of(project: Project, run: Run) -> Guide | None:
    """The same, for a run that is loaded and perhaps cut to a smaller size."""
    with project.read() as db:
        return gold.read_guide(db, gold.guided_run(db, run.notes, run.seconds))


def rename_gold(project: Project, name: str, new_name: str) -> None:
    with project.write() as db:
        gold.rename_gold(db, name, new_name)


def remove_gold(project: Project, name: str) -> None:
    """Tokenizers that it guided keep their own copy."""
    with project.write() as db:
        gold.remove_gold(db, name)
    project.give_back_space()


def export_gold(project: Project, name: str, out: Path) -> int:
    """Write a SIGMORPHON table. Returns the number of rows."""
    guard_project(project, out)
    analyses = load_gold(project, name)
    for row in analyses:
        if any(map(_UNWRITABLE.search, (row.word, *row.morphemes))):
            raise WorkbenchError(
                f"The row of “{plain_text(row.word)}” holds a tab, a line end or “ @@”, which this "
                "format cannot. Save the gold set's table in the window as CSV instead."
            )
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{w}\t{SIGMORPHON_SEPARATOR.join(parts)}\n" for w, parts in analyses)
    return len(analyses)


def look_up(project: Project, word: str) -> list[tuple[GoldSet, Analysis]]:
    """What each gold set says of a word, or else of it composed otherwise or in small letters."""
    forms = [word, *(unicodedata.normalize(form, word) for form in ("NFC", "NFD")), word.lower()]
    found: dict[int, list[tuple[GoldSet, Analysis]]] = {}
    with project.read() as db:
        for form in dict.fromkeys(map(printable, forms)):
            for gold_id, rows in groupby(gold.look_up(db, form), lambda row: row[0].id):
                found.setdefault(gold_id, list(rows))
    return [row for gold_id in sorted(found) for row in found[gold_id]]


def correct_word(project: Project, morphemes: Sequence[str]) -> GoldSet:
    """Record the user's own cut of a word, in place of any earlier one."""
    word = "".join(morphemes)
    if not word or not all(morphemes):
        raise WorkbenchError("Every morpheme needs at least one character.")
    if _UNWRITABLE.search(word) or word != printable(word).strip():
        raise WorkbenchError(
            "A word cannot begin or end with a space, or hold a tab, a line end, “ @@” or a "
            "stray byte. Give just its morphemes."
        )
    with project.write() as db:
        sets = gold.list_gold(db)
        own = next((each for each in sets if each.corrections), None)
        name = free_name(CORRECTIONS, {each.name for each in sets})
        own = own or gold.create_gold(db, name, "", corrections=True)
        gold.remove_word(db, own, word)
        gold.append_analyses(db, own, [Analysis(word, tuple(morphemes))], Progress())
        return gold.find_gold(db, own.name)


def take_back(project: Project, word: str) -> None:
    """Forget the correction of a word. The last one takes its gold set with it."""
    word = printable(word)
    with project.write() as db:
        own = next((each for each in gold.list_gold(db) if each.corrections), None)
        if own is None or not gold.remove_word(db, own, word):
            raise WorkbenchError(f"“{word}” has not been corrected, so nothing was taken back.")
        if own.rows == 1:
            gold.remove_gold(db, own.name)
