"""Commands that import and export tokenizer files."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import output
from workbench.cli.output import (
    PATH,
    json_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.cli.settings import PIPELINE, WithSettings, given_settings
from workbench.core import WorkbenchError, counted
from workbench.formats import FORMATS, MODEL_FORMAT, TABLES, WRITTEN

if TYPE_CHECKING:
    from workbench.formats import ExportCheck

_TYPED = ("pieces", "merges")
_MOST_SHOWN = 20


@click.command("import", cls=WithSettings, settings=PIPELINE)
@project_argument
@click.argument("file", metavar="PATH", type=output.PATH)
@click.option(
    "--name", "new_name", help="Its name in the project. By default, the model's or the file's."
)
@click.option(
    "--download", is_flag=True, help="PATH is a model's name: fetch its tokenizer's files first."
)
@click.option(
    "--format",
    "kind",
    type=click.Choice([*FORMATS, *_TYPED]),
    help="Recognised unless given. A list typed by hand is pieces or merges.",
)
@click.option(
    "--lowercase/--no-lowercase",
    default=None,
    help="Whether a BERT vocab.txt is uncased: it then loses its accents too.",
)
@json_option
def import_tokenizer(
    path: Path,
    file: Path,
    new_name: str | None,
    download: bool,
    kind: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Import a tokenizer's file or folder, creating the project if it is missing.

    PATH may also be a name that the command cached lists. For vocab.json and tiktoken, the split is
    gpt2, cl100k, qwen, o200k, none or regex:PATTERN. A special token may name its id, as in
    --special '<end>=50256'. Other settings are for typed lists.

    JSON: a tokenizer, with `chosen`: the `split`, `specials` or `lowercase` used where the format
    leaves them open. Its `origin` has `repository`, `revision` and the hashes of its `files`.
    """
    from workbench.formats import download_tokenizer
    from workbench.project import Project, suggested_name

    with Project.opened_or_created(path) as project, progress_bar() as progress:
        if download:
            file = download_tokenizer(file.as_posix(), progress)
        name = suggested_name(file) if new_name is None else new_name
        kept = project.import_tokenizer(file, name, kind, **given_settings(options))
    output.show(kept, as_json)


@click.command()
@json_option
def cached(as_json: bool) -> None:
    """List the tokenizers in this computer's Hugging Face cache.

    JSON: a list of `name`, `format` and `path`.
    """
    from workbench.core import Table, name_column
    from workbench.formats import hub_folder, list_cached

    found = list_cached()
    if as_json:
        output.print_json([asdict(each) | {"path": str(each.path)} for each in found])
    elif found:
        names, kinds = [each.name for each in found], [each.format for each in found]
        output.write_line(
            str(Table(len(found), [name_column("Name", names), name_column("Format", kinds)]))
        )
    else:
        output.write_line(f"There is no tokenizer in {hub_folder()}.")


@click.command()
@project_argument
@tokenizer_argument
@json_option
def formats(path: Path, name: str, as_json: bool) -> None:
    """Say which formats can hold a tokenizer, and why the others cannot.

    JSON: a list of `format`, `fits`, `reason` and `notes`.
    """
    from workbench.formats import Offer, Offers, model_format, offers

    with progress_bar() as progress:
        run = open_project(path).tokenizers.load(name)
        found = {offer.kind.name: offer for offer in offers(run.tokenizer, progress)}
    if not run.origin.made_here:
        found[MODEL_FORMAT] = Offer(model_format(), found["transformers"].refusal)
    output.show(Offers(list(found.values())), as_json)


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--format",
    "kind",
    default="tokenizer-json",
    show_default=True,
    type=click.Choice([*WRITTEN, MODEL_FORMAT, *TABLES]),
    help="The command formats says which can hold the tokenizer.",
)
@click.option(
    "--out",
    required=True,
    type=PATH,
    help="A folder for transformers, gpt2 and bert; a new folder for model; else a file.",
)
@click.option(
    "--model",
    type=PATH,
    metavar="FOLDER",
    help="For the format model: the parent's folder, if it is not where it was imported from.",
)
@click.option("--download", is_flag=True, help="For the format model: fetch the weights first.")
@click.option("--force", is_flag=True, help="Write it although the check finds differences.")
@json_option
def export(
    path: Path,
    name: str,
    kind: str,
    out: Path,
    model: Path | None,
    download: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Write a tokenizer's files, and check them in the library that reads them.

    JSON: `files`, `format`, `snippet`, `notes`, `checked_with`, `checked_lines`, `differences`
    (`line`, `ours`, `theirs`), `other_differences`, and `mismatches`, which counts both. A CSV
    export gives `rows`.
    """
    from workbench.formats import Mismatch
    from workbench.project import export_saved, fetch_weights

    if (model or download) and kind != MODEL_FORMAT:
        raise WorkbenchError(f"--model and --download go only with --format {MODEL_FORMAT}.")
    if model and download:
        raise WorkbenchError("Give --model or --download, not both.")
    project = open_project(path)
    if kind in TABLES:
        with progress_bar():
            rows = project.export_table(project.tokenizers.load(name), kind == "merges-csv", out)
        table = {"files": [str(out)], "format": kind, "rows": rows}
        sentence = f"Wrote {counted(rows, 'row')} to {out}."
        output.print_result(as_json, table | {"checked_lines": 0, "mismatches": 0}, sentence)
        return
    try:
        with progress_bar() as progress:
            run = project.tokenizers.load(name)
            model = fetch_weights(run.origin, progress) if download else model
            done = export_saved(project, name, run, out, kind, force, model)
    except Mismatch as mismatch:
        _print_differences(mismatch.check, as_json)
        if as_json:
            output.print_json({"files": [], "format": kind} | mismatch.check.to_json())
        raise WorkbenchError(f"{mismatch} To write it all the same, give --force.") from None
    output.print_notes(done.notes)
    _print_differences(done.check, as_json)
    output.show(done, as_json)


def _print_differences(check: ExportCheck, as_json: bool) -> None:
    output.print_notes(check.others[:_MOST_SHOWN])
    output.print_notes(f"They differ on: {d.line[:200]}" for d in check.differences[:_MOST_SHOWN])
    if max(len(check.differences), len(check.others)) > _MOST_SHOWN and not as_json:
        output.print_notes(["--json lists every difference."])


COMMANDS = [import_tokenizer, cached, formats, export]
