"""Writing a tokenizer to files that another library loads, and checking them there."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.paths import staging
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.scratch import scratch_folder
from workbench.core.table import Table, name_column
from workbench.corpus.corpus import Corpus
from workbench.formats import own_files
from workbench.formats.interface import FileFormat, Unsupported, Written, settings_path
from workbench.formats.model_folder import writer
from workbench.formats.model_folder.writer import PLAIN_LISTS, VOCABULARIES
from workbench.formats.registry import FORMATS, WRITTEN
from workbench.formats.verification import ExportCheck, check_export
from workbench.tokenizer.tokenizer import Tokenizer

_CHECKED_LINES = 2000
_CHECKED_BYTES = 300_000
_CHECKED_CHARACTERS = 1000  # of a line; Hugging Face's WordPiece is very slow on long words
_NO_FORMAT = "No format can hold it, but it can write a corpus as segmented text."
NEW_IDS, CARD, SECOND_CARD = "new_ids.json", "README.md", "tokenizer_card.md"
# All that an export to a folder can write.
_EXPORTED = (writer.NAME, writer.TOKENIZER, *writer.KEPT_FILES, *PLAIN_LISTS)
_DESCRIBING = (NEW_IDS, CARD, SECOND_CARD)


class Mismatch(WorkbenchError):
    """The export would not load as the tokenizer that it was made from."""

    def __init__(self, check: ExportCheck, out: Path) -> None:
        text = f"Nothing was written, as the export differs from the tokenizer. {check}"
        if check.differences and (out / writer.MODEL).is_file():
            text += f" The folder's {writer.MODEL} may be the cause, so try an empty folder."
        super().__init__(text)
        self.check = check


@dataclass(frozen=True)
class Export(Result):
    kind: FileFormat
    out: Path
    files: list[Path]
    check: ExportCheck
    notes: tuple[str, ...]

    def sentences(self) -> list[str]:
        return [
            f"Wrote {', '.join(map(str, self.files))}. {self.check}",
            self.kind.snippet(self.out),
        ]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return self.check.to_json() | {
            "files": list(map(str, self.files)),
            "format": self.kind.name,
            "snippet": self.kind.snippet(self.out),
            "notes": self.notes,
        }


@dataclass(frozen=True)
class Offer:
    kind: FileFormat
    refusal: str = ""  # with the nearest format that can hold it
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # as in `Written`

    def paths(self, out: Path) -> list[Path]:
        return [_path_of(self.kind, out, name) for name in self.files]


@dataclass(frozen=True)
class Offers(Result):
    offers: list[Offer]

    def tables(self) -> list[Table]:
        offers = self.offers
        columns = [
            name_column("Format", [offer.kind.name for offer in offers]),
            name_column("Fits", ["no" if offer.refusal else "yes" for offer in offers]),
            name_column("About", [o.refusal or f"Read by {o.kind.readers}" for o in offers]),
        ]
        return [Table(len(offers), columns)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            {"format": o.kind.name, "fits": not o.refusal, "reason": o.refusal, "notes": o.notes}
            for o in self.offers
        ]


def offers(tokenizer: Tokenizer, progress: Progress) -> Iterator[Offer]:
    nearest = ""
    for kind in (FORMATS[name] for name in WRITTEN):
        try:
            written = kind.written(tokenizer, progress)
            yield Offer(kind, "", written.notes, tuple(written.files))
        except Unsupported as unsupported:
            nearest = nearest or _nearest(tokenizer, progress)
            yield Offer(kind, f"{unsupported} {nearest}")


def _nearest(tokenizer: Tokenizer, progress: Progress) -> str:
    for kind in (FORMATS[name] for name in WRITTEN):
        try:
            kind.written(tokenizer, progress)
        except Unsupported:
            continue
        return f"The nearest format that can hold it is {kind.label} (--format {kind.name})."
    return _NO_FORMAT


def written_as(kind: FileFormat, tokenizer: Tokenizer, progress: Progress) -> Written:
    try:
        return kind.written(tokenizer, progress)
    except Unsupported as unsupported:
        advice = _nearest(tokenizer, progress)
        raise WorkbenchError(
            f"{kind.label} cannot hold this tokenizer. {unsupported} {advice}"
        ) from None


def export_tokenizer(
    tokenizer: Tokenizer,
    kind: FileFormat,
    out: Path,
    corpora: Sequence[Corpus],
    progress: Progress,
    force: bool = False,
    beside: Mapping[str, bytes] | None = None,
) -> Export:
    """It is checked on the corpora. With `force`, it is written although it then differs.

    `beside` holds further files for a folder.
    """
    progress.update("Exporting")
    written = written_as(kind, tokenizer, progress)
    written = replace(written, files=written.files | dict(beside or {}))
    paths = [_path_of(kind, out, name) for name in written.files]
    in_folder = (*_EXPORTED, *_DESCRIBING)
    companions = [out / name for name in in_folder] if kind.is_folder else [settings_path(out)]
    stale = [path for path in companions if path not in paths and own_files.is_ours(path, out)]
    with staging(out, kind.is_folder) as staged:
        for name, content in written.files.items():
            _path_of(kind, staged, name).write_bytes(content)
        new = {
            path: _path_of(kind, staged, n) for path, n in zip(paths, written.files, strict=True)
        }
        own_files.guard(new)
        with _as_loaded(kind, staged, out, stale) as (loaded, leftovers):
            check = check_export(kind, loaded, tokenizer, sample_lines(corpora), progress)
        check = replace(check, others=(*check.others, *leftovers))
        if check.mismatches and not force:
            raise Mismatch(check, out)
        own_files.claim(new, out)
    for path in stale:
        path.unlink(missing_ok=True)
    return Export(kind, out, paths, check, written.notes)


def _path_of(kind: FileFormat, out: Path, name: str) -> Path:
    return out / name if kind.is_folder else Path(f"{out}{name}")


@contextmanager
def _as_loaded(
    kind: FileFormat, staged: Path, out: Path, stale: list[Path]
) -> Iterator[tuple[Path, list[str]]]:
    """The export among the files that will be loaded with it, and a sentence for each stray one."""
    names = (*_EXPORTED, *VOCABULARIES, writer.MODEL, writer.MORE_CHATS)
    there = {out / name for name in names if (out / name).exists() and not (staged / name).exists()}
    staying = sorted(there - set(stale)) if kind.is_folder else []
    if not staying:
        yield staged, []
        return
    if out / writer.TOKENIZER in staying:
        raise WorkbenchError(
            f"{out} holds a {writer.TOKENIZER}, which would be loaded instead. Use another folder."
        )
    leftovers = [
        f"The folder's {path.name} is not part of this export, and other programs may load it "
        "instead. Move it away, or use another folder."
        for path in staying
        if path.name in VOCABULARIES and not own_files.is_ours(path, path)
    ]
    with scratch_folder() as scratch:
        loaded = shutil.copytree(staged, scratch / "model")
        for path in staying:
            if path.is_dir():
                shutil.copytree(path, loaded / path.name)
            else:
                shutil.copyfile(path, loaded / path.name)
        yield loaded, leftovers


def sample_lines(corpora: Sequence[Corpus]) -> list[str]:
    """The first lines of every corpus, in equal shares."""
    sample, with_lines = [], [corpus for corpus in corpora if not corpus.counts_table]
    for corpus in with_lines:
        for lines in islice(corpus.lines(), 1):
            share = next(lines.batches(_CHECKED_BYTES // len(with_lines)))
            first = lines.take(share).take(slice(_CHECKED_LINES // len(with_lines) + 1))
            sample += [line[:_CHECKED_CHARACTERS] for line in first]
    return sample
