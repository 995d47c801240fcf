"""The errors a user is meant to read."""

from collections.abc import Collection
from difflib import get_close_matches


class WorkbenchError(Exception):
    """A mistake or a limit. The message names the cause and, where there is one, the remedy."""


class Cancelled(Exception):
    """The user stopped the work."""


def unknown_name(kind: str, name: str, known: Collection[str]) -> WorkbenchError:
    """The error for a name that is not among the known ones."""
    if close := get_close_matches(name, list(known), n=1):
        remedy = f"Did you mean “{close[0]}”?"
    elif known:
        remedy = f"Choose from: {', '.join(known)}."
    else:
        remedy = "There is none yet."
    return WorkbenchError(f"There is no {kind} named “{name}”. {remedy}")
