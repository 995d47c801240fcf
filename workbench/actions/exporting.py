"""Writing a tokenizer to files that another library loads, and checking them there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.actions import own_files
from workbench.actions.overwriting import guard_project
from workbench.actions.tables import write_table
from workbench.base.errors import WorkbenchError
from workbench.base.paths import staging
from workbench.base.progress import Progress
from workbench.base.scratch import scratch_folder
from workbench.formats import configuration
from workbench.formats.configuration import PLAIN_LISTS, VOCABULARIES
from workbench.formats.interface import Unfit
from workbench.formats.kinds import KINDS, Kind, settings_path
from workbench.project.corpora import list_corpora, read_lines
from workbench.project.file import Project
from workbench.studies.export_check import Check, check_export
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import Run

_CHECKED_LINES = 2000
_CHECKED_BYTES = 300_000
_CHECKED_CHARACTERS = 1000  # of a line; Hugging Face's WordPiece is very slow on long words
_NO_FORMAT = "No format can hold it, but it can write a corpus as segmented text."
# All that an export to a folder can write.
_EXPORTED = (configuration.NAME, configuration.TOKENIZER, *configuration.KEPT_FILES, *PLAIN_LISTS)


class Mismatch(WorkbenchError):
    """The export would not load as the tokenizer that it was made from."""

    def __init__(self, check: Check, out: Path) -> None:
        text = f"Nothing was written, as the export differs from the tokenizer. {check}"
        if check.differences and (out / configuration.MODEL).is_file():
            text += f" The folder's {configuration.MODEL} may be the cause, so try an empty folder."
        super().__init__(text)
        self.check = check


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
    project: Project,
    tokenizer: Tokenizer,
    kind: Kind,
    out: Path,
    progress: Progress,
    force: bool = False,
) -> Export:
    """With `force`, it is written although the check finds differences."""
    guard_project(project, out)
    progress.update("Exporting")
    try:
        written = kind.format.write(tokenizer, progress)
    except Unfit as unfit:
        advice = _nearest(tokenizer, progress)
        raise WorkbenchError(f"{kind.label} cannot hold this tokenizer. {unfit} {advice}") from None
    paths = [_path_of(kind, out, name) for name in written.files]
    companions = [out / name for name in _EXPORTED] if kind.is_folder else [settings_path(out)]
    stale = [path for path in companions if path not in paths and own_files.is_ours(path, out)]
    with staging(out, kind.is_folder) as staged:
        for name, content in written.files.items():
            _path_of(kind, staged, name).write_bytes(content)
        new = {
            path: _path_of(kind, staged, n) for path, n in zip(paths, written.files, strict=True)
        }
        own_files.guard(new)
        with _as_loaded(kind, staged, out, stale) as (loaded, leftovers):
            check = check_export(kind, loaded, tokenizer, _sample_lines(project), progress)
        check = replace(check, others=(*check.others, *leftovers))
        if check.mismatches and not force:
            raise Mismatch(check, out)
        own_files.claim(new, out)
    for path in stale:
        path.unlink(missing_ok=True)
    return Export(paths, check, written.notes)


def export_table(project: Project, run: Run, merges: bool, out: Path, progress: Progress) -> int:
    """Returns the number of rows."""
    guard_project(project, out)
    with staging(out, folder=False) as staged:
        rows = write_table(project, run, merges, staged, progress)
        own_files.claim({out: staged}, out)
    return rows


def _path_of(kind: Kind, out: Path, name: str) -> Path:
    return out / name if kind.is_folder else Path(f"{out}{name}")


@contextmanager
def _as_loaded(
    kind: Kind, staged: Path, out: Path, stale: list[Path]
) -> Iterator[tuple[Path, list[str]]]:
    """The export among the files that will be loaded with it, and a sentence for each stray one."""
    names = (*_EXPORTED, *VOCABULARIES, configuration.MODEL, configuration.MORE_CHATS)
    there = {out / name for name in names if (out / name).exists() and not (staged / name).exists()}
    staying = sorted(there - set(stale)) if kind.is_folder else []
    if not staying:
        yield staged, []
        return
    if out / configuration.TOKENIZER in staying:
        raise WorkbenchError(
            f"{out} holds a {configuration.TOKENIZER}, which would be loaded instead. Use another "
            "folder."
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
