"""What commands share: arguments, tables and JSON on stdout, progress and notes on stderr."""

from __future__ import annotations

import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from workbench.cli import interrupts
from workbench.core import Progress, Status, contained

if TYPE_CHECKING:
    from workbench.core import Result
    from workbench.project import Project

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
project_argument = click.argument("path", metavar="PROJECT", type=PATH)
tokenizer_argument = click.argument("name", metavar="TOKENIZER")
name_option = click.option("--name", "new_name", required=True, help="The new tokenizer's name.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
specials_option = click.option(
    "--specials/--no-specials", default=True, help="Whether special-token text is recognised."
)


def limit_option(
    default: int, meaning: str, least: int = 0, most: int | None = None, flag: str = "--limit"
) -> Callable[[F], F]:
    return click.option(
        flag,
        "limit",
        default=default,
        show_default=True,
        type=click.IntRange(least, most),
        help=meaning,
    )


class _Notes(logging.Handler):
    """What the layers below have to tell, whichever command called them."""

    def emit(self, record: logging.LogRecord) -> None:
        print_notes([record.getMessage()])


logging.getLogger("workbench.project").addHandler(_Notes())


def open_project(path: Path) -> Project:
    from workbench.project import Project, protect

    protect(project := Project.open(path))
    return project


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


def show(result: Result, as_json: bool, limit: int | None = None, **more: Any) -> None:
    """`more` goes into the JSON too."""
    from workbench.core import styled_tables, without_isolates

    if as_json:
        print_json(result.to_json(limit) | more if more else result.to_json(limit))
        return
    if style := click.get_current_context().meta.get("tables"):
        write_data(styled_tables(result, style, limit))
        print_notes(map(without_isolates, filter(None, result.sentences())))
    elif text := result.as_text(limit):
        sys.stdout.writelines(contained(line) + "\n" for line in text.split("\n"))
    print_notes(map(without_isolates, result.cautions()))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {contained(note)}", err=True)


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
