"""A project's gold sets, and the user's own corrections among them."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from sqlite_utils import Database

from workbench.core.errors import WorkbenchError
from workbench.core.names import as_stored, find_named, free_name
from workbench.core.progress import Progress, current_progress
from workbench.core.wording import printable
from workbench.corpus.gold.boundaries import Guide, boundaries_as_spelled, caseless, word_spans
from workbench.corpus.gold.reading import (
    Analysis,
    read_gold,
)
from workbench.corpus.gold.writing import UNWRITABLE, write_gold
from workbench.corpus.sources import default_name
from workbench.project.collection import NamedItems
from workbench.project.overwriting import sparing
from workbench.project.storage import gold
from workbench.project.storage.file import remove_row
from workbench.project.storage.gold import GoldSet

GoldAnalyses = list[tuple[GoldSet, Analysis]]
CORRECTIONS = "corrections"


@dataclass(frozen=True)
class AddedGold:
    gold: GoldSet
    notes: tuple[str, ...]


class GoldSets(NamedItems[GoldSet]):
    table = "gold_sets"

    def listed(self, db: Database) -> list[GoldSet]:
        return gold.list_gold(db)

    def load(self, name: str) -> Guide:
        """Its rows, in order."""
        with self._file.read() as db:
            found = find_named("gold set", name, self.listed(db))
            rows = gold.read_analyses(db, found)
        corrected = frozenset(row.word for row in rows) if found.corrections else frozenset()
        return Guide(found.name, rows, corrected, sources=(found.name,))

    def export(self, name: str, out: Path) -> int:
        """Returns the number of rows."""
        analyses = list(self.load(name).analyses)
        with sparing(self._file, out):
            write_gold(analyses, out)
        return len(analyses)

    def add(
        self,
        path: Path,
        name: str,
        progress: Progress,
        separator: str | None = None,
        encoding: str | None = None,
    ) -> AddedGold:
        read = read_gold(path, progress, separator, encoding)
        source = str(path.absolute()).encode(errors="replace").decode()
        with self._file.write() as db:
            gold.append_analyses(db, gold.create_gold(db, name, source), read.analyses, progress)
            return AddedGold(find_named("gold set", name, self.listed(db)), read.notes)

    def look_up(self, words: Iterable[str]) -> dict[str, GoldAnalyses]:
        """What each gold set says of each word, whatever its capitals and its Unicode form."""
        spellings = {word: _spellings(word) for word in words}
        with self._file.read() as db:
            listed = gold.look_up(db, {form for forms in spellings.values() for form in forms})
        answers = {}
        for word, forms in spellings.items():
            found: dict[int, GoldAnalyses] = {}
            for form in forms:
                for gold_id, rows in groupby(listed[form], lambda row: row[0].id):
                    found.setdefault(gold_id, list(rows))
            answers[word] = [row for gold_id in sorted(found) for row in found[gold_id]]
        return answers

    def boundaries_in(self, text: str) -> set[int]:
        """The gold boundaries of every word of a text, as offsets into it."""
        spans = word_spans(text)
        found = self.look_up({text[start:end] for start, end in spans})
        offsets, settled = set[int](), 0
        for start, end in spans:
            word = text[start:end]
            if start >= settled and found[word]:
                offsets.update(start + at for at in cuts_of(word, found[word]) or ())
                settled = end
        return offsets

    def correct(self, morphemes: Sequence[str], name: str | None = None) -> GoldSet:
        """Record the user's own cut of a word, in place of any earlier one.

        It goes among the corrections, or into the named gold set, which is made if need be.
        """
        word = "".join(morphemes)
        if not word or not all(morphemes):
            raise WorkbenchError("Every morpheme needs at least one character.")
        if UNWRITABLE.search(word) or word != printable(word).strip():
            raise WorkbenchError(
                "A word cannot begin or end with a space, or hold a tab, a line end, “ @@” or a "
                "stray byte. Give just its morphemes."
            )
        with self._file.write() as db:
            sets = gold.list_gold(db)
            usual = free_name(CORRECTIONS, {each.name for each in sets})
            own = _own(sets, name) or gold.create_gold(
                db, usual if name is None else name, "", corrections=name is None
            )
            gold.remove_word(db, own, word)
            gold.append_analyses(db, own, [Analysis(word, tuple(morphemes))], Progress())
            return find_named("gold set", own.name, self.listed(db))

    def take_back(self, word: str, name: str | None = None) -> None:
        """Forget the correction of a word. The last one takes its gold set with it."""
        word = printable(word)
        with self._file.write() as db:
            own = _own(gold.list_gold(db), name)
            if own is None or not gold.remove_word(db, own, word):
                raise WorkbenchError(f"“{word}” has not been corrected, so nothing was taken back.")
            if own.rows == 1:
                remove_row(db, self.table, own.id)


def _own(sets: Sequence[GoldSet], name: str | None) -> GoldSet | None:
    """The one of that name, or without a name the corrections."""
    if name is None:
        return next((each for each in sets if each.corrections), None)
    name = as_stored(name, [each.name for each in sets])
    return next((each for each in sets if each.name == name), None)


def _spellings(word: str) -> list[str]:
    composed = (unicodedata.normalize(form, word) for form in ("NFC", "NFD"))
    return [printable(form) for form in (word, *composed, word.lower(), caseless(word))]


def cuts_of(word: str, found: GoldAnalyses) -> list[int] | None:
    """The boundaries of the first analysis that spells the word. The user's own comes first."""
    ranked = sorted(found, key=lambda pair: not pair[0].corrections)
    rows = (each for _, row in ranked for each in row.readings)
    fitting = (boundaries_as_spelled(row, word) for row in rows)
    return next((cuts for cuts in fitting if cuts is not None), None)


def gold_from(
    source: str, sets: GoldSets | None, separator: str | None = None, encoding: str | None = None
) -> tuple[Guide, tuple[str, ...]]:
    """The rows of a file, or failing that of a gold set, with notes on how they were read."""
    if sets is None or os.path.isfile(source):  # noqa: PTH113 (it takes any name)
        read = read_gold(Path(source), current_progress(), separator, encoding)
        return Guide(
            default_name([Path(source)]), read.analyses, sources=(printable(source),)
        ), read.notes
    names = [each.name for each in sets]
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
    return sets.load(source), ()
