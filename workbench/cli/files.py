"""Commands that import and export tokenizer files."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli import output
from workbench.cli.output import (
    PATH,
    json_option,
    name_option,
    open_project,
    open_run,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.cli.project import run_json
from workbench.cli.settings import PIPELINE, given_settings, settings_options


@click.command("import")
@project_argument
@click.argument("file", metavar="PATH", type=output.PATH)
@name_option
@click.option(
    "--format",
    "kind",
    required=True,
    type=click.Choice(["pieces", "merges"]),
    help="Pieces between white space, cut by longest match; or one merge on each line.",
)
@settings_options(*PIPELINE)
@json_option
def import_list(
    path: Path, file: Path, new_name: str, kind: str, as_json: bool, **options: Any
) -> None:
    """Make a tokenizer from a list typed by hand, creating the project if it is missing."""
    from workbench.actions import importing
    from workbench.actions.adding import opened_or_created

    text, given = importing.read_list(file), given_settings(options)
    try:
        run = importing.typed_run(text, kind, given)
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from None
    with opened_or_created(path) as project:
        summary = importing.save_typed(project, new_name, run)
    output.print_notes(run.notes)
    output.print_result(as_json, run_json(summary), f"Made “{new_name}”: {run.size:,} entries.")


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--format",
    "kind",
    default="tokenizer-json",
    show_default=True,
    type=click.Choice(["tokenizer-json"]),
)
@click.option("--out", required=True, type=PATH, help="The file to write.")
@json_option
def export(path: Path, name: str, kind: str, out: Path, as_json: bool) -> None:
    """Write a tokenizer to a file, and check it in the library that reads it."""
    from workbench.actions import exporting

    with progress_bar() as progress:
        done = exporting.export(open_project(path), open_run(path, name).tokenizer, out, progress)
    check = done.check
    output.print_notes(f"The ids differ on: {d.line[:200]}" for d in check.differences[:10])
    result = {
        "files": list(map(str, done.files)),
        "format": kind,
        "checked_with": check.library,
        "checked_lines": check.lines,
        "mismatches": len(check.differences),
        "differences": list(map(asdict, check.differences)),
    }
    output.print_result(as_json, result, f"Wrote {out}. {check}")


COMMANDS = [import_list, export]
