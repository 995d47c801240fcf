"""Checking data that comes from a file, before anything relies on it."""

import json
from typing import Any

import msgspec


class Invalid(ValueError):
    """What is wrong with the data. Whoever read the file turns it into a message."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Invalid(otherwise)


def convert(value: object, kind: Any) -> Any:
    """Plain data as the dataclasses and tuples that `kind` declares."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise Invalid(str(error)) from None


def parse(text: str, kind: Any) -> Any:
    try:
        value = json.loads(text)
        if "\\u" in text:  # JSON can spell half a surrogate pair
            json.dumps(value, ensure_ascii=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise Invalid(str(error)) from None
    return convert(value, kind)
