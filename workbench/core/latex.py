"""Any text as LaTeX. What the usual fonts lack is wrapped in a command for its script."""

import unicodedata
from dataclasses import dataclass, field
from itertools import groupby

from workbench.core.unicode.scripts import JOINERS, MARKS, NEUTRAL, OTHER, classify

_SPELLED = {
    **{character: f"\\{character}" for character in "_%#$&{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',
    # Bare, these would be read as part of the line break before them, or make a ligature.
    **{character: f"{{{character}}}" for character in "[]*"},
    "-": "-{}",
    "▁": r"\rule{.55em}{.12ex}",
    "␣": r"\textvisiblespace{}",
    "⚠": r"\dag{}",
    "‹": r"$\langle$",
    "›": r"$\rangle$",
    "−": "$-$",
    "×": r"$\times$",
    "\u200a": r"\,",
    "\u2069": "}",
}
_OPENING = {"\u2066": "LeftToRight", "\u2067": "RightToLeft", "\u2068": "LeftToRight"}
_IN_EVERY_FONT = set("–—…“”‘’·§±°¡¿áàâäãåæçéèêëíìîïñóòôöõøúùûüýÿßÁÀÂÄÃÅÆÇÉÈÊËÍÌÎÏÑÓÒÔÖÕØÚÙÛÜÝ")
_SYMBOLS = "Symbols"
_FONTS = {
    "Arabic": "Noto Naskh Arabic",
    "Hangul": "Noto Sans CJK KR",
    "Han": "Noto Sans CJK SC",
    "Bopomofo": "Noto Sans CJK TC",
    "Hiragana": "Noto Sans CJK JP",
    "Katakana": "Noto Sans CJK JP",
    "Tibetan": "Noto Serif Tibetan",
    "Nko": "Noto Sans NKo",
    **dict.fromkeys(("Latin", "Greek", "Cyrillic"), "Noto Serif"),
    _SYMBOLS: "DejaVu Sans",
}
# Unicode files these under no script, but only one script's fonts have them.
_BLOCKS = {"Arabic": (0x600, 0x6FF), "Devanagari": (0x900, 0x97F), "Latin": (0x80, 0x36F)}
# The scripts whose letters change shape, and which fontspec knows by these names.
_SHAPED = """
    Adlam Arabic Bengali Devanagari Gujarati Gurmukhi Hebrew Kannada Khmer Lao Malayalam Mongolian
    Myanmar Oriya Sinhala Syriac Tamil Telugu Thaana Thai Tibetan
"""


@dataclass
class LatexWriter:
    """It notes the commands that its texts use, so that they can be defined before them."""

    definitions: dict[str, str] = field(default_factory=dict)

    def text(self, text: str) -> str:
        """Its isolates must be balanced."""
        parts = []
        for script, run in groupby(zip(text, _scripts(text), strict=True), lambda pair: pair[1]):
            characters = "".join(character for character, _ in run)
            if script:
                parts.append(f"{self._font(script)}{{{characters}}}")
            else:
                parts += map(self._character, characters)
        return "".join(parts)

    def preamble(self) -> list[str]:
        return [
            rf"\providecommand{{{command}}}[1]{{{body}}}"
            for command, body in self.definitions.items()
        ]

    def _character(self, character: str) -> str:
        if character not in _OPENING:
            return _SPELLED.get(character, character)
        direction = _OPENING[character]
        side = direction[0]
        self.definitions[f"\\in{direction}"] = rf"\mbox{{\TeXXeTstate=1 \begin{side} #1\end{side}}}"
        return f"\\in{direction}{{"

    def _font(self, script: str) -> str:
        command, font = f"\\in{script.replace(' ', '')}", _FONTS.get(script, f"Noto Sans {script}")
        shaping = f"[Script={script}]" if script in _SHAPED.split() else ""
        self.definitions[command] = rf"{{\fontspec{{{font}}}{shaping}#1}}"
        return command


def _scripts(text: str) -> list[str]:
    """For each character, the script whose font it needs, if any."""
    kinds = classify(text)
    scripts = [_script(character, kinds[character]) for character in text]
    for at, character in enumerate(text):
        # A mark or a joiner works only in the font of the letter beside it.
        if at and kinds[character] in (MARKS, JOINERS) and text[at - 1].isalpha():
            scripts[at] = scripts[at - 1] = scripts[at - 1] or "Latin"
        elif at and kinds[character] in (MARKS, JOINERS) and scripts[at - 1]:
            scripts[at] = scripts[at - 1]
    return scripts


def _script(character: str, kind: str) -> str:
    if character.isascii() or character in _SPELLED or character in _IN_EVERY_FONT:
        return ""
    if character in _OPENING:
        return ""
    if kind not in (*NEUTRAL, OTHER):
        return kind
    if unicodedata.east_asian_width(character) in "WF" and ord(character) <= 0xFFFF:
        return "Han"
    blocks = (name for name, (first, last) in _BLOCKS.items() if first <= ord(character) <= last)
    return next(blocks, _SYMBOLS)
