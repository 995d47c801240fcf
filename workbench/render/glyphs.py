"""Whether this computer's fonts can show a text."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from PySide6.QtGui import QTextLayout

from workbench.core.unicode.scripts import NEUTRAL, OTHER, classify
from workbench.render.fonts import font_for


def scripts_without_font(samples: Mapping[str, str]) -> list[str]:
    """`samples` holds letters by script. It is slow where Qt has to try every font."""
    return [script for script, letters in samples.items() if not _can_show(letters)]


@lru_cache(1024)
def _can_show(text: str) -> bool:
    layout = QTextLayout(text, font_for(text))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


_TRIED = 20  # letters of each script


def font_warning(text: str) -> str:
    """Names the scripts of a text that would show as boxes. Nothing, if there is none."""
    letters: dict[str, str] = {}
    for character, script in sorted(classify(text).items()):
        if script == OTHER:  # a letter's name begins with its script's
            script = unicodedata.name(character, "").partition(" ")[0].title() or "a rare script"
        if script not in NEUTRAL and len(letters.setdefault(script, "")) < _TRIED:
            letters[script] += character
    missing = ", ".join(scripts_without_font(letters))
    return f"No font is installed for {missing}, so it shows as boxes." if missing else ""
