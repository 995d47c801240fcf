"""Comparing an export, as the library that reads it cuts text, with the tokenizer itself."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any

from workbench.core import children
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import printable
from workbench.formats.common.joiners import with_joiners
from workbench.formats.common.reading import quoted
from workbench.formats.consumers import PAIR, PLAIN_SETTINGS
from workbench.formats.interface import FileFormat, ReadRequest
from workbench.formats.model_folder import writer
from workbench.formats.tokenizer_json.templates import pair_template
from workbench.tokenizer.tokenizer import Tokenizer

AWKWARD_LINES = (
    "  two  spaces, a\ttab and a no-break\u00a0space ",
    "de\u0301compose\u0301 \u1112\u1161\u11ab \u0627\u0653\u0628",
    "می\u200cخوانم क्\u200dष",
    "👩\u200d🔬 🦊 ሰላም ᏣᎳᎩ ▁ ## </w>",
)
OWN_READER = "the workbench's own reader"
Cut = list[int] | list[str]  # pieces, for the format that has no ids


@dataclass(frozen=True)
class Difference:
    line: str
    ours: Cut
    theirs: Cut


@dataclass(frozen=True)
class ExportCheck:
    library: str  # with its version
    lines: int
    differences: tuple[Difference, ...]
    missing: str = ""  # the library that would have been used, if it is not installed
    others: tuple[str, ...] = ()  # a sentence for each difference that is not in a line's ids

    @property
    def mismatches(self) -> int:
        return len(self.differences) + len(self.others)

    def to_json(self) -> dict[str, Any]:
        return {
            "checked_with": self.library,
            "checked_lines": self.lines,
            "mismatches": self.mismatches,
            "differences": list(map(asdict, self.differences)),
            "other_differences": self.others,
        }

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
    kind: FileFormat,
    path: Path,
    tokenizer: Tokenizer,
    corpus_lines: Sequence[str],
    progress: Progress,
    whole: bool = False,
) -> ExportCheck:
    """`whole` says that a config.json in the folder is the export's own."""
    lines, wanted = [*AWKWARD_LINES, *corpus_lines], kind.consumer.library if kind.consumer else ""
    library = installed(wanted) if wanted else None
    if library is None:
        reread = kind.read(ReadRequest(path, progress=progress)).tokenizer
        ours, theirs = (_cuts(kind, each, lines, progress) for each in (tokenizer, reread))
        found = _facts(kind, reread)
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
        theirs, found = told["cuts"], told["facts"]
    compared = zip(lines, ours, theirs, strict=True)
    differences = tuple(Difference(*both) for both in compared if both[1] != both[2])
    others = list(_differing(_facts(kind, tokenizer), found))
    if library is None and not whole and (path / writer.MODEL).is_file():
        others.append(
            f"The folder's {writer.MODEL} can make transformers cut text in another way, "
            "and only transformers can show whether it does."
        )
    missing = "" if library else wanted
    return ExportCheck(library or OWN_READER, len(lines), differences, missing, tuple(others))


def _facts(kind: FileFormat, tokenizer: Tokenizer) -> dict[str, Any]:
    """What the library should say of the export, by the names that `consumers` uses."""
    consumer = kind.consumer
    if not consumer or consumer.library not in ("tokenizers", "transformers"):
        return {}
    kept, ids = tokenizer.configuration, tokenizer.vocabulary.ids
    facts: dict[str, Any] = {f"id of {text}": ids[text] for text in tokenizer.added}
    if consumer.template:
        texts = {"$A": tokenizer.encode(PAIR[0]).ids, "$B": tokenizer.encode(PAIR[1]).ids}
        pair = [
            (token_id, type_id)
            for name, type_id in pair_template(tokenizer.pipeline)
            for token_id in (texts[name] if name in texts else [ids[name]])
        ]
        facts["ids of a pair"] = [token_id for token_id, _ in pair]
        facts["type ids of a pair"] = [type_id for _, type_id in pair]
    if consumer.library == "tokenizers":
        facts["padding id"] = ids[kept.padding["pad_token"]] if kept.padding else None
        facts["truncation length"] = kept.truncation.get("max_length")
        return facts
    facts["chat template"] = writer.chat_template(tokenizer)
    facts |= dict(kept.roles)
    if kept.settings and kind.name == "transformers":
        facts["special tokens"] = sorted(set(kept.tokens))
        facts["model_input_names"] = ["input_ids", "attention_mask"]
        facts["padding_side"] = str(kept.padding.get("direction", "right")).lower()
    return facts | {k: kept.settings[k] for k in PLAIN_SETTINGS if kept.settings.get(k) is not None}


def _differing(ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[str]:
    def shown(value: object) -> str:
        if isinstance(value, str):
            return quoted(value)
        return "none" if value is None else printable(shorten(str(value), 200))

    added = [name for name in theirs if name.startswith("id of ") and name not in ours]
    for name in (*ours, *added):
        if (here := ours.get(name)) != (there := theirs.get(name)):
            yield f"The {printable(name)}: {shown(here)} here, {shown(there)} there."


def _cuts(
    kind: FileFormat, tokenizer: Tokenizer, lines: list[str], progress: Progress
) -> list[Cut]:
    consumer = kind.consumer
    template, specials = (consumer.template, consumer.specials) if consumer else (False, True)
    cuts: list[Cut] = []
    for number, line in enumerate(lines):
        if not number % 50:
            progress.update("Checking the export", number / len(lines))
        if consumer and consumer.pieces:
            marked = with_joiners(line, tokenizer.place(line, specials=False))
            cuts.append([piece for piece in marked.split(" ") if piece])
        else:
            cuts.append(tokenizer.encode(line, template=template, specials=specials).ids)
    return cuts


@contextmanager
def _consumer(
    kind: FileFormat, path: Path, lines: list[str]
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
