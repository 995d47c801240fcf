"""Searching a column of strings by substring or by regular expression."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import regex

from workbench.core.arrays import Flags
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import equivalents, normalized

TIME_LIMIT = 2.0  # seconds for each batch
_BATCH_BYTES = 1 << 15
_SHORT = 16  # too few characters to backtrack over for long; a time limit triples the cost
# What could tell a line in a text from a text of its own: look-arounds, flags and text anchors.
# A look-around for plain letters cannot.
_SEES_BEYOND = regex.compile(r"\((?:\?(?!:|i\)|<?[=!][\w▁|]+\))|\*)|\\[AZzGK]")
# What `re` reads otherwise than `regex`: classes by letter, flags, fuzzy, POSIX and set syntax.
_NOT_FOR_RE = regex.compile(r"\\[A-Za-z]|\(\?[A-Za-z-]|\{[^\d,]|\[[:\[]|--|&&|~~|\|\|")
_BACK_REFERENCE = regex.compile(r"\\[1-9]")  # slow in one long text
# In a pattern: an escape or a group's name, a class of characters, or letters.
_PARTS = regex.compile(
    r"(?s)\\[pPNg][{<][^}>]*|\\.|\(\?P?[<=]\w+|(?P<set>\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*+\])"
    r"|(?P<letters>[\p{L}\p{M}]+)"
)


def matching(strings: Strings, query: str, as_regex: bool = False) -> Flags:
    """Composed and decomposed spellings find each other."""
    if not query:
        return np.ones(len(strings), np.bool_)
    if as_regex:
        try:
            regex.compile(query)
            regex.compile(query := _PARTS.sub(_however_composed, query))
        except (regex.error, RecursionError, OverflowError) as error:
            raise WorkbenchError(f"This is not a valid regular expression: {error}.") from None
        return _searched(strings, query)
    letters = equivalents(query)
    if any(len(forms) > 1 for forms in letters):
        return _searched(strings, "".join(map(_any_of, letters)))
    return strings.containing(query.encode(errors="replace"))


def _any_of(forms: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, forms))})" if len(forms) > 1 else re.escape(forms[0])


def _however_composed(part: "regex.Match[str]") -> str:
    text = part[0]
    if text.isascii() or not (part["set"] or part["letters"]):
        return text
    if part["letters"]:
        return "".join(map(_any_of, equivalents(text)))
    # Some letters come apart in NFC, which would undo a range.
    text = min(text, normalized("NFC", text), key=len)
    if text.startswith("[^"):
        return text
    apart = [form for c in text for form in equivalents(c)[0] if len(form) > 1]
    return f"(?:{'|'.join([*map(re.escape, apart), text])})"


def _searched(strings: Strings, query: str) -> Flags:
    flags = np.zeros(len(strings), np.bool_)
    together = not (_SEES_BEYOND.search(query) or _BACK_REFERENCE.search(query))
    quick = _quick_search(query)
    try:
        for rows in strings.batches(_BATCH_BYTES):
            batch, found = strings.take(rows), None
            # A batch with a line feed or NUL, as among byte tokens, must not slow the others.
            if together and (lines := batch.as_lines()) and "\0" not in lines:
                found = _search_together(lines, len(batch), query)
                together = found is not None
            flags[rows] = _search_each(batch, query, quick) if found is None else found
    except TimeoutError:
        raise WorkbenchError(
            "This regular expression takes too long. A repeat inside a repeat is the usual cause."
        ) from None
    return flags


def _search_together(lines: str, count: int, query: str) -> Flags | None:
    """One pass over the strings as lines, which marks each match. None if a match left its line."""
    with suppress(TimeoutError):  # backtracking across lines says nothing about single strings
        pattern = regex.compile(f"(?:{query})[^\\n]*", regex.MULTILINE)
        marked = pattern.sub("\0", lines[:-1], concurrent=False, timeout=0.05)
        data = np.frombuffer(f"\n{marked}\n".encode(), np.uint8)
        ends = np.flatnonzero(data == ord("\n"))[1:]
        if len(ends) == count:
            return np.asarray(data[ends - 1] == 0)
    return None


def _quick_search(query: str) -> Callable[[str], object]:
    """A search without a time limit. On short strings `re` is three times as fast."""
    with suppress(re.error):
        if not _NOT_FOR_RE.search(query):
            return re.compile(query).search
    return regex.compile(query).search


def _search_each(strings: Strings, query: str, quick: Callable[[str], object]) -> list[bool]:
    search, deadline = regex.compile(query).search, time.monotonic() + TIME_LIMIT
    texts, found = strings.tolist(), list[bool]()
    for first in range(0, len(texts), 128):
        if time.monotonic() > deadline:
            raise TimeoutError
        found += [
            bool(quick(text) if len(text) <= _SHORT else search(text, timeout=TIME_LIMIT))
            for text in texts[first : first + 128]
        ]
    return found
