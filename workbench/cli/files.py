"""Commands that import and export tokenizer files."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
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
from workbench.formats.kinds import KINDS, TABLES

if TYPE_CHECKING:
    from workbench.actions.importing import Opened
    from workbench.studies.export_check import Check
    from workbench.training.run import Run

_TYPED = ("pieces", "merges")
_MOST_SHOWN = 20


@click.command("import")
@project_argument
@click.argument("file", metavar="PATH", type=output.PATH)
@name_option
@click.option(
    "--format",
    "kind",
    type=click.Choice([*KINDS, *_TYPED]),
    help="Recognised unless given. A list typed by hand is pieces or merges.",
)
@click.option(
    "--lowercase/--no-lowercase",
    default=None,
    help="Whether a BERT vocab.txt is uncased: it then loses its accents too.",
)
@settings_options(*PIPELINE)
@json_option
def import_tokenizer(
    path: Path, file: Path, new_name: str, kind: str | None, as_json: bool, **options: Any
) -> None:
    """Import a tokenizer's file or folder, creating the project if it is missing.

    PATH may also be a name that the command cached lists. For vocab.json and tiktoken, the split is
    gpt2, cl100k, qwen, o200k, none or regex:PATTERN. A special token may name its id, as in
    --special '<end>=50256'. Other settings are for typed lists.
    """
    from workbench.actions import importing, keeping
    from workbench.actions.catalog import opened_or_created
    from workbench.base.names import check_new

    check_new("tokenizer", new_name, ())
    if path.exists():
        keeping.check_name(output.open_project(path), new_name)
    given, chosen, taken = given_settings(options), dict[str, Any](), list[str]()
    if kind in _TYPED:
        run = _typed(file, kind, given)
    else:
        opened = _published(path, importing.locate(file), kind, given)
        run, chosen = opened.run, {k: v for k, v in asdict(opened.chosen).items() if v is not None}
        if not opened.maker:
            taken = [_taken(*item) for item in chosen.items() if item[0] not in given]
    with opened_or_created(path) as project:
        summary = importing.save(project, new_name, run)
    output.print_notes([*run.notes, *taken])
    result = run_json(summary) | {"chosen": chosen}
    output.print_result(as_json, result, f"Made “{new_name}”: {run.size:,} entries.")


def _typed(file: Path, kind: str, given: dict[str, Any]) -> "Run":
    from workbench.actions import importing

    if "lowercase" in given:
        raise WorkbenchError("--lowercase is for a BERT vocab.txt. Use --normalize lowercase.")
    text = importing.read_list(file)
    try:
        return importing.typed_run(text, kind, given)
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from None


def _published(path: Path, file: Path, kind: str | None, given: dict[str, Any]) -> "Opened":
    from workbench.actions import importing
    from workbench.formats.interface import Choices

    if other := sorted(given.keys() - asdict(Choices()).keys()):
        raise WorkbenchError(
            f"The setting “{other[0].replace('_', '-')}” is only for a list typed by hand "
            "(--format pieces or merges). A published tokenizer takes only --split, --special "
            "and --lowercase, where its format leaves them open."
        )
    project = open_project(path) if path.exists() else None
    with progress_bar() as progress:
        return importing.open_tokenizer(project, file, kind, Choices(**given), progress)


def _taken(name: str, value: Any) -> str:
    if name == "lowercase":
        casing, flag = ("uncased", "--no-lowercase") if value else ("cased", "--lowercase")
        return f"It was taken to be {casing}. If it is not, give {flag}."
    if name == "split":
        return f"Its split was taken to be {value}. Give --split for another."
    listed = " ".join(value[:_MOST_SHOWN]) + " …" * (len(value) > _MOST_SHOWN)
    return f"Its special tokens were taken to be: {listed or 'none'}. Give --special for others."


@click.command()
@json_option
def cached(as_json: bool) -> None:
    """List the tokenizers in this computer's Hugging Face cache."""
    from workbench.formats.hub_cache import cache_folder, list_cached

    found = list_cached()
    if as_json:
        output.print_json([asdict(each) | {"path": str(each.path)} for each in found])
    elif found:
        output.print_table(["name", "format"], [(each.name, each.format) for each in found])
    else:
        output.write_line(f"There is no tokenizer in {cache_folder()}.")


@click.command()
@project_argument
@tokenizer_argument
@json_option
def formats(path: Path, name: str, as_json: bool) -> None:
    """Say which formats can hold a tokenizer, and why the others cannot."""
    from workbench.actions.exporting import offers

    with progress_bar() as progress:
        found = list(offers(open_run(path, name).tokenizer, progress))
    listed = [
        {"format": o.kind.name, "fits": not o.refusal, "reason": o.refusal, "notes": o.notes}
        for o in found
    ]
    if as_json:
        output.print_json(listed)
        return
    output.print_table(
        ["format", "fits", "about"],
        [
            (o.kind.name, "no" if o.refusal else "yes", o.refusal or f"Read by {o.kind.readers}")
            for o in found
        ],
    )


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--format",
    "kind",
    default="tokenizer-json",
    show_default=True,
    type=click.Choice([*KINDS, *TABLES]),
)
@click.option(
    "--out", required=True, type=PATH, help="A folder for transformers, gpt2 and bert; else a file."
)
@click.option("--force", is_flag=True, help="Write it although the check finds differences.")
@json_option
def export(path: Path, name: str, kind: str, out: Path, force: bool, as_json: bool) -> None:
    """Write a tokenizer's files, and check them in the library that reads them."""
    from workbench.actions import exporting

    project, run = open_project(path), open_run(path, name)
    if kind in TABLES:
        with progress_bar() as progress:
            rows = exporting.export_table(project, run, kind == "merges-csv", out, progress)
        table = {
            "files": [str(out)],
            "format": kind,
            "rows": rows,
            "checked_lines": 0,
            "mismatches": 0,
        }
        output.print_result(as_json, table, f"Wrote {counted(rows, 'row')} to {out}.")
        return
    try:
        with progress_bar() as progress:
            done = exporting.export(project, run.tokenizer, KINDS[kind], out, progress, force)
    except exporting.Mismatch as mismatch:
        _print_differences(mismatch.check, as_json)
        if as_json:
            output.print_json({"files": [], "format": kind} | _check_json(mismatch.check))
        raise WorkbenchError(f"{mismatch} To write it all the same, give --force.") from None
    check, snippet = done.check, KINDS[kind].snippet(out)
    output.print_notes(done.notes)
    _print_differences(check, as_json)
    files = list(map(str, done.files))
    result = {"files": files, "format": kind, "snippet": snippet, "notes": done.notes}
    text = f"Wrote {', '.join(files)}. {check}\n\n{snippet}"
    output.print_result(as_json, result | _check_json(check), text)


def _print_differences(check: "Check", as_json: bool) -> None:
    output.print_notes(check.others[:_MOST_SHOWN])
    output.print_notes(f"They differ on: {d.line[:200]}" for d in check.differences[:_MOST_SHOWN])
    if max(len(check.differences), len(check.others)) > _MOST_SHOWN and not as_json:
        output.print_notes(["--json lists every difference."])


def _check_json(check: "Check") -> dict[str, Any]:
    return {
        "checked_with": check.library,
        "checked_lines": check.lines,
        "mismatches": check.mismatches,
        "differences": list(map(asdict, check.differences)),
        "other_differences": check.others,
    }


COMMANDS = [import_tokenizer, cached, formats, export]
