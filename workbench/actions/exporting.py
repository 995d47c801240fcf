"""Writing a tokenizer to files that another library loads, and checking them there."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.actions.overwriting import guard_project
from workbench.base.errors import WorkbenchError
from workbench.base.paths import staging
from workbench.base.progress import Progress
from workbench.formats import transformers_folder
from workbench.formats.interface import Unfit, Written
from workbench.formats.kinds import KINDS, Kind
from workbench.project.corpora import list_corpora, read_lines
from workbench.project.file import Project
from workbench.studies.export_check import Check, check_export
from workbench.tokenizer.tokenizer import Tokenizer

_CHECKED_LINES = 2000
_CHECKED_BYTES = 300_000
_CHECKED_CHARACTERS = 1000  # of a line; Hugging Face's WordPiece is very slow on long words
_NO_FORMAT = "No format can hold it, but it can write a corpus as segmented text."


@dataclass(frozen=True)
class Export:
    files: list[Path]
    check: Check
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Offer:
    kind: Kind
    refusal: str = ""  # with the nearest format that can hold it
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # as in `Written`

    def paths(self, out: Path) -> list[Path]:
        return [_path_of(self.kind, out, name) for name in self.files]


def offers(tokenizer: Tokenizer, progress: Progress) -> Iterator[Offer]:
    nearest = ""
    for kind in KINDS.values():
        try:
            written = kind.format.write(tokenizer, progress)
            yield Offer(kind, "", written.notes, tuple(written.files))
        except Unfit as unfit:
            nearest = nearest or _nearest(tokenizer, progress)
            yield Offer(kind, f"{unfit} {nearest}")


def _nearest(tokenizer: Tokenizer, progress: Progress) -> str:
    for kind in KINDS.values():
        try:
            kind.format.write(tokenizer, progress)
        except Unfit:
            continue
        return f"The nearest format that can hold it is {kind.label} (--format {kind.name})."
    return _NO_FORMAT


def export(
    project: Project, tokenizer: Tokenizer, kind: Kind, out: Path, progress: Progress
) -> Export:
    guard_project(project, out)
    progress.update("Exporting")
    try:
        written = kind.format.write(tokenizer, progress)
    except Unfit as unfit:
        advice = _nearest(tokenizer, progress)
        raise WorkbenchError(f"{kind.label} cannot hold this tokenizer. {unfit} {advice}") from None
    _check_not_shadowed(kind, out, written)
    with staging(out, kind.is_folder) as staged:
        for name, content in written.files.items():
            _path_of(kind, staged, name).write_bytes(content)
        check = check_export(kind, staged, tokenizer, _sample_lines(project), progress)
    return Export([_path_of(kind, out, name) for name in written.files], check, written.notes)


def _path_of(kind: Kind, out: Path, name: str) -> Path:
    return out / name if kind.is_folder else Path(f"{out}{name}")


def _check_not_shadowed(kind: Kind, out: Path, written: Written) -> None:
    name = transformers_folder.NAME
    if kind.is_folder and name not in written.files and (out / name).exists():
        raise WorkbenchError(
            f"{out} holds a {name}, which would be loaded instead. Use another folder."
        )


def _sample_lines(project: Project) -> list[str]:
    """The first lines of every corpus, in equal shares."""
    sample = []
    with project.read() as db:
        corpora = [corpus for corpus in list_corpora(db) if not corpus.counts_table]
        for corpus in corpora:
            lines = next(read_lines(db, corpus))
            share = next(lines.batches(_CHECKED_BYTES // len(corpora)))
            first = lines.take(share).take(slice(_CHECKED_LINES // len(corpora) + 1))
            sample += [line[:_CHECKED_CHARACTERS] for line in first]
    return sample
