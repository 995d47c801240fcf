"""Commands that list and tidy what a project holds."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import output
from workbench.cli.output import json_option, open_project, progress_bar, project_argument

if TYPE_CHECKING:
    from workbench.project import NamedItems

_KINDS = {"corpus": "corpora", "tokenizer": "tokenizers", "gold": "gold_sets"}
_kind_argument = click.argument("kind", type=click.Choice(list(_KINDS)))


def _items(path: Path, kind: str) -> NamedItems[Any]:
    items: NamedItems[Any] = getattr(open_project(path), _KINDS[kind])
    return items


@click.command("list")
@project_argument
@json_option
def list_contents(path: Path, as_json: bool) -> None:
    """List a project's corpora, tokenizers and gold sets.

    JSON: `corpora`, `tokenizers` and `gold`: lists of corpus, tokenizer and gold set objects.
    """
    output.show(open_project(path).contents(), as_json)


@click.command()
@project_argument
@_kind_argument
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(path: Path, kind: str, name: str, new_name: str, as_json: bool) -> None:
    """Rename a corpus, a tokenizer or a gold set.

    JSON: `name`.
    """
    items = _items(path, kind)
    items.rename(items[name].id, new_name)
    output.print_result(as_json, {"name": new_name}, f"Renamed “{name}” to “{new_name}”.")


@click.command()
@project_argument
@_kind_argument
@click.argument("name")
@json_option
def remove(path: Path, kind: str, name: str, as_json: bool) -> None:
    """Remove a corpus, a tokenizer or a gold set from the project.

    JSON: `name`.
    """
    items = _items(path, kind)
    with progress_bar():
        items.remove(items[name].id)
    output.print_result(as_json, {"name": name}, f"Removed “{name}”.")


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.argument("use", type=click.Choice(["training", "evaluation"]))
@json_option
def mark(path: Path, name: str, use: str, as_json: bool) -> None:
    """Mark a corpus for training or for evaluation only.

    JSON: `name` and `evaluation`.
    """

    open_project(path).corpora.mark(name, use == "evaluation")
    result = {"name": name, "evaluation": use == "evaluation"}
    output.print_result(as_json, result, f"“{name}” is now for {use}.")


@click.command()
@project_argument
@json_option
def sample(path: Path, as_json: bool) -> None:
    """Create the sample: a text in seven languages, an unfair tokenizer and a fair one.

    JSON: `corpora`, their names.
    """
    from workbench.project import LANGUAGES, create_sample

    with progress_bar():
        create_sample(path)
    names = list(LANGUAGES.values())
    output.print_result(as_json, {"corpora": names}, f"Created {path} with {', '.join(names)}.")


@click.command()
@project_argument
@click.argument("out", metavar="FILE", type=output.PATH)
@json_option
def copy(path: Path, out: Path, as_json: bool) -> None:
    """Save a copy of a project, also while it is in use.

    JSON: `file`.
    """
    with progress_bar():
        open_project(path).save_copy(out)
    output.print_result(as_json, {"file": str(out)}, f"Saved a copy as {out}.")


COMMANDS = [list_contents, rename, remove, mark, copy, sample]
