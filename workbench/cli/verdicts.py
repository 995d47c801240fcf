"""Commands that judge a vocabulary's entries."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from workbench.cli import output
from workbench.cli.entry_choice import Filters, chosen_ids, filter_options
from workbench.cli.output import (
    json_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.core import WorkbenchError, counted

tokens_argument = click.argument("tokens", metavar="[TOKEN]...", nargs=-1)
id_option = click.option("--id", "by_id", is_flag=True, help="Each TOKEN is an id.")


@click.command()
@project_argument
@tokenizer_argument
@tokens_argument
@id_option
@click.option("--as", "tag", metavar="VERDICT", help="morpheme, word, fragment, junk or any tag.")
@click.option("--note", metavar="TEXT", help="A note. An empty one clears it.")
@filter_options
@json_option
def judge(tag: str | None, note: str | None, **given: Any) -> None:
    """Give entries a verdict or a note, in every tokenizer that has them.

    JSON: how many `entries` were chosen, how many `changed`, and how many had a verdict or a note
    `overwritten`.
    """
    if tag is None and note is None:
        raise WorkbenchError("Give a verdict (--as), a note (--note), or both.")
    _edit(tag, note, **given)


@click.command()
@project_argument
@tokenizer_argument
@tokens_argument
@id_option
@filter_options
@json_option
def unjudge(**given: Any) -> None:
    """Clear the verdicts and notes of entries.

    JSON: as for judge.
    """
    _edit("", "", **given)


def _edit(
    tag: str | None,
    note: str | None,
    path: Path,
    name: str,
    tokens: Sequence[str],
    by_id: bool,
    as_json: bool,
    **filtering: Any,
) -> None:

    from workbench.analysis.inspection import entry_table

    filters = Filters(**filtering)
    if bool(tokens) == filters.given:
        raise WorkbenchError(
            "Either name the entries, or choose them with --search, --class or --verdict."
        )
    project = open_project(path)
    run = project.tokenizers.load(name)
    if tokens:
        ids = list(dict.fromkeys(chosen_ids(run.tokenizer, name, tokens, by_id)))
    else:
        ids = filters.passing(project, entry_table(run)).nonzero()[0].tolist()
    with progress_bar() as progress:
        change = project.verdicts.mark(run.tokenizer, ids, tag, note, progress)
    changed, lost = len(change.after), change.overwritten
    sentence = f"Changed {changed:,} of {counted(len(ids), 'entry', 'entries')}."
    if lost and (tag or note):
        sentence += f" On {lost:,} of them, this replaced an earlier verdict or note."
    result = {"entries": len(ids), "changed": changed, "overwritten": lost}
    output.print_result(as_json, result, sentence)


@click.command("verdicts")
@project_argument
@click.argument("name", metavar="[TOKENIZER]", required=False)
@json_option
def list_verdicts(path: Path, name: str | None, as_json: bool) -> None:
    """List a tokenizer's marked entries, or all the marked tokens of the project.

    JSON: a list of `verdict` and `note`, with `id` and `token`, or without a tokenizer with `text`
    and `place`.
    """
    from workbench.project import VerdictListing

    project = open_project(path)
    tokenizer = None if name is None else project.tokenizer(name)
    output.show(VerdictListing.of(project.verdicts, tokenizer), as_json)


COMMANDS = [judge, unjudge, list_verdicts]
