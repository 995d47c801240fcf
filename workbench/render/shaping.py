"""Text of one direction, shaped whole, and the places between its characters."""

from functools import cached_property

import regex
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextLayout, QTextOption

_UNDRAWABLE = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}]")
_FORMAT = regex.compile(r"\p{Cf}")


def drawable(text: str) -> str:
    """With spaces for control characters and line ends."""
    return _UNDRAWABLE.sub(" ", text)


class ShapedRun:
    """Places are measured from its left edge, which is `left` in the layout."""

    def __init__(self, text: str, font: QFont, mirrored: bool) -> None:
        self._text, direction = text, Qt.LayoutDirection
        self.layout, option = QTextLayout(text, font), QTextOption(Qt.AlignmentFlag.AlignAbsolute)
        option.setTextDirection(direction.RightToLeft if mirrored else direction.LeftToRight)
        option.setFlags(QTextOption.Flag.IncludeTrailingSpaces)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        self.layout.setTextOption(option)
        self.layout.beginLayout()
        self._line = self.layout.createLine()
        self._line.setLineWidth(1e5)
        self.layout.endLayout()
        self.left, right = sorted((self._x(0), self._x(len(text))))
        self.width, self.ascent = right - self.left, self._line.ascent()

    def cursor(self, offset: int) -> float:
        """Where a text cursor would stand, which is never inside a cluster."""
        return self._x(offset) - self.left

    @cached_property
    def places(self) -> list[float]:
        """For every offset. A cluster, such as a Hindi syllable, is shared among its characters."""
        places = [self.cursor(0)]
        for cluster in regex.finditer(r"\X", self._text):
            seen = [not _FORMAT.match(character) for character in cluster[0]]
            step = (self.cursor(cluster.end()) - places[-1]) / max(sum(seen), 1)
            for takes_room in seen:
                places.append(places[-1] + step * takes_room)
        return places

    def _x(self, offset: int) -> float:
        units = len(self._text[: max(0, offset)].encode("utf-16-le")) // 2
        return float(self._line.cursorToX(units)[0])  # type: ignore[index]
