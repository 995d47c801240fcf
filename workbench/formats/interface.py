"""What every format's module offers, and what goes in and out of it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, cancellable
from workbench.tokenizer.tokenizer import Tokenizer

Json = dict[str, Any]


@dataclass(frozen=True)
class Choices:
    """The settings that some formats leave open. None leaves one to the files."""

    split: str | None = None
    lowercase: bool | None = None
    specials: tuple[str, ...] | None = None  # each as TOKEN or TOKEN=ID


@dataclass(frozen=True)
class Request:
    path: Path
    choices: Choices = field(default_factory=Choices)
    progress: Progress = field(default_factory=Progress)
    # The characters of the user's text, for a format that has no alphabet of its own.
    characters: Callable[[], Iterable[str]] = tuple


@dataclass(frozen=True)
class Imported:
    tokenizer: Tokenizer
    chosen: Choices = field(default_factory=Choices)  # a value for each setting left open
    notes: tuple[str, ...] = ()
    maker: str = ""  # of a published file that was recognised; a user's special tokens add to its


class Unsettled(WorkbenchError):
    """Nothing shows a setting that decides the ids, so the user is asked."""

    def __init__(self, question: str, setting: str, flags: str) -> None:
        super().__init__(f"{question} Give {flags}.")
        self.question, self.setting = question, setting


@dataclass(frozen=True)
class Written:
    files: dict[str, bytes]  # in a folder by name; otherwise by what follows the file's name
    notes: tuple[str, ...] = ()  # where its reader will not do quite what the workbench does


class Unfit(Exception):
    """A format cannot hold a tokenizer. The message says why."""


class Format(Protocol):
    def read(self, request: Request) -> Imported: ...

    def write(self, tokenizer: Tokenizer, progress: Progress) -> Written:
        """Raises `Unfit`."""


def json_bytes(document: Any, ascii_only: bool = False) -> bytes:
    parts = json.JSONEncoder(ensure_ascii=ascii_only, indent=1).iterencode(document)
    return ("".join(cancellable(parts)) + "\n").encode()
