"""Fonts by language. Left to itself, Qt shows Chinese in Japanese forms and Persian in DejaVu."""

from functools import cache

import regex
from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

_ARABIC = ("Vazirmatn", "Noto Sans Arabic UI", "Noto Sans Arabic", "Noto Naskh Arabic")
_KOREAN = ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo")
_JAPANESE = ("Noto Sans CJK JP", "Yu Gothic UI", "Hiragino Sans")
_CHINESE = ("Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC")
_HANGUL, _KANA = regex.compile(r"\p{Hangul}"), regex.compile(r"[\p{Hiragana}\p{Katakana}]")


@cache
def _installed() -> frozenset[str]:
    return frozenset(QFontDatabase.families())


def families(first: str, sample: str = "") -> list[str]:
    """A family, then those for other scripts, with the ideographs of the sample's language."""
    han = _KOREAN if _HANGUL.search(sample) else _JAPANESE if _KANA.search(sample) else _CHINESE
    # DejaVu comes before the East Asian fonts for its ▁, which in them is as wide as an ideograph.
    wanted = (*_ARABIC, "DejaVu Sans", *han, *_KOREAN, *_JAPANESE)
    return [first, *dict.fromkeys(family for family in wanted if family in _installed())]


def interface_font() -> QFont:
    # Qt warns of each family that it passes over on its way to one for an Indic script.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
    font = QGuiApplication.font()
    # DejaVu has Arabic letters of its own, which would shadow the better ones.
    generic = font.family().startswith(("DejaVu", "Sans")) and "Noto Sans" in _installed()
    font.setFamilies(families("Noto Sans" if generic else font.family()))
    if generic:
        font.setPointSizeF(max(font.pointSizeF(), 9.5))
    return font


def font_for(sample: str = "", scale: float = 1.0, bold: bool = False) -> QFont:
    font = QGuiApplication.font()
    font.setFamilies(families(font.family(), sample))
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font
