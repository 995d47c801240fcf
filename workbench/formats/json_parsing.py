"""`json.loads` in short steps. In one, it would hold the GIL, and so the window, for a whole file.

The outer levels go through the library's Python parsers, between whose steps other threads run.
Each entry and merge is still left to its parser in C.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

_Scanner = Callable[[str, int], tuple[Any, int]]  # the value at a position, and where it ends
_OUTER_LEVELS = 3  # the file, its model, and the model's entries or merges


def parse_json(text: str, parse_float: Callable[[str], float] = float) -> Any:
    decoder: Any = json.JSONDecoder(parse_float=parse_float)
    for _ in range(_OUTER_LEVELS):
        decoder.scan_once = _one_level_around(decoder.scan_once, decoder)
    return decoder.decode(text)


def _one_level_around(inner: _Scanner, decoder: Any) -> _Scanner:
    def scan(text: str, at: int) -> Any:
        if text.startswith("[", at):
            return decoder.parse_array((text, at + 1), inner)
        if text.startswith("{", at):
            return decoder.parse_object((text, at + 1), True, inner, None, _as_dict)
        return inner(text, at)

    return scan


def _as_dict(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs}  # noqa: C416  # `dict` would be one long step
