"""The training settings as options. An option that was not given is None or empty."""

from collections.abc import Sequence
from typing import Any

import click

from workbench.training import COMMON, Option

# Those that describe a tokenizer rather than its training.
PIPELINE = (
    *("preset", "base", "boundary", "split", "split_digits", "normalize", "replacements"),
    *("alphabet", "byte_fallback", "specials", "protected", "start_token", "end_token"),
)


# By the kind of an option.
_TYPES: dict[str, dict[str, Any]] = {
    "whole": {"type": int, "metavar": "N"},
    "number": {"type": float, "metavar": "X"},
    "share": {"type": float, "metavar": "X"},
    "text": {"metavar": "TEXT"},
    "tokens": {"metavar": "TOKEN", "multiple": True},
    "pairs": {"metavar": "OLD NEW", "nargs": 2, "multiple": True},
    "split": {"metavar": "SPLIT"},
    "steps": {"metavar": "LIST"},
    "balance": {"metavar": "BALANCE"},
}


def _as_flag(option: Option) -> click.Option:
    flag, details = option.spelled, dict(_TYPES.get(option.kind, {}))
    more = "Repeat it for each." if details.get("multiple") else ""
    if option.kind == "switch":
        flag += f"/--no-{flag.removeprefix('--')}"
    elif option.kind == "choice":
        details["type"] = click.Choice(list(option.choices))
    elif option.kind == "split":
        more = f"One of {', '.join(option.choices)}, regex:PATTERN."
    elif option.kind == "balance":
        more = "One of none, equal, temperature:A (from 0 to 1), parity."
    elif option.kind == "steps":
        more = f"none, or some of {','.join(option.choices)}."
    meaning = f"{option.meaning} {more}".strip()
    return click.Option([flag, option.name], default=None, help=meaning, **details)


class WithSettings(click.Command):
    """A command that takes settings. Their flags are made late, since that loads the trainers."""

    def __init__(self, *arguments: Any, settings: Sequence[str] = (), **keywords: Any) -> None:
        """Without names of settings, it takes all."""
        super().__init__(*arguments, **keywords)
        self._waiting: Sequence[str] | None = settings

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        from workbench.training import all_options

        if (names := self._waiting) is not None:
            options = [
                option for option in COMMON if option.name in names
            ] or all_options().values()
            self.params[-1:-1], self._waiting = map(_as_flag, options), None
        return super().get_params(ctx)


def given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as values of `Settings` fields."""
    from workbench.core import unescape

    given = {name: value for name, value in options.items() if value not in (None, ())}
    if "normalize" in given:
        names = tuple(name.strip().lower() for name in given["normalize"].split(","))
        given["normalize"] = () if names == ("none",) else names
    if "replacements" in given:
        given["replacements"] = tuple(tuple(map(unescape, row)) for row in given["replacements"])
    return given
