"""Gold sets: adding, loading, correcting and exporting them. None of it needs a kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.actions.catalog import free_name
from workbench.base.errors import WorkbenchError
from workbench.base.paths import replacing
from workbench.base.progress import Progress
from workbench.project import gold
from workbench.project.file import Project
from workbench.project.gold import GoldSet
from workbench.text.gold import SIGMORPHON_SEPARATOR, Analysis, read_gold

CORRECTIONS = "corrections"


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
    analyses = load_gold(project, name)
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{w}\t{SIGMORPHON_SEPARATOR.join(parts)}\n" for w, parts in analyses)
    return len(analyses)


def look_up(project: Project, word: str) -> list[tuple[GoldSet, Analysis]]:
    with project.read() as db:
        return gold.look_up(db, word)


def correct_word(project: Project, morphemes: Sequence[str]) -> GoldSet:
    """Record the user's own cut of a word, in place of any earlier one."""
    word = "".join(morphemes)
    if not word or not all(morphemes):
        raise WorkbenchError("Every morpheme needs at least one character.")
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
    with project.write() as db:
        own = next((each for each in gold.list_gold(db) if each.corrections), None)
        if own is None or not gold.remove_word(db, own, word):
            raise WorkbenchError(f"“{word}” has not been corrected, so nothing was taken back.")
        if own.rows == 1:
            gold.remove_gold(db, own.name)
