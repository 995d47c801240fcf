"""Numbers and names as people read them."""

import math
import re
from collections.abc import Sequence

_DIRECTION_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_ISOLATES, _POP_ISOLATE = "\u2066\u2067\u2068", "\u2069"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 line`, `2,000 lines`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def first_few(names: Sequence[str], most: int = 3) -> list[str]:
    """Of many, the first and then `9 more`."""
    if len(names) <= most + 1:
        return list(names)
    return [*names[:most], f"{len(names) - most:,} more"]


def duration(seconds: float) -> str:
    whole = max(1, math.ceil(seconds))
    return f"{whole} s" if whole < 90 else f"{round(whole / 60)} min"


def file_size(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} B"
    for unit in ("kB", "MB", "GB"):
        size /= 1000
        if size < 999.5:
            return f"{size:.{1 if size < 99.95 else 0}f} {unit}"
    return f"{size / 1000:,.1f} TB"


def percent(share: float) -> str:
    """A share that never rounds to nothing or to everything unless it is."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return f"{share:.1%}"


def contained(sentence: str) -> str:
    """With a name in the place of each direction control that could reach past a user's text.

    A name that holds U+202E would otherwise turn the rest of its sentence round, 577 into 775.
    """
    loose, opened = set[int](), list[int]()
    for control in _DIRECTION_CONTROL.finditer(sentence):
        if control[0] in _ISOLATES:
            opened.append(control.start())
        elif control[0] == _POP_ISOLATE and opened:
            opened.pop()
        else:
            loose.add(control.start())
    loose.update(opened)

    def shown(control: re.Match[str]) -> str:
        return f"[U+{ord(control[0]):04X}]" if control.start() in loose else control[0]

    return _DIRECTION_CONTROL.sub(shown, sentence) if loose else sentence


def printable(name: str) -> str:
    """A file name that may hold bytes of an old encoding, as valid text."""
    return name.encode(errors="replace").decode()


def without_flags(message: str) -> str:
    """Messages name a setting's flag in brackets, which means nothing in the window."""
    return re.sub(r" \(--[^)]*\)", "", message)
