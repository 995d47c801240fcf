"""A project's tokenizers. A finished one is saved so that no trouble with the file can lose it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from os.path import lexists
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from platformdirs import user_data_path
from sqlite_utils import Database

from workbench.core.errors import WorkbenchError
from workbench.core.names import find_named, free_name
from workbench.core.paths import APPLICATION_ID
from workbench.core.progress import Progress, current_progress
from workbench.core.result import Result
from workbench.project.collection import NamedItems
from workbench.project.corpora import Corpora
from workbench.project.storage.connection import Unusable
from workbench.project.storage.file import SUFFIX, ProjectFile, names_in
from workbench.project.storage.tokenizers import list_tokenizers, read_tokenizer, save_tokenizer
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import SavedTokenizer, TokenizerSummary


@dataclass(frozen=True, eq=False)
class Kept(Result):
    """A tokenizer that has just been saved."""

    summary: TokenizerSummary
    run: SavedTokenizer
    facts: Mapping[str, Any] = field(default_factory=dict)  # about its making, for the JSON

    @property
    def tokenizer(self) -> Tokenizer:
        return self.run.tokenizer

    def sentences(self) -> list[str]:
        return [f"Saved “{self.summary.name}”: {self.run.size:,} entries."]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return self.summary.to_json() | dict(self.facts)


class Tokenizers(NamedItems[TokenizerSummary]):
    table = "runs"

    def listed(self, db: Database) -> list[TokenizerSummary]:
        return list_tokenizers(db)

    def load(self, name: str) -> SavedTokenizer:
        with self._file.read() as db:
            return read_tokenizer(db, find_named("tokenizer", name, self.listed(db)))

    def keep(self, name: str, run: SavedTokenizer, parent: TokenizerSummary | None = None) -> Kept:
        """If it has to be kept under another name or in another file, the error says where."""
        try:
            summary = _save(self._file, name, run, parent)
        except Unusable as error:
            current_progress().resume()  # so that the message is shown even for dropped work
            raise WorkbenchError(f"{error} {_rescue(self._file, name, run)}") from error
        if summary.name != name:
            current_progress().resume()
            raise WorkbenchError(
                f"The name “{name}” is not free, so the tokenizer was saved as “{summary.name}”."
            )
        return Kept(summary, run)

    def keep_child(self, name: str, run: SavedTokenizer, parent: TokenizerSummary) -> Kept:
        """One that was made from another, with the uses of its entries counted anew if need be."""
        progress = current_progress()
        with suppress(Unusable):  # then it is kept elsewhere, without counts
            run = run.with_counts(list(Corpora(self._file)), progress)
        progress.update("Saving")
        return self.keep(name, run, parent)


def _save(
    file: ProjectFile, name: str, run: SavedTokenizer, parent: TokenizerSummary | None
) -> TokenizerSummary:
    with file.write() as db:
        there = parent is not None and parent.id in {each.id for each in list_tokenizers(db)}
        free = free_name(name, names_in(db, "runs"))
        return save_tokenizer(db, free, run, parent.id if parent and there else None)


def _rescue(project: ProjectFile, name: str, run: SavedTokenizer) -> str:
    beside, stem = project.shown.parent, project.shown.stem[:50]
    for folder in (beside, user_data_path(APPLICATION_ID), Path(gettempdir())):
        with suppress(WorkbenchError, OSError), Progress().running():
            if folder != beside:
                folder.mkdir(parents=True, exist_ok=True)
            names = (f"{stem}.rescued{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in count(1))
            path = next(folder / each for each in names if not lexists(folder / each))
            with ProjectFile.building(path) as rescue:
                saved = _save(rescue, name, run, None)
            return f"The tokenizer “{saved.name}” was kept in a new project: {path}"
    return f"The tokenizer “{name}” could not be kept anywhere else either."
