"""What a report is made of. All text is plain text."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.render.drawing import Drawing, em
from workbench.render.fonts import font_for

_EMS = 54  # the width of the text


def text_room() -> float:
    """In pixels. It follows the font, so the page looks the same at any size of text."""
    return _EMS * em(font_for())


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2  # 1 is the title


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["", "muted", "warning"] = ""
    lead: str = ""  # set in bold before it
    introduces: bool = False  # it stays on the page of what follows


@dataclass(frozen=True)
class Box:
    """A cell of a table."""

    text: str = ""
    remark: str = ""  # small, after the text
    bar: float | None = None  # a share of the cell's width
    colour: str = ""  # of the bar
    doubtful: bool = False
    picture: Drawing | None = None  # in place of the text, which then describes it

    @property
    def tint(self) -> float:
        """The bar's opacity."""
        return 0.1 if self.doubtful else 0.3


@dataclass(frozen=True)
class ReportTable:
    headings: Sequence[str]  # none, for a table without that row
    rows: Sequence[Sequence[Box]]
    shares: Sequence[float]  # of the width, by column
    numbers: Container[int] = ()  # the columns that keep to the right

    def is_number(self, column: int) -> bool:
        return column in self.numbers


@dataclass(frozen=True)
class Picture:
    drawing: Drawing
    description: str
    introduces: bool = False


@dataclass(frozen=True)
class SummaryEnd:
    """The first page ends here."""


Block = Heading | Paragraph | ReportTable | Picture | SummaryEnd
