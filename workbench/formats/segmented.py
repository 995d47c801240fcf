"""Lines of text with their cuts written in."""

import re
from collections.abc import Iterable

from workbench.tokenizer.tokenizer import Placed

JOINER = "@@ "
_WHITE, _BREAK = re.compile(r"\s"), re.compile(r"[\r\n]")


def _as_bytes(found: re.Match[str]) -> str:
    return "".join(f"<0x{byte:02X}>" for byte in found[0].encode())


def with_joiners(line: str, tokens: Iterable[Placed]) -> str:
    """The line as it was, with `@@ ` at each cut inside a word. A character is never parted."""
    parts, done, reach = [], 0, 0
    for _, start, end in tokens:
        if done < start < len(line) and start >= reach and " " not in line[start - 1 : start + 1]:
            parts.append(line[done:start])
            done = start
        reach = max(reach, end)
    return _BREAK.sub(_as_bytes, JOINER.join([*parts, line[done:]]))


def as_piece(token: str) -> str:
    """White space in a token would look like the space between two."""
    return _WHITE.sub(_as_bytes, token)
