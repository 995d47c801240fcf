"""Commands that list a vocabulary and check its health."""

from pathlib import Path
from typing import Any

import click

from workbench.cli import output
from workbench.cli.entry_choice import (
    Filters,
    chosen_ids,
    corpora_option,
    filter_options,
    health_in,
)
from workbench.cli.output import (
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.core import MAX_HITS


@click.command()
@project_argument
@tokenizer_argument
@filter_options
@json_option
def vocab(path: Path, name: str, as_json: bool, **filters: Any) -> None:
    """List a tokenizer's entries.

    JSON: a list of `id`, `token`, `count` (null if typed or imported), `length`, `script`, `kind`,
    `verdict`, `note`, and `rank` or `log_prob`.
    """
    from workbench.analysis.inspection import EntryListing, entry_table

    project = open_project(path)
    table = entry_table(run := project.tokenizers.load(name))
    shown = Filters(**filters).passing(project, table)
    output.show(EntryListing(table, project.verdicts.of(run.tokenizer), shown), as_json)


@click.command()
@project_argument
@tokenizer_argument
@corpora_option
@click.option(
    "--model",
    type=output.PATH,
    metavar="FOLDER",
    help="The model's weights, if they are not where the tokenizer was imported from.",
)
@json_option
def health(
    path: Path, name: str, corpora: tuple[str, ...], model: Path | None, as_json: bool
) -> None:
    """Count the classes of entries, and set the vocabulary's scripts against a corpus's.

    JSON: `size`, `corpora`, `classes` (`class`, `count`, `meaning`, `examples`, `why_unknown`) and
    the shares of the `scripts`.
    """
    project = open_project(path)
    output.show(health_in(project, project.tokenizers.load(name), corpora, model), as_json)


@click.command()
@project_argument
@tokenizer_argument
@click.argument("token")
@click.option("--id", "by_id", is_flag=True, help="TOKEN is an id.")
@limit_option(10, "Words and lines.", 1, MAX_HITS)
@json_option
def entry(path: Path, name: str, token: str, by_id: bool, limit: int, as_json: bool) -> None:
    """Show how an entry was built, the words it occurs in, and its lines.

    JSON: a tree (`id`, `token`, `rank`, and `parts`, which are trees too), with `words` (`word`,
    `count`) and `lines`, which are hits.
    """
    from workbench.analysis.inspection import EntryStory, Usage, build_tree

    project = open_project(path)
    run = project.tokenizers.load(name)
    (token_id,) = chosen_ids(run.tokenizer, name, [token], by_id)
    with progress_bar() as progress:
        usage = Usage.of(run.tokenizer, run.usual_corpora(list(project.corpora)), progress)
        lines = usage.lines(token_id, limit, progress)
    story = EntryStory(run.tokenizer, build_tree(run, token_id), usage.words(token_id), lines)
    output.show(story, as_json, limit)


COMMANDS = [vocab, entry, health]
