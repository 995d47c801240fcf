"""The training settings as options. An option that was not given is None or empty."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from workbench.tokenizer.settings import CHOICES, MEANINGS

F = TypeVar("F", bound=Callable[..., Any])

_NUMBER, _REPEAT = {"type": int, "metavar": "N"}, {"multiple": True, "more": "Repeat it for each."}
# By field of `Settings`. `flag` replaces the usual one, and `more` goes on after the meaning.
_OPTIONS: dict[str, dict[str, Any]] = {
    "size": _NUMBER,
    "merges": _NUMBER,
    "preset": {},
    "algorithm": {},
    "base": {},
    "boundary": {},
    "split": {"metavar": "SPLIT", "more": f"One of {', '.join(CHOICES['split'])}, regex:PATTERN."},
    "split_digits": {"flag": "--split-digits/--no-split-digits"},
    "normalize": {"metavar": "LIST", "more": f"none, or some of {','.join(CHOICES['normalize'])}."},
    "replacements": {"flag": "--replace", "nargs": 2, "metavar": "OLD NEW", **_REPEAT},
    "ties": {},
    "score": {},
    "min_gain": {"type": float, "metavar": "X"},
    "min_count": _NUMBER,
    "max_length": _NUMBER,
    "coverage": {"type": float, "metavar": "X"},
    "alphabet": {"metavar": "CHARS"},
    "byte_fallback": {"flag": "--byte-fallback/--no-byte-fallback"},
    "specials": {"flag": "--special", "metavar": "TOKEN", **_REPEAT},
    "protected": {"flag": "--protect", "metavar": "TEXT", **_REPEAT},
    "start_token": {"metavar": "TOKEN"},
    "end_token": {"metavar": "TOKEN"},
    "word_counts": {},
    "transliterate": {"flag": "--transliterate/--no-transliterate"},
    "ngram": _NUMBER,
    "shortlist": _NUMBER,
    "hold_out": {"flag": "--hold-out/--no-hold-out"},
}
# Those that describe a tokenizer rather than its training.
PIPELINE = (
    *("preset", "base", "boundary", "split", "split_digits", "normalize", "replacements"),
    *("alphabet", "byte_fallback", "specials", "protected", "start_token", "end_token"),
)


def settings_options(*names: str) -> Callable[[F], F]:
    """Adds the options of these settings to a command; of all, if none is named."""

    def add(command: F) -> F:
        for name in reversed(names or list(_OPTIONS)):
            options = dict(_OPTIONS[name]) or {"type": click.Choice(list(CHOICES[name]))}
            flag = options.pop("flag", "--" + name.replace("_", "-"))
            meaning = f"{MEANINGS[name]} {options.pop('more', '')}"
            command = click.option(flag, name, default=None, help=meaning, **options)(command)
        return command

    return add


def given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as values of `Settings` fields."""
    from workbench.text.unicode import unescape

    given = {name: value for name, value in options.items() if value not in (None, ())}
    if "normalize" in given:
        names = tuple(name.strip().lower() for name in given["normalize"].split(","))
        given["normalize"] = () if names == ("none",) else names
    if "replacements" in given:
        given["replacements"] = tuple(tuple(map(unescape, row)) for row in given["replacements"])
    return given
