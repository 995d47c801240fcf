"""Comparing an export, as the library that reads it cuts text, with the tokenizer itself."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.base import children
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.formats.interface import Request
from workbench.formats.kinds import Kind
from workbench.formats.segmented import with_joiners
from workbench.tokenizer.tokenizer import Tokenizer

AWKWARD_LINES = (
    "  two  spaces, a\ttab and a no-break\u00a0space ",
    "de\u0301compose\u0301 \u1112\u1161\u11ab \u0627\u0653\u0628",
    "می\u200cخوانم क्\u200dष",
    "👩\u200d🔬 🦊 ሰላም ᏣᎳᎩ ▁ ## </w>",
)
OWN_READER = "the workbench's own reader"
Cut = list[int] | list[str]  # pieces, for the format that has no ids
_WITH_TEMPLATE = ("tokenizer-json", "transformers", "bert")
_WITHOUT_SPECIALS = ("sentencepiece", "subword-nmt")


@dataclass(frozen=True)
class Difference:
    line: str
    ours: Cut
    theirs: Cut


@dataclass(frozen=True)
class Check:
    library: str  # with its version
    lines: int
    differences: tuple[Difference, ...]
    missing: str = ""  # the library that would have been used, if it is not installed

    def __str__(self) -> str:
        agreed = f"{self.lines - len(self.differences):,} of {self.lines:,} lines"
        if self.missing:
            return (
                f"{self.missing} is not installed, so it was checked only in {OWN_READER}, which "
                f"agrees on {agreed}."
            )
        return f"{self.library} loads it and agrees on {agreed}."


def installed(library: str) -> str | None:
    """Its name and version."""
    try:
        return f"{library} {metadata.version(library)}"
    except metadata.PackageNotFoundError:
        return None


def check_export(
    kind: Kind, path: Path, tokenizer: Tokenizer, corpus_lines: Sequence[str], progress: Progress
) -> Check:
    lines, library = [*AWKWARD_LINES, *corpus_lines], installed(kind.library)
    if library is None:
        reread = kind.format.read(Request(path, progress=progress)).tokenizer
        ours, theirs = (_cuts(kind, each, lines, progress) for each in (tokenizer, reread))
    else:
        with _consumer(kind, path, lines) as (child, answer):
            ours = _cuts(kind, tokenizer, lines, progress)
            while child.poll() is None:
                progress.update(f"Checking in {library}")
                time.sleep(0.02)
            told = json.loads(answer.read_bytes()) if not child.returncode else {}
        if "cuts" not in told:
            cause = told.get("error", f"it ended with status {child.returncode}")
            raise WorkbenchError(f"Nothing was written, as {library} cannot use it: {cause}")
        theirs = told["cuts"]
    compared = zip(lines, ours, theirs, strict=True)
    differences = tuple(Difference(*both) for both in compared if both[1] != both[2])
    return Check(library or OWN_READER, len(lines), differences, "" if library else kind.library)


def _cuts(kind: Kind, tokenizer: Tokenizer, lines: list[str], progress: Progress) -> list[Cut]:
    template, specials = kind.name in _WITH_TEMPLATE, kind.name not in _WITHOUT_SPECIALS
    cuts: list[Cut] = []
    for number, line in enumerate(lines):
        if not number % 50:
            progress.update("Checking the export", number / len(lines))
        if kind.name == "subword-nmt":
            marked = with_joiners(line, tokenizer.place(line, specials=False))
            cuts.append([piece for piece in marked.split(" ") if piece])
        else:
            cuts.append(tokenizer.encode(line, template=template, specials=specials).ids)
    return cuts


@contextmanager
def _consumer(
    kind: Kind, path: Path, lines: list[str]
) -> Iterator[tuple["subprocess.Popen[bytes]", Path]]:
    with TemporaryDirectory() as folder:
        asked, answer = Path(folder, "lines.json"), Path(folder, "answer.json")
        asked.write_text(json.dumps(lines), "ascii")
        arguments = (kind.name, path.absolute(), asked, answer)
        child = children.start(children.CONSUMERS, *arguments, quiet=True)
        try:
            yield child, answer
        finally:
            child.kill()
            child.wait()
