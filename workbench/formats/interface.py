"""What every format offers, and what goes in and out of it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, cancellable
from workbench.tokenizer.tokenizer import Tokenizer

Json = dict[str, Any]


@dataclass(frozen=True)
class Choices:
    """The settings that some formats leave open. None leaves one to the files."""

    split: str | None = None
    lowercase: bool | None = None
    specials: tuple[str, ...] | None = None  # each as TOKEN or TOKEN=ID


@dataclass(frozen=True)
class ReadRequest:
    path: Path
    choices: Choices = field(default_factory=Choices)
    progress: Progress = field(default_factory=Progress)
    # The characters of the user's text, for a format that has no alphabet of its own.
    characters: Callable[[], Iterable[str]] = tuple


@dataclass(frozen=True)
class ReadTokenizer:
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


class Unsupported(Exception):
    """A format cannot hold a tokenizer. The message says why."""


def json_bytes(document: Any, ascii_only: bool = False) -> bytes:
    parts = json.JSONEncoder(ensure_ascii=ascii_only, indent=1).iterencode(document)
    return ("".join(cancellable(parts)) + "\n").encode()


SETTINGS_SUFFIX = ".settings.json"  # of a file beside one that cannot hold everything


def settings_path(path: Path) -> Path:
    return Path(f"{path}{SETTINGS_SUFFIX}")


class Head(NamedTuple):
    """The beginning of a file."""

    path: Path
    data: bytes
    text: str
    lines: list[str]  # the whole ones that are not blank


@dataclass(frozen=True)
class Consumer:
    """The library that an export is checked in."""

    library: str
    loading: str  # Python that defines `tokenizer`, with `{path}` and `{settings}` to fill in
    encode: Callable[[Any, str], Any]  # from that object and a line
    template: bool = False  # it adds the start and end tokens
    specials: bool = True  # it recognises the text of a special token
    pieces: bool = False  # it gives pieces with joiners, not ids

    def snippet(self, path: Path) -> str:
        return self.loading.format(path=repr(str(path)), settings=repr(str(settings_path(path))))


AUTO_TOKENIZER = Consumer(
    "transformers",
    "from transformers import AutoTokenizer\ntokenizer = AutoTokenizer.from_pretrained({path})",
    lambda tokenizer, line: tokenizer(line)["input_ids"],
    template=True,
)


@dataclass(frozen=True)
class FileFormat:
    name: str  # as in `FORMATS`
    label: str
    readers: str  # who reads it, for a sentence
    read: Callable[[ReadRequest], ReadTokenizer]
    write: Callable[[Tokenizer, Progress], Written] | None = None  # raises `Unsupported`
    suffix: str = ""  # of the file that it writes; none for a folder
    endings: tuple[str, ...] = ()  # of names that stand for it, whatever the content
    sniff: Callable[[Head], bool] = lambda _: False  # never true of what could be a corpus
    consumer: Consumer | None = None  # without one, an export is checked by reading it back

    @property
    def is_folder(self) -> bool:
        return not self.suffix

    def written(self, tokenizer: Tokenizer, progress: Progress) -> Written:
        if self.write is None:
            raise Unsupported("The workbench only reads this format.")
        return self.write(tokenizer, progress)

    def snippet(self, path: Path) -> str:
        return self.consumer.snippet(path) if self.consumer else ""
