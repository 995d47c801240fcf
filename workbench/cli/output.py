"""What commands share: arguments, tables and JSON on stdout, progress and notes on stderr."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.progress import Progress, Status
from workbench.base.wording import contained
from workbench.cli import interrupts

if TYPE_CHECKING:
    from workbench.project.file import Project
    from workbench.studies.concordance import Concordance
    from workbench.training.run import Run

PATH = click.Path(path_type=Path)
project_argument = click.argument("path", metavar="PROJECT", type=PATH)
tokenizer_argument = click.argument("name", metavar="TOKENIZER")
name_option = click.option("--name", "new_name", required=True, help="The new tokenizer's name.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
specials_option = click.option(
    "--specials/--no-specials", default=True, help="Whether special-token text is recognised."
)


class _Notes(logging.Handler):
    """What the layers below have to tell, whichever command called them."""

    def emit(self, record: logging.LogRecord) -> None:
        print_notes([record.getMessage()])


logging.getLogger("workbench.project").addHandler(_Notes())


def open_project(path: Path) -> "Project":
    from workbench.actions.overwriting import protect
    from workbench.project.file import Project

    protect(project := Project.open(path))
    return project


def open_run(path: Path, name: str) -> "Run":
    from workbench.actions.catalog import load_run

    return load_run(open_project(path), name)


def write_line(text: str) -> None:
    """For a person to read."""
    write_data(contained(text))


def write_data(text: str) -> None:
    # Not `click.echo`, which strips escape sequences from a user's text when piped.
    sys.stdout.write(text + "\n")


def print_json(value: Any) -> None:
    write_data(json.dumps(value, ensure_ascii=False))


def print_result(as_json: bool, value: Any, sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        write_line(sentence)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {contained(note)}", err=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Numbers to the right, text to the left. Plain padding keeps 250,000 rows quick."""
    from rich.cells import cell_len

    def shown(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:,.4f}" if abs(value) >= 1e-3 or not value else f"{value:.3g}"
        return (
            ""
            if value is None
            else f"{value:,}"
            if isinstance(value, int)
            else contained(str(value))
        )

    values = list(rows)
    cells = [list(headings), *([shown(value) for value in row] for row in values)]
    widths = [min(48, max(map(cell_len, column))) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(r[k], int | float) for r in values) for k in range(len(headings))]
    for row in cells:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (g + c if right else c + g for c, g, right in zip(row, gaps, numeric, strict=True))
        write_line("  ".join(padded).rstrip())


def print_hits(found: "Concordance") -> None:
    for hit in found.hits:
        text = f"{hit.before[-40:]}«{hit.match}»{hit.after[:40]}"
        write_line(f"{hit.corpus}:{hit.line}: {' '.join(text.splitlines())}")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar if stderr is a terminal. Ctrl-C cancels the work; a second one interrupts it."""
    with ExitStack() as stack:
        progress = Progress(stack.enter_context(_bar()) if sys.stderr.isatty() else None)
        stack.enter_context(interrupts.cancelling(progress))
        yield stack.enter_context(progress.running())


@contextmanager
def _bar() -> Iterator[Any]:
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.BarColumn(), bars.TextColumn("{task.description}", markup=False))
    options = {"transient": True, "redirect_stdout": False}
    with bars.Progress(*columns, console=Console(stderr=True), **options) as bar:  # type: ignore[arg-type]
        task = bar.add_task("Starting", total=1.001)  # a full bar would count as finished

        def report(status: Status) -> None:
            bar.update(task, description=str(status), completed=status.fraction or 0)

        yield report
