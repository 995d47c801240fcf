"""Commands that show a method at work: its steps, its stages, its normalizers, its examples."""

from pathlib import Path
from typing import Any

import click

from workbench.cli import output
from workbench.cli.output import (
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
    specials_option,
    tokenizer_argument,
)
from workbench.cli.settings import WithSettings, given_settings
from workbench.training import NORMALIZERS


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--at", "rank", default=1, show_default=True, help="The merge that is about to be made."
)
@click.option(
    "--best", default=10, show_default=True, type=click.IntRange(2, 10_000), help="Pairs to list."
)
@json_option
def step(path: Path, name: str, rank: int, best: int, as_json: bool) -> None:
    """Show one step of a merge run: the best pairs, why one wins, and the words.

    JSON: `rank`, `merges`, `tied` (how many pairs have the top score), `reason`, `candidates`
    (`left`, `right`, `count`, `score`, `tied`), `words` (`tokens`, `count`, `complete`) and
    `all_words`.
    """
    from workbench.analysis.inspection import merge_step

    project = open_project(path)
    with progress_bar() as progress:
        result = merge_step(
            project.tokenizers.load(name), rank, best, list(project.corpora), progress
        )
    output.show(result, as_json)


@click.command()
@project_argument
@tokenizer_argument
@click.argument("text")
@specials_option
@json_option
def pipeline(path: Path, name: str, text: str, specials: bool, as_json: bool) -> None:
    """Show a text after each stage, from normalizing to decoding, and what is lost.

    JSON: `original`, `normalized`, `words`, `tokens`, `with_template`, `ids`, `decoded`, `losses`,
    and the aligned `columns` (`original`, `normalized`, `words`, `ids`, `decoded`, `template`,
    `lossy`).
    """
    from workbench.analysis.inspection import trace_stages

    output.show(trace_stages(open_project(path).tokenizer(name), text, specials), as_json)


@click.command(cls=WithSettings, settings=("normalize", "replacements"))
@project_argument
@click.argument("name", metavar="CORPUS")
@limit_option(5, "Changes to list for each.")
@json_option
def normalizers(path: Path, name: str, limit: int, as_json: bool, **options: Any) -> None:
    """Preview what each normalizer would change in a corpus; all of them unless told.

    JSON: a list of `name`, `changed`, `total`, `unit`, `complete`, `warning` and `changes` (`old`,
    `new`, `count`, `before`, `after`).
    """
    from workbench.analysis.inspection import normalizer_effects
    from workbench.training import resolve

    corpus, given = open_project(path).corpora[name], given_settings(options)
    table = given.get("replacements", ())
    names = given.get("normalize", () if table else tuple(NORMALIZERS))
    for each in (*({"normalize": (one,)} for one in names), {"replacements": table}):
        resolve(each)
    with progress_bar() as progress:
        effects = normalizer_effects(corpus, names, table, progress)
    output.show(effects, as_json, limit)


@click.command()
@project_argument
@json_option
def examples(path: Path, as_json: bool) -> None:
    """Add the worked examples of papers and textbooks, creating the project if it is missing.

    JSON: a list of `name` and `title`.
    """
    from workbench.project import Project, add_example, worked_examples

    with Project.opened_or_created(path) as project, progress_bar():
        for example in worked_examples():
            add_example(project, example)
    rows = [{"name": example.name, "title": example.title} for example in worked_examples()]
    output.print_result(as_json, rows, "\n".join(f"{row['name']}: {row['title']}" for row in rows))


COMMANDS = [step, pipeline, normalizers, examples]
