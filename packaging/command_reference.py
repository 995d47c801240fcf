"""Write the manual's page of commands from the commands themselves.

Run `python packaging/command_reference.py` after changing a command.
"""

import inspect
import re
from collections.abc import Iterator

import click

from workbench.cli.main import TOPICS
from workbench.core.paths import resource

_OPENING = """# Commands

This page is generated from the commands' own `--help`. [Command line](command-line.md) has what
they share, and the objects that recur in their JSON."""


def page() -> str:
    parts = [_OPENING]
    for topic, commands in TOPICS.items():
        parts.append(f"## {topic}")
        parts += [part for command in commands for part in _described(command)]
    return "\n\n".join(parts) + "\n"


def _described(command: click.Command) -> Iterator[str]:
    context = click.Context(command, help_option_names=[])
    parameters = command.get_params(context)
    usage = [piece for each in parameters for piece in each.get_usage_pieces(context)]
    yield f"### `{' '.join([command.name or '', *usage])}`"
    about, _, json = inspect.cleandoc(command.help or "").partition("\n\nJSON: ")
    yield _without_tags(about)
    options = [p for p in parameters if isinstance(p, click.Option) and p.name != "as_json"]
    if rows := [_row(option, context) for option in options]:
        yield "\n".join(["| Flag | Meaning |", "|---|---|", *rows])
    if json:
        yield f"JSON: {json}"


def _row(option: click.Option, context: click.Context) -> str:
    flags, meaning = option.get_help_record(context) or ("", "")
    meaning = re.sub(r" *\[(default: [^;\]]*|required)?[^\]]*\]$", _remark, meaning)
    if isinstance(option.type, click.Choice):
        flags = flags.partition(" [")[0]
        meaning = f"{', '.join(f'`{each}`' for each in option.type.choices)}. {meaning}"
    flags = flags.replace("INTEGER RANGE", "N").replace("INTEGER", "N")
    return f"| `{flags}` | {_without_tags(meaning)} |"


def _remark(found: re.Match[str]) -> str:
    """Of what click puts in brackets, the default and the need; not the range."""
    if "required" in found[0]:
        return " Required."
    return f" {found[1].capitalize()}." if found[1] else ""


def _without_tags(text: str) -> str:
    """Outside backticks, Qt would take `</w>` for a tag."""
    return re.sub(r"[^\s`]*<[/\w][^>]*>[^\s.]*", r"`\g<0>`", text)


if __name__ == "__main__":
    resource("manual", "commands.md").write_text(page(), encoding="utf-8", newline="\n")
