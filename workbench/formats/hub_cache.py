"""The tokenizers that Hugging Face's libraries have already put on this computer."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.formats.detection import surely

_PREFIX = "models--"


@dataclass(frozen=True)
class Cached:
    name: str
    format: str
    path: Path


def hub_folder() -> Path:
    given = os.environ.get
    home = given("HF_HOME") or Path(given("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    folder = given("HF_HUB_CACHE") or given("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
    return Path(folder).expanduser()


def list_cached() -> list[Cached]:
    listed = []
    for model in sorted(hub_folder().glob(f"{_PREFIX}*"), key=lambda path: path.name.lower()):
        if found := next(filter(None, map(surely, _snapshots(model))), None):
            listed.append(Cached(model.name.removeprefix(_PREFIX).replace("--", "/"), *found))
    return listed


def _snapshots(model: Path) -> list[Path]:
    """That of the main branch first, then the newest."""
    main = ""
    with suppress(OSError, ValueError):
        main = (model / "refs" / "main").read_text("ascii").strip()
    snapshots = filter(Path.is_dir, model.glob("snapshots/*"))
    return sorted(snapshots, key=lambda path: (path.name != main, -path.stat().st_mtime))


def snapshot_folder(repository: str, revision: str) -> Path:
    return hub_folder() / f"{_PREFIX}{repository.replace('/', '--')}" / "snapshots" / revision


def published_as(path: Path) -> tuple[str, str]:
    """The repository and the revision of a place in any such cache; else two empty strings."""
    for folder in (path, path.parent):
        model = folder.parent.parent.name
        if folder.parent.name == "snapshots" and model.startswith(_PREFIX):
            return model.removeprefix(_PREFIX).replace("--", "/"), folder.name
    return "", ""
