"""How a token is shown to a person: nothing invisible, nothing mirrored, no replacement marks."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from workbench.core.unicode.properties import ZWJ, ZWNJ
from workbench.core.wording import contained

_TIP_LINES = 12
SPACE_SIGN = "␣"
NO_FIGURE = "–"
WARNING_SIGN = "⚠"
_LRI, _RLI, _PDI = "\u2066", "\u2067", "\u2069"
_NAMES = {
    ZWNJ: "ZWNJ",
    ZWJ: "ZWJ",
    "\t": "TAB",
    "\u00a0": "NBSP",
    "\u00ad": "SHY",
    "\u200b": "ZWSP",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\ufeff": "BOM",
}
_UNSEEN = regex.compile(r"[\uDC80-\uDCFF]+|[\s\p{C}\p{Default_Ignorable_Code_Point}]")
_LEADING_MARK = regex.compile(rf"(?:^|(?<=[▁{SPACE_SIGN}{_PDI}\]›]))(?=\p{{M}})(.)")
_ARABIC = regex.compile(r"\p{Script_Extensions=Arabic}")
_RIGHT_TO_LEFT = regex.compile(r"[[\p{Bidi_Class=R}\p{Bidi_Class=AL}]--\p{C}]", regex.V1)
_JOINS_FORWARD = regex.compile(r"(?r)[\p{jt=D}\p{jt=C}\p{jt=L}]\p{jt=T}*\Z")
_JOINS_BACK = regex.compile(r"\p{jt=T}*[\p{jt=D}\p{jt=C}\p{jt=R}]")
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
# A right-to-left phrase with its marks, or any one character.
_DIRECTED = regex.compile(rf"(?s){_RTL}(?:[\p{{M}}\u200c\u200d]| *{_RTL})*|.")
_ENGLISH = regex.compile(r"[a-z]{2}")
_STRAY_BYTES = range(0xDC80, 0xDD00)  # where `surrogateescape` puts bytes that are not UTF-8
_STRAY_BYTE = regex.compile(r"[\uDC80-\uDCFF]+")
# What cannot be seen and is no part of a word. `re` scans a whole corpus faster than `regex`.
CONTROLS = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff]"
)


@dataclass(frozen=True)
class Surface:
    """What a token stands for: its bytes, and the boundary marks around them."""

    data: bytes
    before: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        """Its characters; a byte that forms none becomes a lone surrogate."""
        return self.data.decode(errors="surrogateescape")

    @property
    def readable(self) -> str:
        """Its characters, with stray bytes in hex."""
        return _STRAY_BYTE.sub(lambda match: name_of(match[0]), self.text)

    @property
    def partial(self) -> bool:
        return any(ord(character) in _STRAY_BYTES for character in self.text)


def or_dash(value: float | None, shown: Callable[[float], str]) -> str:
    """A figure, or a dash where there was nothing to measure."""
    return NO_FIGURE if value is None else shown(value)


def is_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


def name_of(unseen: str) -> str:
    """`[ZWNJ]` or `[U+000A]` for a character, `‹EC 82›` for a run of stray bytes."""
    if unseen == " ":
        return SPACE_SIGN
    if ord(unseen[0]) in _STRAY_BYTES:
        return f"‹{unseen.encode(errors='surrogateescape').hex(' ').upper()}›"
    return f"[{_NAMES.get(unseen) or f'U+{ord(unseen):04X}'}]"


def plain_text(token: Surface | str) -> str:
    """A token with everything unseen named, for terminals, searching and files."""
    surface = _as_surface(token)
    return surface.before + _UNSEEN.sub(lambda m: name_of(m[0]), surface.text) + surface.after


def with_controls_named(line: str) -> str:
    """Running text, in which spaces and joiners stay as they are."""
    return regex.sub(f"{CONTROLS.pattern}|[\t\n]", lambda unseen: name_of(unseen[0]), line)


def isolated(text: str) -> str:
    """Text that keeps its own direction inside a sentence, and does not disturb the sentence's."""
    return f"{_RLI if is_right_to_left(text) else _LRI}{contained(text)}{_PDI}"


def anchored(sentence: str) -> str:
    """With a left-to-right mark after each isolate and each right-to-left name.

    Without, the numbers and commas between two of them are mirrored.
    """
    depth, parts = 0, []
    for part in _DIRECTED.findall(contained(sentence)):
        depth += (part in (_LRI, _RLI)) - (part == _PDI)
        parts.append(
            part + ("\u200e" if not depth and (part == _PDI or is_right_to_left(part)) else "")
        )
    return "".join(parts)


def left_to_right(text: str) -> str:
    """An English sentence that begins with a Persian name would be mirrored whole."""
    return "\n".join(
        f"\u200e{anchored(line)}" if is_right_to_left(line) and _ENGLISH.search(line) else line
        for line in contained(text).split("\n")
    )


def without_isolates(sentence: str) -> str:
    """For terminals and JSON, which would show the direction marks or trip over them."""
    return contained(sentence).translate(dict.fromkeys(map(ord, (_LRI, _RLI, _PDI))))


def joins(left: str, right: str) -> bool:
    """Whether cursive letters connect where one text meets the next."""
    return bool(_JOINS_FORWARD.match(left) and _JOINS_BACK.match(right))


def display_texts(tokens: Sequence[Surface]) -> list[str]:
    """Consecutive tokens, whose letters keep the forms that they have in the word."""
    texts = [token.text for token in tokens]
    joined = [False, *(joins(left, right) for left, right in pairwise(texts)), False]
    return [display_text(token, *joined[at : at + 2]) for at, token in enumerate(tokens)]


@lru_cache(4096)  # tables and figures ask for the same tokens at every paint
def display_text(token: Surface | str, join_before: bool = False, join_after: bool = False) -> str:
    """A token for the screen. Marks and names stay in reading order in right-to-left tokens."""
    surface = _as_surface(token)
    mirrored = is_right_to_left(surface.text)

    def upright(label: str) -> str:
        return f"{_LRI}{label}{_PDI}" if mirrored and len(label) > 1 else label

    body = _UNSEEN.sub(lambda match: upright(name_of(match[0])), surface.text)
    body = _LEADING_MARK.sub(lambda m: ("ـ" if _ARABIC.match(m[1]) else "◌") + m[1], body)
    if mirrored:  # touching a letter, ▁ would pass for the stroke that joins it
        body = body.replace("▁", "▁\u200a")
    text = upright(surface.before) + ZWJ * join_before + body + ZWJ * join_after
    text += upright(surface.after)
    return f"{_RLI}{text}{_PDI}" if mirrored else text


def describe_characters(text: str) -> list[str]:
    """One line for each character: its code point and its Unicode name."""
    return [
        f"byte {ord(character) & 0xFF:02X}, part of a character"
        if ord(character) in _STRAY_BYTES
        else f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".rstrip()
        for character in text
    ]


def _as_surface(token: Surface | str) -> Surface:
    return Surface(token.encode(errors="surrogateescape")) if isinstance(token, str) else token


def in_quotes(name: str) -> str:
    """A name for a sentence, whose direction it must not disturb."""
    return f"“{name if name.isascii() else isolated(name)}”"


@lru_cache(1024)
def surface_tip(surface: Surface, token_id: int) -> str:
    characters = describe_characters(surface.text[: _TIP_LINES + 1])
    more = ["…"] if len(characters) > _TIP_LINES else []
    return "\n".join([f"{display_text(surface)}   id {token_id}", *characters[:_TIP_LINES], *more])
