"""Turning JSON data into the types that a dataclass declares, or refusing it."""

import reprlib
from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

_SCALARS = {bool: (bool, int), int: (int,), float: (float, int), NoneType: (NoneType,)}
_hints = cache(get_type_hints)


def shaped(kind: Any, value: Any) -> Any:
    """`value` as `kind`, with tuples and dataclasses made. Raises `ValueError` if it is not one."""
    if kind is str and isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair
        return value
    if kind in _SCALARS:
        if type(value) in _SCALARS[kind]:
            return value
    elif isinstance(kind, type) and is_dataclass(kind):
        if isinstance(value, kind):
            return value
        if isinstance(value, dict):
            hints = _hints(kind)
            return _made(kind, {name: shaped(hints.get(name), value[name]) for name in value})
    elif isinstance(kind, type) and kind is not str and isinstance(value, kind):
        return value
    elif origin := get_origin(kind):
        return _generic(origin, get_args(kind), value)
    raise _misfit(value)


def _made(kind: type, values: dict[str, Any]) -> Any:
    try:
        return kind(**values)
    except TypeError:
        raise ValueError(f"a {kind.__name__} is incomplete") from None


def _generic(origin: Any, parts: tuple[Any, ...], value: Any) -> Any:
    if origin is Literal and value in parts:
        return value
    if origin in (Union, UnionType):
        for part in parts:
            try:
                return shaped(part, value)
            except ValueError:
                continue
    if origin in (tuple, list, Sequence) and isinstance(value, list | tuple):
        if origin is not tuple or parts[-1] is ...:
            items = [shaped(parts[0], item) for item in value]
            return tuple(items) if origin is tuple else items
        if len(parts) == len(value):
            return tuple(map(shaped, parts, value))
    raise _misfit(value)


def _misfit(value: Any) -> ValueError:
    return ValueError(f"{reprlib.repr(value)} is out of place")
