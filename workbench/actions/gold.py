"""Gold sets: adding, loading, correcting and exporting them. None of it needs a kernel."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from workbench.actions.catalog import free_name, list_contents
from workbench.actions.overwriting import guard_project
from workbench.base.errors import WorkbenchError
from workbench.base.names import as_stored, tidy
from workbench.base.paths import replacing
from workbench.base.progress import Progress
from workbench.base.wording import printable
from workbench.project import gold
from workbench.project.file import Project
from workbench.project.gold import GoldSet
from workbench.project.runs import RunSummary
from workbench.text.boundaries import Guide, boundaries_as_spelled, caseless, word_spans
from workbench.text.csv_writer import write_csv
from workbench.text.display import plain_text
from workbench.text.gold import OWN_HEADING, SIGMORPHON_SEPARATOR, Analysis, Gold, read_gold
from workbench.text.readers import unpacked_name
from workbench.training.run import Run

Found = list[tuple[GoldSet, Analysis]]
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
    if (source := as_stored(source, names)) not in names:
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
    return tidy(unpacked_name(path).stem)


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
    """Write a SIGMORPHON table, or CSV if the file is so named. Returns the number of rows."""
    guard_project(project, out)
    analyses = load_gold(project, name)
    for row in analyses:
        if any(map(_UNWRITABLE.search, (row.word, *row.morphemes))):
            raise WorkbenchError(
                f"The row of “{plain_text(row.word)}” holds a tab, a line end or “ @@”, which this "
                "format cannot. Save the gold set's table in the window as CSV instead."
            )
    rows = [(word, SIGMORPHON_SEPARATOR.join(parts)) for word, parts in analyses]
    if out.suffix.lower() == ".csv":
        write_csv(out, [OWN_HEADING, *rows])
        return len(rows)
    table = "".join(f"{word}\t{cut}\n" for word, cut in rows)
    with replacing(out) as scratch:
        scratch.write_bytes(table.encode())
        # SIGMORPHON's tables have no heading, so one goes in only where it is needed.
        if not _reads_back(scratch, analyses):
            scratch.write_bytes(("\t".join(OWN_HEADING) + "\n" + table).encode())
    return len(rows)


def _reads_back(path: Path, analyses: list[Analysis]) -> bool:
    try:
        return read_gold(path, Progress()).analyses == analyses
    except WorkbenchError:
        return False


def look_up(project: Project, word: str) -> Found:
    """What each gold set says of a word, or else of it composed otherwise or in small letters."""
    return look_up_all(project, [word])[word]


def look_up_all(project: Project, words: Iterable[str]) -> dict[str, Found]:
    spellings = {word: _spellings(word) for word in words}
    with project.read() as db:
        listed = gold.look_up(db, {form for forms in spellings.values() for form in forms})
    answers = {}
    for word, forms in spellings.items():
        found: dict[int, Found] = {}
        for form in forms:
            for gold_id, rows in groupby(listed[form], lambda row: row[0].id):
                found.setdefault(gold_id, list(rows))
        answers[word] = [row for gold_id in sorted(found) for row in found[gold_id]]
    return answers


def _spellings(word: str) -> list[str]:
    composed = (unicodedata.normalize(form, word) for form in ("NFC", "NFD"))
    return [printable(form) for form in (word, *composed, word.lower(), caseless(word))]


def cuts_of(word: str, found: Found) -> list[int] | None:
    """The boundaries of the first analysis that spells the word. The user's own comes first."""
    rows = (row for _, row in sorted(found, key=lambda pair: not pair[0].corrections))
    fitting = (boundaries_as_spelled(row, word) for row in rows)
    return next((cuts for cuts in fitting if cuts is not None), None)


def boundaries_in(project: Project, text: str) -> set[int]:
    """The gold boundaries of every word of a text, as offsets into it."""
    spans = word_spans(text)
    found = look_up_all(project, {text[start:end] for start, end in spans})
    offsets, settled = set[int](), 0
    for start, end in spans:
        word = text[start:end]
        if start >= settled and found[word]:
            offsets.update(start + at for at in cuts_of(word, found[word]) or ())
            settled = end
    return offsets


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
