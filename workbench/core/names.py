"""Names of corpora, tokenizers and gold sets. Two that look alike count as the same."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import Protocol, TypeVar

import regex

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.wording import printable

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}]")
_STRAY_SPACE = regex.compile(r"\A\s|\s\s|\s\Z")


def _looks(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def look_alike(name: str, taken: Collection[str]) -> str | None:
    looks = _looks(name)
    return next((other for other in taken if _looks(other) == looks), None)


def check_new(kind: str, name: str, taken: Collection[str]) -> None:
    if not _looks(name) or _UNPRINTABLE.search(name):
        raise WorkbenchError(f"A {kind} needs a name of printable characters.")
    if _STRAY_SPACE.search(_INVISIBLE.sub("", name)):
        raise WorkbenchError(
            f"A {kind}'s name cannot begin or end with a space, or hold two in a row."
        )
    if same := look_alike(name, taken):
        alike = "" if same == name else ", and the new name looks just like it"
        raise WorkbenchError(f"A {kind} named “{same}” exists already{alike}. Choose another name.")


def tidy(text: str) -> str:
    """A name that is fit for use, from that of a file."""
    words = _UNPRINTABLE.sub(" ", printable(text)).split()
    return " ".join(filter(_looks, words)) or "unnamed"


def free_name(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or the first of `wanted-2`, `wanted-3` … that is free."""
    wanted, looks = tidy(wanted), set(map(_looks, taken))
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in range(1, len(taken) + 2))
    return next(name for name in names if _looks(name) not in looks)


def as_stored(typed: str, known: Collection[str]) -> str:
    """The one known name that is the typed one in another Unicode form, or else the typed one."""
    composed = unicodedata.normalize("NFC", typed)
    same = [name for name in known if unicodedata.normalize("NFC", name) == composed]
    return same[0] if len(same) == 1 else typed


class HasName(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=HasName)


def find_named(kind: str, name: str, among: Iterable[N]) -> N:
    """The name may be typed composed or decomposed."""
    known = {each.name: each for each in among}
    if (name := as_stored(name, known)) not in known:
        raise unknown_name(kind, name, known)
    return known[name]
