"""Whether this computer's fonts can show a text."""

from collections.abc import Mapping

from PySide6.QtGui import QTextLayout

from workbench.render.fonts import font_for


def scripts_without_font(samples: Mapping[str, str]) -> list[str]:
    """`samples` holds letters by script. It is slow where Qt has to try every font."""
    return [script for script, letters in samples.items() if not _can_show(letters)]


def _can_show(text: str) -> bool:
    layout = QTextLayout(text, font_for(text))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())
