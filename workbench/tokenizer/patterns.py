"""Regular expressions from users and from files, which may take for ever.

A tokenizer.json is written for Oniguruma, and tiktoken's patterns for Rust's fancy-regex. Where
their syntax means something else in Python, it is translated; what has no translation is refused.
"""

import re
import time
from functools import lru_cache
from typing import Literal

import regex

from workbench.core.errors import WorkbenchError

REGEX_SECONDS = 2.0  # for each line, and as much again for each million characters
Span = tuple[int, int]
Syntax = Literal["python", "oniguruma", "fancy"]

_PART = re.compile(
    r"(?s)\\[xpP]\{[^}]*\}|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\.|\[:\^?\w+:\]|\[\^?\]?"
    r"|\(\?[a-z-]+[:)]|\{\d*,?\d*\}[+?]?|&&|--|."
)
_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"  # Oniguruma's has no ZWNJ or ZWJ
_BARE_WORD = f"[{_WORD}²³¹¼½¾]"  # outside a class, it takes Latin-1 from a table of its own
_ESCAPES = {r"\h": "[0-9A-Fa-f]", r"\H": "[^0-9A-Fa-f]", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
_IN_CLASS = {"|": r"\|", "~": r"\~"}
_ONIGURUMA_IN_CLASS = {r"\w": _WORD, r"\W": f"[^{_WORD}]", "--": r"-\-"}
_ONIGURUMA = {
    r"\w": _BARE_WORD,
    r"\W": f"[^{_BARE_WORD[1:]}",
    r"\b": "(?:(?<=W)(?!W)|(?<!W)(?=W))".replace("W", _BARE_WORD),
    r"\B": "(?:(?<=W)(?=W)|(?<!W)(?!W))".replace("W", _BARE_WORD),
}
_FANCY = {"^": r"\A", "$": r"\Z"}
_SAME_POSIX_CLASSES = ("[:alpha:]", "[:digit:]", "[:space:]")
# What the engines read differently, and `translated` leaves as it is.
_UNPORTABLE = regex.compile(
    r"\\[^\P{L}AaBbDdfHhnRrSstvWwZz]|\\x[89A-Fa-f].|\[:digit:\]|\{,\}"
    r"|\\[pP]\{\^?(?i:x_?digit|word|id[cs]|vs)\}"
)
_FUZZY = re.compile(r"(?<![\\pPx])\{[\d<=+,]*[deis][\d<=+,deis]*[:}]")
_FLAGS = re.compile(r"\(\?([a-z]*)[a-z-]*([:)])")
# Without case, only these are safe: the engines differ on i, on ß and ligatures, and on classes.
_CASE_TRAP = re.compile(r"(?i)[^\x00-\x7f]|i|s[st]|f[fl]|\\[pxu]|\[\^|\w-\w")
_PYTHON_WORD = _WORD + r"\x{200C}\x{200D}"


def literal(text: str) -> str:
    """An expression for just this text, in every syntax."""
    return re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", text)


@lru_cache(64)
def compiled(expression: str, syntax: Syntax = "python") -> "regex.Pattern[str]":
    # `^` and `$` match at every line break in the libraries that read the export.
    try:
        return regex.compile(translated(expression, syntax), regex.MULTILINE)
    except (regex.error, OverflowError, RecursionError, ValueError) as error:
        raise WorkbenchError(
            f"The regular expression {expression[:200]} cannot be used: {error}."
        ) from None


def translated(expression: str, syntax: Syntax) -> str:
    if syntax == "python":
        return expression
    oniguruma = syntax == "oniguruma"
    outside = _ESCAPES | (_ONIGURUMA if oniguruma else _FANCY)
    inside = _ESCAPES | _IN_CLASS | (_ONIGURUMA_IN_CLASS if oniguruma else {})
    parts: list[str] = []
    opened: list[int] = []  # where each open group and class began
    depth, atom = 0, 0  # of classes; where the thing that a repeat would repeat began
    for part in _PART.findall(expression):
        new, begins = (inside if depth else outside).get(part, part), len(parts)
        if part.startswith(r"\x{"):
            new = rf"\U{int(part[3:-1], 16):08x}"
        elif depth and part.startswith("[:") and len(part) > 2:
            if not oniguruma or part not in _SAME_POSIX_CLASSES:
                raise ValueError(f"its class {part} means something else in Python")
        elif part[0] == "[" and not part.startswith("[:"):
            opened.append(begins)
            depth += 1
        elif (part == "]" and depth) or (part == ")" and not depth and opened):
            begins, depth = opened.pop(), max(depth - 1, 0)
        elif part[0] == "(" and not depth:
            new = part.replace("m", "s") if oniguruma else part  # its `m` lets a dot match all
            if not part.endswith(")"):
                opened.append(begins)
        elif oniguruma and not depth and re.fullmatch(r"\{.+\}\+|\{\d+\}\?", part):
            # A second repeat, where Python would read a possessive or a lazy one.
            parts[atom], new, begins = "(?:" + parts[atom], f"{part[:-1]}){part[-1]}", atom
        parts.append(new)
        atom = begins
    return "(?V1)" + "".join(parts)


def unportable(expression: str) -> str:
    """The first construct that Python's engine may read otherwise than a library's, if any."""
    parts = _PART.findall(expression)
    caseless, classes = [False], 0  # for each open group
    for at, part in enumerate(parts):
        if _UNPORTABLE.fullmatch(part) or (classes and part == "--" and parts[at - 1].isalnum()):
            return str(part)
        if part[0] == "[" and not (classes and part.startswith("[:")):
            classes += 1
        elif classes:
            classes -= part == "]"
        elif flags := _FLAGS.fullmatch(part):
            # Oniguruma takes the alternatives after a lone flag into its group.
            if "x" in part or (flags[2] == ")" and at):
                return str(part)
            caseless.append(caseless[-1] or "i" in flags[1])
            continue
        elif part == "(":
            caseless.append(caseless[-1])
        elif part == ")" and len(caseless) > 1:
            caseless.pop()
        if caseless[-1] and (trap := _CASE_TRAP.match("".join(parts[at : at + 3]))):
            return f"{trap[0]} under (?i)"
    fuzzy = _FUZZY.search(expression)
    return fuzzy[0] if fuzzy else ""


def check_portable(expression: str, syntax: Syntax) -> None:
    """For a pattern that is being imported. One that a project holds goes on cutting as it did."""
    compiled(expression, syntax)
    if syntax != "python" and (construct := unportable(expression)):
        raise WorkbenchError(
            f"The regular expression {expression[:200]} cannot be used: its {construct} means "
            "something else in Python."
        )


def python_as_oniguruma(expression: str) -> str:
    """With Python's word characters, which include ZWNJ and ZWJ, spelled out."""
    inside = {r"\w": _PYTHON_WORD, r"\W": f"[^{_PYTHON_WORD}]"}
    outside = {
        old: new.replace(_BARE_WORD[1:], _PYTHON_WORD + "]") for old, new in _ONIGURUMA.items()
    }
    parts, in_class = [], False
    for part in _PART.findall(expression):
        parts.append((inside if in_class else outside).get(part, part))
        in_class = part != "]" if in_class else part[0] == "[" and not part.startswith("[:")
    return "".join(parts)


def means_the_same(expression: str, syntax: Syntax, other: Syntax) -> bool:
    """A user's own expression is otherwise taken at its word; the export's check then tries it."""
    if unportable(expression):
        return False
    try:
        return syntax == "python" or translated(expression, syntax) == translated(expression, other)
    except ValueError:
        return False


def find_spans(expression: str, syntax: Syntax, text: str) -> list[Span]:
    seconds = REGEX_SECONDS * (1 + len(text) / 1e6)
    try:
        return _as_in_rust(compiled(expression, syntax), text, seconds)
    except TimeoutError:
        raise WorkbenchError(
            f"The regular expression {expression} passed its time limit of "
            f"{seconds:.0f} s on the line that begins “{text[:40]}”. Simplify it: "
            "a repeat inside a repeat is the usual cause."
        ) from None


def _as_in_rust(pattern: "regex.Pattern[str]", text: str, seconds: float) -> list[Span]:
    """There, no empty match follows another match, and nothing else begins at an empty one."""
    spans, deadline, at = list[Span](), time.monotonic() + seconds, 0
    while at <= len(text):
        found = pattern.finditer(text, at, timeout=max(deadline - time.monotonic(), 1e-3))
        at = len(text) + 1
        for match in found:
            start, end = match.span()
            if start < end or not spans or spans[-1][1] < start:
                spans.append((start, end))
            if start == end:
                at = end + 1
                break
        if time.monotonic() > deadline:
            raise TimeoutError
    return spans
