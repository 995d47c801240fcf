"""The training settings as options. An option that was not given is None or empty."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from workbench.tokenizer.settings import CHOICES, MEANINGS

F = TypeVar("F", bound=Callable[..., Any])


def _option(name: str, flag: str = "", more: str = "", **options: Any) -> Callable[[F], F]:
    if name in CHOICES and "metavar" not in options:
        options["type"] = click.Choice(list(CHOICES[name]))
    flag = flag or "--" + name.replace("_", "-")
    return click.option(flag, name, default=None, help=f"{MEANINGS[name]} {more}", **options)


_OPTIONS: list[Callable[[Any], Any]] = [
    _option("size", type=int, metavar="N"),
    _option("merges", type=int, metavar="N"),
    _option("preset"),
    _option("algorithm"),
    _option("base"),
    _option("boundary"),
    _option("split", metavar="SPLIT", more=f"One of {', '.join(CHOICES['split'])}, regex:PATTERN."),
    _option("split_digits", "--split-digits/--no-split-digits"),
    _option(
        "normalize", metavar="LIST", more=f"none, or some of {','.join(CHOICES['normalize'])}."
    ),
    _option("ties"),
    _option("min_count", type=int, metavar="N"),
    _option("max_length", type=int, metavar="N"),
    _option("coverage", type=float, metavar="X"),
    _option("alphabet", metavar="CHARS"),
    _option("byte_fallback", "--byte-fallback/--no-byte-fallback"),
    _option("specials", "--special", metavar="TOKEN", multiple=True, more="Repeat it for each."),
    _option("hold_out", "--hold-out/--no-hold-out"),
]


def settings_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as values of `Settings` fields."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if "normalize" in given:
        names = tuple(name.strip().lower() for name in given["normalize"].split(","))
        given["normalize"] = () if names == ("none",) else names
    return given
