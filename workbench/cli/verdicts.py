"""Commands that judge a vocabulary's entries."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.cli import output
from workbench.cli.entry_choice import Filters, chosen_ids, filter_options
from workbench.cli.output import (
    json_option,
    open_project,
    open_run,
    progress_bar,
    project_argument,
    tokenizer_argument,
)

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
    """Give entries a verdict or a note, in every tokenizer that has them."""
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
    """Clear the verdicts and notes of entries."""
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
    from workbench.actions.verdicts import mark_entries
    from workbench.studies.entries import entry_table

    filters = Filters(**filtering)
    if bool(tokens) == filters.given:
        raise WorkbenchError(
            "Either name the entries, or choose them with --search, --class or --verdict."
        )
    project, run = open_project(path), open_run(path, name)
    if tokens:
        ids = list(dict.fromkeys(chosen_ids(run.tokenizer, name, tokens, by_id)))
    else:
        ids = filters.passing(project, entry_table(run)).nonzero()[0].tolist()
    with progress_bar() as progress:
        change = mark_entries(project, run.tokenizer, ids, tag, note, progress)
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
    """List a tokenizer's marked entries, or all the marked tokens of the project."""
    from workbench.actions.verdicts import all_marks, marked_entries
    from workbench.text.display import Surface, plain_text

    project = open_project(path)
    if name is None:
        found = sorted(all_marks(project).items())
        heads: list[dict[str, Any]] = [
            {"text": Surface(text).readable, "place": place} for (text, place), _ in found
        ]
        marks = [(each.verdict, each.note) for _, each in found]
        shown: list[Any] = [(plain_text(Surface(text)), place) for (text, place), _ in found]
    else:
        tokenizer = open_run(path, name).tokenizer
        entries = marked_entries(project, tokenizer)
        heads = [{"id": each.id, "token": each.token} for each in entries]
        marks = [(each.verdict, each.note) for each in entries]
        shown = [(each.id, plain_text(tokenizer.surface(each.id))) for each in entries]
    if as_json:
        rows = zip(heads, marks, strict=True)
        output.print_json([h | {"verdict": v or None, "note": n or None} for h, (v, n) in rows])
    elif marks:
        lines = [(*head, v, " ".join(n.split())) for head, (v, n) in zip(shown, marks, strict=True)]
        output.print_table([*heads[0], "verdict", "note"], lines)
    else:
        output.write_line("Nothing is marked yet. The command judge gives entries a verdict.")


COMMANDS = [judge, unjudge, list_verdicts]
