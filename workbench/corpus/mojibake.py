"""Text that was once decoded in the wrong encoding, and then saved that way."""

import re
from functools import cache, partial
from typing import NamedTuple

# By the encoding that was wrongly used: the lead bytes that betray it in a single character, the
# lead bytes of a run, and the least run. Real Russian and Arabic spell short runs by chance.
_MISREADINGS = {
    "cp1252": (b"\xc2\xc3", bytes(range(0xC2, 0xF0)), 2),
    "cp1251": (b"", b"\xd0\xd1", 3),
    "cp1256": (b"", b"\xd8\xd9\xda\xdb", 3),
}
_LOST = "\ufffd"
_ACCENTS_ONLY = re.compile("[À-ÖØ-öø-ÿ]{6,}")  # another alphabet, read as Western


class Garbled(NamedTuple):
    start: int
    end: int
    remark: str


@cache
def _bytes_of(encoding: str) -> dict[str, int]:
    """Windows reads the bytes that a code page lacks as control characters, as Latin-1 does."""
    table = {chr(byte): byte for byte in range(0x80, 0xA0)}
    return table | {bytes([b]).decode(encoding, "ignore") or chr(b): b for b in range(0x80, 0x100)}


@cache
def _pattern(encoding: str) -> re.Pattern[str]:
    def among(values: bytes | range) -> str:
        return f"[{''.join(c for c, byte in _bytes_of(encoding).items() if byte in values)}]"

    alone, leads, least = _MISREADINGS[encoding]
    tail = among(range(0x80, 0xC0))
    one = f"{among(leads)}{tail}{{1,2}}"
    # One lead first, which lets the search skip all other characters quickly.
    short = f"|(?<={among(alone)}){tail}|(?<=â)[€\x80]{tail}" if alone else ""
    return re.compile(f"{among(leads)}(?:{tail}{{1,2}}(?:{one}){{{least - 1},40}}{short})")


def find_garbled(text: str) -> Garbled | None:
    for encoding in _MISREADINGS:
        for found in _pattern(encoding).finditer(text):
            data = bytes(map(_bytes_of(encoding).__getitem__, found[0]))
            meant = data.decode(errors="ignore")
            if len(meant.encode()) >= 0.8 * len(data):
                return Garbled(*found.span(), f"probably “{meant[:20]}”")
    if (at := text.find(_LOST)) >= 0:
        return Garbled(at, at + 1, "a character was lost")
    for found in _ACCENTS_ONLY.finditer(text):
        if len(set(found[0])) > 4:
            return Garbled(*found.span(), "probably another script")
    return None


def repaired(text: str) -> str:
    """With the misread stretches decoded again. What was lost stays lost."""
    if not find_garbled(text):
        return text
    for encoding in _MISREADINGS:
        table = _bytes_of(encoding)
        if _pattern(encoding).search(text):
            text = re.sub(f"[{''.join(table)}]+", partial(_decoded, table), text)
    return text


def _decoded(table: dict[str, int], run: re.Match[str]) -> str:
    try:
        return bytes(map(table.__getitem__, run[0])).decode()
    except UnicodeDecodeError:
        return run[0]
