"""How commands choose entries: by their spelling, by their ids, or by filters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.output import print_notes, progress_bar
from workbench.core import WorkbenchError

if TYPE_CHECKING:
    from workbench.analysis.health import Health
    from workbench.analysis.inspection import EntryTable
    from workbench.core import Flags
    from workbench.project import Project
    from workbench.tokenizer import Tokenizer
    from workbench.training import SavedTokenizer

corpora_option = click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME",
    help="The text that uses are counted in. Without it: the training corpora, or else all.",
)
_FILTERS = (
    click.option(
        "--search", default="", metavar="TEXT", help="Only the entries that hold this text."
    ),
    click.option("--regex", "as_regex", is_flag=True, help="The search is a regular expression."),
    click.option(
        "--class",
        "classes",
        multiple=True,
        metavar="CLASS",
        help="Only the entries of this class, as `health` names it.",
    ),
    corpora_option,
    click.option("--verdict", metavar="VERDICT", help="Only the entries that are marked so."),
)


def filter_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """They arrive as the fields of `Filters`."""
    for option in reversed(_FILTERS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Filters:
    search: str
    as_regex: bool
    classes: tuple[str, ...]
    corpora: tuple[str, ...]
    verdict: str | None

    def __post_init__(self) -> None:
        if self.corpora and not self.classes:
            raise WorkbenchError("--corpus only says where --class counts uses. Name a class too.")

    @property
    def given(self) -> bool:
        return bool(self.search or self.classes) or self.verdict is not None

    def passing(self, project: Project, table: EntryTable) -> Flags:

        from workbench.analysis.health import check_class

        found = table.matching(self.search, self.as_regex)
        if self.verdict is not None:
            found &= project.verdicts.marked_as(table.run.tokenizer, self.verdict)
        if self.classes:
            keys = list(map(check_class, self.classes))
            health = health_in(project, table.run, self.corpora)
            for key in keys:
                found &= health.in_class(key)
        return found


def health_in(
    project: Project, run: SavedTokenizer, names: Sequence[str], model: Path | None = None
) -> Health:
    from workbench.analysis.health import check_health

    corpora = [project.corpora[name] for name in dict.fromkeys(names)]
    with progress_bar() as progress:
        chosen = corpora or run.usual_corpora(list(project.corpora))
        return check_health(run, chosen, progress, model=model)


def chosen_ids(tokenizer: Tokenizer, name: str, given: Sequence[str], by_id: bool) -> list[int]:

    from workbench.tokenizer import find_entries

    if not by_id:
        ids, notes = find_entries(tokenizer, given)
        print_notes(notes)
        return ids
    for text in given:
        if not (text.isdecimal() and len(text) < 20 and int(text) < len(tokenizer.vocabulary)):
            raise WorkbenchError(
                f"“{name}” has no entry “{text}”. Look for it with vocab --search."
            )
    return list(map(int, given))
