"""Numbers and names as people read them."""

import math


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 line`, `2,000 lines`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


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


def printable(name: str) -> str:
    """A file name that may hold bytes of an old encoding, as valid text."""
    return name.encode(errors="replace").decode()
