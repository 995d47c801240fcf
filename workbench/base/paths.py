"""Where the product's own files are, and how it writes the user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
    if path.is_dir():
        raise WorkbenchError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        scratch.unlink(missing_ok=True)
