"""The errors a user is meant to read."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import TypeVar

E = TypeVar("E", bound=BaseException)


class WorkbenchError(Exception):
    """A mistake or a limit. The message names the cause and, where there is one, the remedy."""


class Cancelled(Exception):
    """The user stopped the work."""


def explained(error: E) -> E | WorkbenchError:
    """The system's refusal of a named file is no fault of the product."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return WorkbenchError(f"Cannot use {error.filename}: {error.strerror}.")
    return error


def unknown_name(kind: str, name: str, known: Collection[str]) -> WorkbenchError:
    """The error for a name that is not among the known ones."""
    if close := get_close_matches(name, list(known), n=1):
        remedy = f"Did you mean “{close[0]}”?"
    elif known:
        remedy = f"Choose from: {', '.join(known)}."
    else:
        remedy = "There is none yet."
    return WorkbenchError(f"There is no {kind} named “{name}”. {remedy}")
