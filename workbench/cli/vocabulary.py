"""Commands that list a vocabulary and check its health."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.wording import counted, percent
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
    open_project,
    open_run,
    progress_bar,
    project_argument,
    tokenizer_argument,
)

if TYPE_CHECKING:
    from workbench.actions.health import Health
    from workbench.tokenizer.models.bpe import Node
    from workbench.tokenizer.tokenizer import Tokenizer

MAX_HITS = 1_000_000  # lines that a command gathers; each takes about a kilobyte


@click.command()
@project_argument
@tokenizer_argument
@filter_options
@json_option
def vocab(path: Path, name: str, as_json: bool, **filters: Any) -> None:
    """List a tokenizer's entries."""
    from workbench.actions.tables import entry_columns
    from workbench.actions.verdicts import marked_entries
    from workbench.studies.entries import entry_table
    from workbench.text.display import plain_text

    project, run = open_project(path), open_run(path, name)
    table, tokenizer = entry_table(run), run.tokenizer
    marked = marked_entries(project, tokenizer)
    columns = entry_columns(table, marked)
    found = Filters(**filters).passing(project, table).tolist()
    if not (as_json or marked):
        del columns["verdict"], columns["note"]
    rows = [row for row in zip(*columns.values(), strict=True) if found[row[0]]]
    if as_json:
        output.print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        shown = ((row[0], plain_text(tokenizer.surface(row[0])), *row[2:]) for row in rows)
        output.print_table(list(columns), shown)


@click.command()
@project_argument
@tokenizer_argument
@corpora_option
@json_option
def health(path: Path, name: str, corpora: tuple[str, ...], as_json: bool) -> None:
    """Count the classes of entries, and set the vocabulary's scripts against a corpus's."""
    project, run = open_project(path), open_run(path, name)
    found = health_in(project, run, corpora)
    if not as_json:
        _print_health(run.tokenizer, found)
        return
    tokens = run.tokenizer.vocabulary.tokens
    classes = [
        {
            "class": each.key,
            "count": each.count,
            "meaning": each.meaning,
            "examples": [{"id": k, "token": tokens[k]} for k in each.examples],
            "why_unknown": each.why_unknown or None,
        }
        for each in found.classes.values()
    ]
    scripts = list(map(asdict, found.scripts))
    output.print_json(
        {"size": found.size, "corpora": found.corpora, "classes": classes, "scripts": scripts}
    )


def _print_health(tokenizer: "Tokenizer", found: "Health") -> None:
    from workbench.text.display import or_dash, plain_text

    def share(value: float | None) -> str:
        return or_dash(value, percent).rjust(6)

    against = f", against {', '.join(found.corpora)}" if found.corpora else ""
    output.write_line(f"{counted(found.size, 'entry', 'entries')}{against}\n")
    for each in found.classes.values():
        count = each.count
        figure = "not checked" if count is None else f"{count:,} ({percent(count / found.size)})"
        output.write_line(f"{each.key}: {figure}\n  {each.why_unknown or each.meaning}")
        if each.examples:
            shown = (plain_text(tokenizer.surface(k)) for k in each.examples)
            output.write_line(f"  {'  '.join(shown)}")
    output.write_line("")
    headings = ["script", "entries", " share", "used", "characters", " share"]
    rows = [
        (s.script, s.entries, share(s.entry_share), s.used, s.characters, share(s.character_share))
        for s in found.scripts
    ]
    width = len(headings) if found.corpora else headings.index("used")
    output.print_table(headings[:width], [row[:width] for row in rows])


@click.command()
@project_argument
@tokenizer_argument
@click.argument("token")
@click.option("--id", "by_id", is_flag=True, help="TOKEN is an id.")
@click.option(
    "--limit",
    default=10,
    show_default=True,
    type=click.IntRange(1, MAX_HITS),
    help="Words and lines.",
)
@json_option
def entry(path: Path, name: str, token: str, by_id: bool, limit: int, as_json: bool) -> None:
    """Show how an entry was built, the words it occurs in, and its lines."""
    from workbench.actions import browsing
    from workbench.studies.entries import build_tree
    from workbench.text.display import plain_text

    project, run = open_project(path), open_run(path, name)
    tokenizer = run.tokenizer
    (token_id,) = chosen_ids(tokenizer, name, [token], by_id)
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


COMMANDS = [vocab, entry, health]
