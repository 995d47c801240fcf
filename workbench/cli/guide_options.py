"""The flags that choose a guide, for the commands that learn entries."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from workbench.cli.output import PATH

if TYPE_CHECKING:
    from workbench.project import GuideRequest

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS = [
    click.option(
        "--guide",
        "guide_sources",
        multiple=True,
        metavar="GOLD",
        help="A gold file, or a gold set's name. All words are cut as it would cut them, and no "
        "entry is learned across a cut. Repeat it for each.",
    ),
    click.option(
        "--affixes",
        "affix_files",
        multiple=True,
        type=PATH,
        help="A file of affixes to guide by, written as in -lar and un-. Repeatable.",
    ),
    click.option("--affix", "typed_affixes", multiple=True, help="One such affix. Repeatable."),
    click.option(
        "--hold-out-guide/--whole-guide",
        "guide_hold_out",
        default=None,
        help="Keep a tenth of the guide's words for scoring (the default), or learn from all.",
    ),
    click.option(
        "--generalise/--no-generalise",
        default=None,
        help="Cut words that the guide lacks too (the default), or only its own.",
    ),
]


def guide_options(command: F) -> F:
    """The command takes them among its `**options`, and gives those to `take_guide`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def take_guide(options: dict[str, Any]) -> GuideRequest:
    """Takes the guide's flags out of `options`."""
    from workbench.project import GuideRequest
    from workbench.training import read_affixes

    listed = (affix for path in options.pop("affix_files") for affix in read_affixes(path))
    return GuideRequest(
        options.pop("guide_sources"),
        (*listed, *options.pop("typed_affixes")),
        options.pop("guide_hold_out"),
        options.pop("generalise"),
    )
