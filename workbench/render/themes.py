"""The colours: Okabe and Ito's colour-blind-safe hues, on a light or a dark ground."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from PySide6.QtGui import QColor, QGuiApplication, QPalette

SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A90A")


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    stripe: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    warning: str
    fills: tuple[str, ...]  # for neighbouring tokens, in turn
    broken: str  # for pieces of a character, and unknown tokens


LIGHT = Theme(
    window="#F3F4F6",
    panel="#FFFFFF",
    stripe="#F8F9FB",
    border="#DCE0E6",
    text="#1C2430",
    muted="#667080",
    accent="#0072B2",
    on_accent="#FFFFFF",
    selection="#D8EAF7",
    warning="#B34700",
    fills=("#CDE6F7", "#FBE4B4", "#C8EBDD"),
    broken="#F7CDBB",
)
DARK = Theme(
    window="#191C21",
    panel="#23272E",
    stripe="#272C34",
    border="#39404A",
    text="#E6E9EE",
    muted="#9AA4B2",
    accent="#56B4E9",
    on_accent="#10161C",
    selection="#2B4A63",
    warning="#F5A262",
    fills=("#27506E", "#6B5220", "#1F5948"),
    broken="#7A3A22",
)


_on_paper = ContextVar("on_paper", default=False)


@contextmanager
def on_paper() -> Iterator[None]:
    """This thread draws in light colours, whatever the window's."""
    token = _on_paper.set(True)
    try:
        yield
    finally:
        _on_paper.reset(token)


def theme() -> Theme:
    """The one that matches the application's palette."""
    if _on_paper.get():
        return LIGHT
    ground = QGuiApplication.palette().color(QPalette.ColorRole.Window)
    return DARK if ground.lightness() < 128 else LIGHT


def series_colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(min(1.0, max(0.0, opacity)))
    return result
