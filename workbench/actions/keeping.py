"""Saving a finished tokenizer, so that no trouble with its project can lose it."""

from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path
from tempfile import gettempdir

from platformdirs import user_data_path

from workbench.base.errors import WorkbenchError
from workbench.base.names import free_name
from workbench.base.paths import APPLICATION_ID
from workbench.base.progress import Progress, current_progress
from workbench.project.connection import Unusable
from workbench.project.file import SUFFIX, Project, names_in
from workbench.project.gold import guide_names, save_guide
from workbench.project.runs import RunSummary, check_run_name, list_runs, save_run
from workbench.text.boundaries import Guide
from workbench.training.run import Run


def check_name(project: Project, name: str) -> None:
    """Before the work begins."""
    with project.read() as db:
        check_run_name(db, name)


def keep_run(
    project: Project,
    name: str,
    run: Run,
    parent: RunSummary | None = None,
    guide: Guide | None = None,
) -> RunSummary:
    """If it has to be kept under another name or in another file, the error says where it is."""
    try:
        saved = _save(project, name, run, parent, guide)
    except Unusable as error:
        current_progress().resume()  # so that the message is shown, even if the work was dropped
        raise WorkbenchError(f"{error} {_rescue(project, name, run, guide)}") from error
    if saved.name != name:
        current_progress().resume()
        raise WorkbenchError(
            f"The name “{name}” is not free, so the tokenizer was saved as “{saved.name}”."
        )
    return saved


def _save(
    project: Project, name: str, run: Run, parent: RunSummary | None, guide: Guide | None
) -> RunSummary:
    with project.write() as db:
        there = parent is not None and parent.id in {each.id for each in list_runs(db)}
        free = free_name(name, names_in(db, "runs"))
        saved = save_run(db, free, run, parent.id if parent and there else None)
        if guide and saved.id not in guide_names(db):  # it may have come with the parent
            save_guide(db, saved.id, guide.name, guide.analyses)
        return saved


def _rescue(project: Project, name: str, run: Run, guide: Guide | None) -> str:
    beside, stem = project.shown.parent, project.shown.stem[:50]
    for folder in (beside, user_data_path(APPLICATION_ID), Path(gettempdir())):
        with suppress(WorkbenchError, OSError), Progress().running():
            if folder != beside:
                folder.mkdir(parents=True, exist_ok=True)
            names = (f"{stem}.rescued{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in count(1))
            path = next(folder / each for each in names if not lexists(folder / each))
            with Project.building(path) as rescue:
                saved = _save(rescue, name, run, None, guide)
            return f"The tokenizer “{saved.name}” was kept in a new project: {path}"
    return f"The tokenizer “{name}” could not be kept anywhere else either."
