"""The workbench's place in a Linux desktop: its menu entry, icon and file type, for one user."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from workbench.core.errors import WorkbenchError
from workbench.core.paths import APPLICATION_ID, FROZEN, PACKAGE, replacing, resource

HAS_MENU = sys.platform not in ("win32", "darwin")
_ENTRY = f"applications/{APPLICATION_ID}.desktop"
_METAINFO = "local.subword_workbench.workbench.metainfo.xml"
# For each folder, the program that tells the desktop of a change in it.
_INDEXERS = {"mime": "update-mime-database", "applications": "update-desktop-database"}
_INDEXING_SECONDS = 60


@dataclass(frozen=True)
class MenuChange:
    files: list[Path]
    notes: list[str]


def is_in_menu() -> bool:
    """Whether the menu starts this copy, rather than another or one that has been moved."""
    try:
        return (user_data_path() / _ENTRY).read_bytes() == entry(_command()).encode()
    except (OSError, WorkbenchError):
        return False


def add_to_menu() -> MenuChange:
    contents = {path: source.read_bytes() for path, source in _sources().items()}
    contents[user_data_path() / _ENTRY] = entry(_command()).encode()
    for path, content in contents.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WorkbenchError(f"Cannot make {path.parent}: {error.strerror}.") from error
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    return MenuChange(list(contents), _index())


def remove_from_menu() -> MenuChange:
    present = [path for path in _sources() if path.is_file()]
    for path in present:
        try:
            path.unlink()
        except OSError as error:
            raise WorkbenchError(f"Cannot remove {path}: {error.strerror}.") from error
    return MenuChange(present, _index() if present else [])


def entry(command: Sequence[str]) -> str:
    """The desktop entry, with a program's whole path: the menu's PATH is not the terminal's."""
    if re.search(r"[\0-\x1f\ud800-\udfff]", command[0]):
        raise WorkbenchError(
            f"A menu entry cannot hold the path {command[0]!a}. Move the workbench to a folder "
            "with an ordinary name."
        )
    # With `TryExec`, the entry hides itself when the program is deleted.
    lines = f"TryExec={command[0]}\nExec={' '.join(map(_quoted, command))}".replace("\\", "\\\\")
    template = (_templates() / f"{APPLICATION_ID}.desktop").read_text("utf-8")
    return template.replace(f"Exec={APPLICATION_ID}", lines)


def _quoted(argument: str) -> str:
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def _command() -> list[str]:
    if FROZEN:
        return [str(Path(sys.executable).with_name(APPLICATION_ID))]
    return [sys.executable, "-P", "-m", "workbench.gui.launch"]


def _templates() -> Path:
    installed = resource("desktop")
    return installed if installed.is_dir() else PACKAGE.parent / "packaging" / "desktop"


def _sources() -> dict[Path, Path]:
    """Each file's place, and its source. The entry is last, so that it never shows half made."""
    if not HAS_MENU:
        raise WorkbenchError(
            "The menu entry is for Linux desktops. On this system, make a shortcut to the "
            f"program {APPLICATION_ID}."
        )
    templates, icon = _templates(), resource("icons", "application.svg")
    places = {
        f"icons/hicolor/scalable/apps/{APPLICATION_ID}.svg": icon,
        f"mime/packages/{APPLICATION_ID}.xml": templates / f"{APPLICATION_ID}.xml",
        f"metainfo/{_METAINFO}": templates / _METAINFO,
        _ENTRY: templates / f"{APPLICATION_ID}.desktop",
    }
    return {user_data_path() / place: source for place, source in places.items()}


def _index() -> list[str]:
    """Returns a note for each index that could not be brought up to date."""
    root, notes = user_data_path(), []
    with suppress(OSError):
        os.utime(root / "icons" / "hicolor")  # which tells the desktop to look for new icons
    for folder, program in _INDEXERS.items():
        try:
            subprocess.run(
                [program, root / folder], capture_output=True, check=True, timeout=_INDEXING_SECONDS
            )
        except (OSError, subprocess.SubprocessError):
            fault = "failed" if shutil.which(program) else "is not installed"
            notes.append(f"{program} {fault}, so a double click may not open a project.")
    return notes
