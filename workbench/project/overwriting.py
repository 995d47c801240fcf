"""What a file that the workbench writes must never replace: a project, or one of its sources."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from workbench.core import paths
from workbench.core.errors import WorkbenchError
from workbench.core.wording import printable
from workbench.formats.registry import FORMATS
from workbench.project.contents import Contents
from workbench.project.storage.connection import Unusable
from workbench.project.storage.file import SUFFIX, ProjectFile, is_project
from workbench.project.storage.logs import ENDINGS
from workbench.training.origin import Imported
from workbench.training.saved import TokenizerSummary

_CONFIGURATION = (
    r"(tokenizer_)?config\.json|special_tokens_map\.json|added_tokens\.json|chat_templ.*"
)
_VOCABULARY = r".*(vocab\.(json|txt|bpe)|merges\.txt|encoder\.json|tokenizer\.json|\.model)"


def protect(project: ProjectFile | None) -> None:
    """From now on, every file that this program writes is checked against this project."""
    paths.set_guard(partial(_guard, project))


@contextmanager
def sparing(project: ProjectFile, out: Path) -> Iterator[None]:
    """The same for one export, which is checked before any work is spent on it."""
    if out.suffix.lower() == SUFFIX:
        raise WorkbenchError(f"{out} names a project. Export to another file.")
    _spare_projects(out)
    _spare_sources(Contents.of(project), out)  # which also notices if the project was replaced
    with paths.guarded_by(partial(_guard, project)):
        yield


def _guard(project: ProjectFile | None, out: Path) -> None:
    _spare_projects(out)
    if project and os.path.lexists(out):
        with suppress(Unusable):  # what is on the screen can still be saved
            _spare_sources(Contents.of(project), out)


def _spare_projects(out: Path) -> None:
    for name in {str(out), os.path.realpath(out)}:
        if is_project(Path(name)):
            raise WorkbenchError(f"{out} is a project, and is never replaced. Name another file.")
        for ending in ENDINGS:
            if name.endswith(ending) and is_project(Path(name.removesuffix(ending))):
                raise WorkbenchError(f"{out} is the name of a project's log. Name another file.")


def _spare_sources(contents: Contents, out: Path) -> None:
    if not out.is_file():
        return
    # A name in an old encoding is recorded with question marks.
    spellings = {printable(str(out.absolute())), printable(os.path.realpath(out))}
    for source, owner in _sources(contents):
        with suppress(OSError, ValueError):
            if str(source) in spellings or out.samefile(_outermost(source)):
                raise WorkbenchError(
                    f"{out} is a source of {owner}, and is never replaced. Name another file."
                )


def _outermost(source: Path) -> Path:
    """The archive, for a member of one."""
    return next(filter(Path.is_file, (source, *source.parents)), source)


def _sources(contents: Contents) -> Iterator[tuple[Path, str]]:
    places = [
        *((f.path, f"the corpus “{c.name}”") for c in contents.corpora for f in c.files),
        *((gold.source, f"the gold set “{gold.name}”") for gold in contents.gold_sets),
        *((p, f"the tokenizer “{r.name}”") for r in contents.tokenizers for p in _files_of(r)),
    ]
    return ((Path(place), owner) for place, owner in places if Path(place).is_absolute())


def _files_of(run: TokenizerSummary) -> Iterator[str]:
    """The file or folder that was named, and what an import reads with it."""
    origin, source = run.origin, Path(run.origin.source)
    yield origin.source
    if not (isinstance(origin, Imported) and origin.format in FORMATS and source.is_absolute()):
        return
    with suppress(OSError, ValueError):
        several = source.is_dir() or FORMATS[origin.format].is_folder
        wanted = f"{_CONFIGURATION}|{_VOCABULARY}" if several else _CONFIGURATION
        imported = datetime.fromisoformat(run.created).timestamp() + 1  # it is cut to the second
        for file in (source if source.is_dir() else source.parent).iterdir():
            if re.fullmatch(wanted, file.name) and file.lstat().st_mtime <= imported:
                yield str(file)
