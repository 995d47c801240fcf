"""Lines of text with their cuts written in."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from workbench.core.packed.strings import Strings
from workbench.tokenizer.tokenizer import TokenSpan

if TYPE_CHECKING:
    from workbench.tokenizer.batch.places import PlacedLines

JOINER = "@@ "
_WHITE, _BREAK = re.compile(r"\s"), re.compile(r"[\r\n]")
# Between two @ of the text that would pass for a joiner. A real one there keeps them apart.
_FALSE_JOINER = re.compile(r"(?<=@)(?=@(?: |\Z))")


def _as_bytes(found: re.Match[str]) -> str:
    return "".join(f"<0x{byte:02X}>" for byte in found[0].encode())


def with_joiners(line: str, tokens: Iterable[TokenSpan]) -> str:
    """The line as it was, with `@@ ` at each cut inside a word. A character is never parted."""
    cuts, reach = {found.start() for found in _FALSE_JOINER.finditer(line)}, 0
    for _, start, end in tokens:
        if 0 < start < len(line) and start >= reach and " " not in line[start - 1 : start + 1]:
            cuts.add(start)
        reach = max(reach, end)
    parts = (line[start:end] for start, end in pairwise([0, *sorted(cuts), len(line)]))
    return _BREAK.sub(_as_bytes, JOINER.join(parts))


def lines_with_joiners(lines: Strings, placed: "PlacedLines") -> bytes:
    """`with_joiners` for many lines, each with a line feed after it."""
    from workbench.core.packed.string_kernels import pack

    text = pack(lines, "\n", after=True)
    characters = np.flatnonzero(text.data & 0xC0 != 0x80)  # the byte at which each begins
    shifts = np.repeat(characters.searchsorted(text.starts), placed.ids.lengths)
    starts, ends = characters[placed.starts + shifts], characters[placed.ends + shifts]
    cuts = starts[starts >= np.maximum.accumulate(np.append(0, ends))[:-1]]
    edge = text.data == ord(" ")
    edge[text.ends - 1] = True
    cuts = cuts[~edge[cuts - 1] & ~edge[cuts] & (np.diff(cuts, prepend=-1) > 0)]
    signs = np.flatnonzero(text.data == ord("@"))
    if len(false := signs[(text.data[signs - 1] == ord("@")) & edge[signs + 1]]):
        cuts = np.union1d(cuts, false)
    parts = Strings.between(text.data, np.concatenate([[0], cuts, [len(text.data)]]))
    joined = pack(parts, JOINER, np.arange(len(parts)) > 0).data.tobytes()
    if joined.count(b"\n") == len(lines) and b"\r" not in joined:
        return joined
    bounds = np.append(0, text.ends + len(JOINER) * cuts.searchsorted(text.ends)).tolist()
    each = (joined[start : end - 1].decode() for start, end in pairwise(bounds))
    return "".join(_BREAK.sub(_as_bytes, line) + "\n" for line in each).encode()


def as_piece(token: str) -> str:
    """White space in a token would look like the space between two."""
    return _WHITE.sub(_as_bytes, token)
