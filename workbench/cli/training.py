"""Commands that make runs and show how they went."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli import output
from workbench.cli.output import (
    json_option,
    name_option,
    open_project,
    open_run,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.cli.project import saved_json
from workbench.cli.settings import given_settings, settings_options
from workbench.tokenizer.settings import PRESETS

if TYPE_CHECKING:
    from workbench.project.file import Project


@click.command()
@project_argument
@name_option
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME[:WEIGHT]",
    help="A corpus to train on; by default every training corpus. Repeat it for each.",
)
@click.option("--like", metavar="TOKENIZER", help="Start from that run's settings and corpora.")
@click.option(
    "--guide",
    "source",
    metavar="GOLD",
    help="A gold file, or a gold set's name. No entry is learned across its boundaries.",
)
@click.option("--no-guide", is_flag=True, help="With --like: leave out that run's guide.")
@settings_options()
@json_option
def train(
    path: Path,
    new_name: str,
    corpora: tuple[str, ...],
    like: str | None,
    source: str | None,
    no_guide: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a tokenizer. Ctrl-C stops the run and keeps what there is."""
    from workbench.actions import catalog, gold, training
    from workbench.text.boundaries import Guide
    from workbench.tokenizer.resolve import resolve, resolve_like

    project, given = open_project(path), given_settings(options)
    weights, guide = parse_weights(project, corpora), None
    if source is not None and no_guide:
        raise WorkbenchError("Give either --guide or --no-guide, not both.")
    if like is None:
        settings = resolve(given)
    else:
        model = catalog.find_run(project, like)
        if model.origin.kind == "imported":
            raise WorkbenchError(f"“{like}” was imported, so its training is not known.")
        settings = resolve_like(model.settings, given)
        weights = weights or catalog.list_contents(project).weights_of(model)
        guide = None if no_guide else gold.load_guide(project, model)
    if (
        "algorithm" not in given
        and "preset" in given
        and settings.algorithm != PRESETS[settings.preset].algorithm
    ):
        output.print_notes([f"The algorithm is {settings.algorithm}, to fit the settings given."])
    with progress_bar() as progress:
        if source is not None:
            guide_name, read = gold.find_gold(project, source, progress)
            guide = Guide(guide_name, read.analyses)
            output.print_notes(read.notes)
        summary, run = training.train(project, new_name, settings, weights, progress, guide=guide)
    output.print_notes(run.notes)
    result = saved_json(project, summary)[0] | {
        "merges": len(run.history.steps),
        "seconds": run.seconds,
    }
    output.print_result(as_json, result, f"Trained “{new_name}”: {run.size:,} entries.")


def parse_weights(project: "Project", corpora: tuple[str, ...]) -> dict[str, float]:
    from workbench.actions.catalog import list_contents
    from workbench.base.names import as_stored

    names = {corpus.name for corpus in list_contents(project).corpora}
    weights = {}
    for text in corpora:
        whole = as_stored(text, names) in names or ":" not in text
        name, weight = (text, "1") if whole else text.rsplit(":", 1)
        name = as_stored(name, names)
        if name in weights:
            raise WorkbenchError(f"The corpus “{name}” is named twice. Use a weight: {name}:2.")
        try:
            weights[name] = float(weight)
        except ValueError:
            raise WorkbenchError(
                f"The weight in “{text}” is not a number, as in {name}:2."
            ) from None
    return weights


@click.command()
@project_argument
@tokenizer_argument
@click.option("--size", required=True, type=int, help="The size to cut the run to.")
@name_option
@json_option
def shrink(path: Path, name: str, size: int, new_name: str, as_json: bool) -> None:
    """Keep the first merges of a run as a new tokenizer."""
    from workbench.actions.training import keep_prefix

    project = open_project(path)
    with progress_bar() as progress:
        summary = keep_prefix(project, name, size, new_name, progress)
    (result,) = saved_json(project, summary)
    output.print_result(as_json, result, f"Saved “{new_name}”: {size:,} entries.")


@click.command()
@project_argument
@tokenizer_argument
@json_option
def show(path: Path, name: str, as_json: bool) -> None:
    """Show a run's settings, corpora and notes, and Unigram's rounds."""
    from workbench.actions.catalog import find_run
    from workbench.studies.description import describe, lineage
    from workbench.text.display import plain_text

    summary, run = find_run(open_project(path), name), open_run(path, name)
    rounds = run.history.rounds
    if as_json:
        facts = {"unicode_version": run.unicode_version, "rounds": list(map(asdict, rounds))}
        stages = {heading.lower(): text for heading, text in describe(run.tokenizer)}
        output.print_json(saved_json(open_project(path), summary)[0] | facts | {"stages": stages})
        return
    corpora = ", ".join(f"{use.name}:{use.weight:g}" for use in run.corpora)
    source = corpora or run.origin.source or "a typed list"
    notes = run.notes[bool(run.origin.edits) :]  # an edit's first note follows below
    output.write_line(" ".join([f"{name}: {run.size:,} entries, from {source}.", *notes, "\n"]))
    if run.origin.edits:
        output.write_line("".join(f"{k}: {v}\n" for k, v in lineage(run.origin, summary.parent)))
    if run.origin.kind == "imported":
        output.print_table(["stage", "what it does"], describe(run.tokenizer))
        return
    settings = asdict(run.settings).items()
    rows = [
        (k, " ".join(map(str, v)) if isinstance(v, tuple) else str(v)) for k, v in settings if v
    ]
    output.print_table(["setting", "value"], rows)
    if rounds:
        output.write_line("")
        output.print_table(
            ["round", "size", "log likelihood", "costliest pruned"],
            (
                (n, r.size, r.log_likelihood, " ".join(plain_text(t) for t, _ in r.pruned[:5]))
                for n, r in enumerate(rounds, 1)
            ),
        )


@click.command()
@project_argument
@tokenizer_argument
@json_option
def merges(path: Path, name: str, as_json: bool) -> None:
    """List a run's merges in order."""
    from workbench.actions.tables import merge_columns
    from workbench.text.display import plain_text

    run = open_run(path, name)
    if not run.settings.learns_merges:
        raise WorkbenchError(
            f"“{name}” is a {run.settings.algorithm} tokenizer, which has no merges. "
            "The command vocab lists its entries."
        )
    columns = merge_columns(run)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if as_json:
        output.print_json(rows)
        return
    tokens = ["left", "right", "token"]
    figures = ["count", *["score"] * (run.settings.score != "frequency")]
    output.print_table(
        ["rank", *tokens, *figures, "tied"],
        (
            (
                row["rank"],
                *(plain_text(run.tokenizer.word_surface(row[key])) for key in tokens),
                *(row[key] for key in figures),
                "tied" * row["tied"],
            )
            for row in rows
        ),
    )


COMMANDS = [train, shrink, show, merges]
