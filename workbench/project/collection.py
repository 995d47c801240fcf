"""What the corpora, tokenizers and gold sets of a project have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import ClassVar, Generic, Protocol, TypeVar

from sqlite_utils import Database

from workbench.core.names import find_named
from workbench.core.scratch import scratch_folder
from workbench.project.storage import removed
from workbench.project.storage.connection import interruptible
from workbench.project.storage.file import (
    NOUNS,
    ProjectFile,
    check_name,
    name_of,
    remove_row,
    rename_row,
)


class Item(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Item)


@dataclass(frozen=True)
class Undoable:
    said: str  # what was done, as a sentence
    reverse: Callable[[], "Undoable"]
    discard: Callable[[], object] = lambda: None  # when it will never be reversed


class NamedItems(ABC, Generic[T]):
    """Always as the file now stands. Iterate over it, or look an item up by its name."""

    table: ClassVar[str]

    def __init__(self, file: ProjectFile) -> None:
        self._file, self._noun = file, NOUNS[self.table]

    @abstractmethod
    def listed(self, db: Database) -> list[T]: ...

    def __iter__(self) -> Iterator[T]:
        with self._file.read() as db:
            return iter(self.listed(db))

    def __getitem__(self, name: str) -> T:
        return find_named(self._noun, name, self)

    def check_name(self, name: str) -> None:
        """Refuse a name for a new one, before any work is spent on it."""
        with self._file.read() as db:
            check_name(db, self.table, name)

    def rename(self, row_id: int, new_name: str) -> Undoable:
        with self._file.write() as db:
            name = name_of(db, self.table, row_id)
            rename_row(db, self.table, name, new_name)
        said = f"Renamed the {self._noun} “{name}” to “{new_name}”."
        return Undoable(said, lambda: self.rename(row_id, name))

    def remove(self, row_id: int) -> None:
        """For good. Tokenizers that were made from it stay."""
        with self._file.write() as db, interruptible(db):
            remove_row(db, self.table, row_id)
        self._file.give_back_space()

    def remove_for_now(self, row_id: int) -> Undoable:
        """It leaves the project at once. Its rows wait in a temporary file."""
        with ExitStack() as stack:
            kept = stack.enter_context(scratch_folder()) / "removed"
            with self._file.write() as db, interruptible(db):
                name = name_of(db, self.table, row_id)
                removed.keep(db, self.table, row_id, kept)
                remove_row(db, self.table, row_id)
            discard = stack.pop_all().close
        self._file.give_back_space()

        def restore() -> Undoable:
            with self._file.write() as db, interruptible(db):
                removed.restore(db, self.table, row_id, kept)
                said = f"The {self._noun} “{name_of(db, self.table, row_id)}” is back."
            discard()
            return Undoable(said, lambda: self.remove_for_now(row_id))

        return Undoable(f"Removed the {self._noun} “{name}”.", restore, discard)
