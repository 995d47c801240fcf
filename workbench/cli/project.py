"""Commands that list and tidy what a project holds."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli import output
from workbench.cli.corpora import corpus_json
from workbench.cli.morphology import gold_json
from workbench.cli.output import json_option, open_project, progress_bar, project_argument

if TYPE_CHECKING:
    from workbench.project.file import Project
    from workbench.project.runs import RunSummary

_kind_argument = click.argument("kind", type=click.Choice(["corpus", "tokenizer", "gold"]))


def run_json(run: "RunSummary") -> dict[str, Any]:
    return {key: value for key, value in asdict(run).items() if key != "id"}


def saved_json(project: "Project", *runs: "RunSummary") -> list[dict[str, Any]]:
    """Each with the name of its guide, if it had one."""
    from workbench.actions.gold import guide_names

    guides = guide_names(project)
    return [run_json(run) | {"guide": guides.get(run.id)} for run in runs]


@click.command("list")
@project_argument
@json_option
def list_contents(path: Path, as_json: bool) -> None:
    """List a project's corpora, tokenizers and gold sets."""
    from workbench.actions import catalog

    project = open_project(path)
    contents = catalog.list_contents(project)
    if as_json:
        corpora, gold = map(corpus_json, contents.corpora), map(gold_json, contents.gold_sets)
        runs = saved_json(project, *contents.tokenizers)
        output.print_json({"corpora": list(corpora), "tokenizers": runs, "gold": list(gold)})
        return
    output.print_table(
        ["corpus", "use", "lines", "words"],
        (
            (c.name, "evaluation" if c.evaluation else "training", c.sizes.lines, c.sizes.words)
            for c in contents.corpora
        ),
    )
    output.write_line("")
    output.print_table(
        ["tokenizer", "algorithm", "size", "preset", "from"],
        ((r.name, r.algorithm, r.size, r.settings.preset, r.source) for r in contents.tokenizers),
    )
    if contents.gold_sets:
        output.write_line("")
        output.print_table(
            ["gold set", "rows", "from"],
            ((g.name, g.rows, g.source or "your corrections") for g in contents.gold_sets),
        )


@click.command()
@project_argument
@_kind_argument
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(path: Path, kind: str, name: str, new_name: str, as_json: bool) -> None:
    """Rename a corpus, a tokenizer or a gold set."""
    from workbench.actions import catalog, gold

    actions = {"corpus": catalog.rename_corpus, "tokenizer": catalog.rename_run}
    actions.get(kind, gold.rename_gold)(open_project(path), name, new_name)
    output.print_result(as_json, {"name": new_name}, f"Renamed “{name}” to “{new_name}”.")


@click.command()
@project_argument
@_kind_argument
@click.argument("name")
@json_option
def remove(path: Path, kind: str, name: str, as_json: bool) -> None:
    """Remove a corpus, a tokenizer or a gold set from the project."""
    from workbench.actions import catalog, gold

    actions = {"corpus": catalog.remove_corpus, "tokenizer": catalog.remove_run}
    with progress_bar():
        actions.get(kind, gold.remove_gold)(open_project(path), name)
    output.print_result(as_json, {"name": name}, f"Removed “{name}”.")


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.argument("use", type=click.Choice(["training", "evaluation"]))
@json_option
def mark(path: Path, name: str, use: str, as_json: bool) -> None:
    """Mark a corpus for training or for evaluation only."""
    from workbench.actions import catalog

    catalog.mark_corpus(open_project(path), name, use == "evaluation")
    result = {"name": name, "evaluation": use == "evaluation"}
    output.print_result(as_json, result, f"“{name}” is now for {use}.")


@click.command()
@project_argument
@json_option
def sample(path: Path, as_json: bool) -> None:
    """Create a project with the sample text in seven languages."""
    from workbench.actions.sample import LANGUAGES, create_sample

    if path.exists():
        raise WorkbenchError(f"{path} exists already. Choose another name for the sample.")
    with progress_bar() as progress:
        create_sample(path, progress)
    names = list(LANGUAGES.values())
    output.print_result(as_json, {"corpora": names}, f"Created {path} with {', '.join(names)}.")


@click.command()
@project_argument
@click.argument("out", metavar="FILE", type=output.PATH)
@json_option
def copy(path: Path, out: Path, as_json: bool) -> None:
    """Save a copy of a project, also while it is in use."""
    with progress_bar():
        open_project(path).save_copy(out)
    output.print_result(as_json, {"file": str(out)}, f"Saved a copy as {out}.")


COMMANDS = [list_contents, rename, remove, mark, copy, sample]
