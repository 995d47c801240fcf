"""Commands that list a vocabulary."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.cli import output
from workbench.cli.output import (
    json_option,
    open_project,
    open_run,
    progress_bar,
    project_argument,
    tokenizer_argument,
)

if TYPE_CHECKING:
    from workbench.tokenizer.models.bpe import Node
    from workbench.tokenizer.tokenizer import Tokenizer


@click.command()
@project_argument
@tokenizer_argument
@click.option("--search", default="", metavar="TEXT", help="Only the entries that hold this text.")
@click.option("--regex", "as_regex", is_flag=True, help="The search is a regular expression.")
@json_option
def vocab(path: Path, name: str, search: str, as_regex: bool, as_json: bool) -> None:
    """List a tokenizer's entries."""
    from workbench.actions.tables import entry_columns
    from workbench.studies.entries import entry_table
    from workbench.text.display import plain_text

    run = open_run(path, name)
    table, tokenizer = entry_table(run), run.tokenizer
    columns = entry_columns(table)
    found = table.matching(search, as_regex).tolist()
    rows = [row for row in zip(*columns.values(), strict=True) if found[row[0]]]
    if as_json:
        output.print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        shown = ((row[0], plain_text(tokenizer.surface(row[0])), *row[2:]) for row in rows)
        output.print_table(list(columns), shown)


@click.command()
@project_argument
@tokenizer_argument
@click.argument("token")
@click.option("--id", "by_id", is_flag=True, help="TOKEN is an id.")
@click.option(
    "--limit", default=10, show_default=True, type=click.IntRange(1), help="Words and lines."
)
@json_option
def entry(path: Path, name: str, token: str, by_id: bool, limit: int, as_json: bool) -> None:
    """Show how an entry was built, the words it occurs in, and its lines."""
    from workbench.actions import browsing
    from workbench.studies.entries import build_tree
    from workbench.text.display import plain_text

    project, run = open_project(path), open_run(path, name)
    tokenizer = run.tokenizer
    number = int(token) if token.isdecimal() else -1
    token_id = number if by_id else tokenizer.vocabulary.ids.get(token, -1)
    if token_id < 0 and not by_id:  # as the tables show it
        shown = (k for k in range(run.size) if plain_text(tokenizer.surface(k)) == token)
        token_id = next(shown, -1)
    if not 0 <= token_id < run.size:
        raise WorkbenchError(f"“{name}” has no entry “{token}”. Look for it with vocab --search.")
    with progress_bar() as progress:
        index = browsing.index_usage(project, run, progress)
        lines = browsing.entry_lines(project, index, token_id, limit, progress)
    found, tree = index.usage.words(token_id), build_tree(run, token_id)
    words = list(zip(found.words.take(slice(limit)), found.counts[:limit].tolist(), strict=True))
    if as_json:
        listed = [{"word": word, "count": count} for word, count in words]
        output.print_json(
            tree_json(tokenizer, tree) | {"words": listed, "lines": asdict(lines)["hits"]}
        )
        return
    output.write_line(f"{tree_text(tokenizer, tree)}\n")
    output.print_table(["count", "word"], [(count, plain_text(word)) for word, count in words])
    output.write_line("")
    output.print_hits(lines)


def tree_json(tokenizer: "Tokenizer", node: "Node") -> dict[str, Any]:
    return {
        "id": node.piece.id,
        "token": tokenizer.vocabulary.tokens[node.piece.id],
        "rank": node.rank + 1 if node.parts else None,
        "parts": [tree_json(tokenizer, part) for part in node.parts],
    }


def tree_text(tokenizer: "Tokenizer", node: "Node") -> str:
    """`((l o)₁ w)₂`: each merge in brackets, with its rank."""
    from workbench.text.display import plain_text

    if not node.parts:
        return plain_text(tokenizer.surface(node.piece.id))
    rank = str(node.rank + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    return f"({' '.join(tree_text(tokenizer, part) for part in node.parts)}){rank}"


COMMANDS = [vocab, entry]
