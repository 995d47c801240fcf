"""What a file that the workbench writes must never replace."""

from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.project.file import SUFFIX, Project


def guard_project(project: Project, out: Path) -> None:
    if out.suffix == SUFFIX or (out.exists() and out.samefile(project.path)):
        raise WorkbenchError(f"{out} names a project. Export to another file.")
