"""Where the product's own files are, and how it writes the user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.base.errors import WorkbenchError

APPLICATION = "Subword Workbench"
APPLICATION_ID = "subword-workbench"
PACKAGE = Path(__file__).resolve().parent.parent


def resource(*parts: str) -> Path:
    """A file under `resources/`: inside the package when installed, beside it in a checkout."""
    installed = PACKAGE / "resources"
    return (installed if installed.is_dir() else PACKAGE.parent / "resources").joinpath(*parts)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once the block has written it without error."""
    _check_place(path, folder=False)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield scratch
        _put(scratch, path)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def staging(path: Path, folder: bool) -> Iterator[Path]:
    """Like `replacing`, for a folder of files, or for a file with others beside it.

    A new folder appears whole. In one that exists, each file is replaced and the others stay.
    """
    _check_place(path, folder)
    target = path.resolve() if folder else path.parent
    near = target if target.is_dir() else target.parent
    try:
        with TemporaryDirectory(".partial", ".", near) as scratch:
            staged = Path(scratch, "files")
            staged.mkdir()
            yield staged if folder else staged / path.name
            files = sorted(staged.iterdir(), key=lambda file: file.name == path.name)
            for file in files:
                if (target / file.name).is_dir():
                    raise WorkbenchError(f"Cannot write {target / file.name}: it is a folder.")
            for file in files:
                _put(file, target / file.name if near == target else file)
            if near != target:
                staged.rename(target)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror}.") from error


def _check_place(path: Path, folder: bool) -> None:
    if path.exists() and path.is_dir() != folder:
        found, wanted = ("file", "folder") if folder else ("folder", "file")
        raise WorkbenchError(f"{path} is a {found}. Name a {wanted} to write.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"Cannot write {path}: the folder {path.parent} does not exist.")


def _put(written: Path, path: Path) -> None:
    # Without the flush, a power cut could leave the new name on an empty file.
    with written.open("ab") as file:
        os.fsync(file.fileno())
    written.replace(path)
