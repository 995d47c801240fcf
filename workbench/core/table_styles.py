"""A table for a paper: as Markdown, LaTeX or HTML, with its figures rounded as on the screen."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from workbench.core.arrays import Ints
from workbench.core.latex import LatexWriter
from workbench.core.progress import cancellable
from workbench.core.result import Result
from workbench.core.table import Arrangement, Numbers, Table
from workbench.core.unicode.display import WARNING_SIGN, is_right_to_left, with_controls_named
from workbench.core.wording import contained

_LRI, _RLI, _FSI, _PDI = "\u2066\u2067\u2068\u2069"
_ISOLATES = re.compile("([\u2066-\u2069])")
_ISOLATED = regex.compile(r"[\u2066-\u2068](?:[^\u2066-\u2069]|(?R))*\u2069")
_RTL = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_PHRASE = regex.compile(rf"{_RTL}(?:[^\p{{Bidi_Class=L}}\u2066-\u2069]*{_RTL})?\p{{M}}*")
_NAME = regex.compile(r"‹[0-9A-F ]+›|\[[0-9A-Z+]+\]")  # of bytes, or of what is invisible
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")
_MARKDOWN = re.compile(r"([\\`*_\[\]<>|#~$&])")
_NOTE = f"{WARNING_SIGN} marks a figure that may mislead."
_ONE_PAGE, _ONE_LINE = 40, 70  # rows, and characters


@dataclass(frozen=True)
class Grid:
    """A table's texts. Every right-to-left stretch is isolated."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    numeric: list[bool]

    @classmethod
    def of(cls, table: Table, rows: Ints | None = None, title: str = "") -> "Grid":
        rows = table.arranged(Arrangement(allowed=table.shown)) if rows is None else rows
        columns = table.columns
        return cls(
            _printed(title or table.title),
            [_printed(" ".join(column.title.split())) for column in columns],
            [[_printed(each.text(row)) for each in columns] for row in cancellable(rows.tolist())],
            [isinstance(column, Numbers) for column in columns],
        )

    @property
    def note(self) -> str:
        warned = any(cell.startswith(f"{WARNING_SIGN} ") for row in self.rows for cell in row)
        return _NOTE if warned else ""


def as_markdown(grid: Grid) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\1", text)

    rule = ["--:" if numeric else ":--" for numeric in grid.numeric]
    heading, *body = (list(map(escaped, row)) for row in [grid.headings, *grid.rows])
    lines = "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *body])
    title = f"**{escaped(grid.title)}**" if grid.title else ""
    return "\n\n".join(filter(None, [title, lines, grid.note]))


def as_latex(grid: Grid) -> str:
    """Its first line says which packages it needs."""
    writer, long = LatexWriter(), len(grid.rows) > _ONE_PAGE
    heading, *body = (
        " & ".join(map(writer.text, row)) + r" \\" for row in [grid.headings, *grid.rows]
    )
    about = writer.text(". ".join(filter(None, [grid.title.rstrip("."), grid.note])))
    caption = [rf"\caption{{{about}}}"] if about else []
    columns = "".join("r" if numeric else "l" for numeric in grid.numeric)
    packages, top = ["booktabs"], [r"\toprule", heading, r"\midrule"]
    if long:
        packages.append("longtable")
        lines = [rf"\begin{{longtable}}{{{columns}}}", *(rf"{each} \\" for each in caption)]
        lines += [*top, r"\endhead", *body, r"\bottomrule", r"\end{longtable}"]
    else:
        lines = [rf"\begin{{tabular}}{{{columns}}}", *top, *body, r"\bottomrule", r"\end{tabular}"]
        if _width([grid.headings, *grid.rows]) > _ONE_LINE:
            packages.append("graphicx")
            lines = [r"\resizebox{\linewidth}{!}{%", *lines, "}"]
        lines = [r"\begin{table}", r"\centering", *caption, *lines, r"\end{table}"]
    if writer.definitions:
        packages.append("fontspec")
    engine = " and XeLaTeX. Any font below can be changed" if writer.definitions else ""
    needs = rf"% Needs \usepackage{{{','.join(packages)}}}{engine}."
    return "\n".join([needs, *writer.preamble(), *lines])


def as_html(grid: Grid) -> str:
    """Styled in place, which is all that a word processor keeps."""
    rule = "1px solid black"

    def line(tag: str, cells: Sequence[str], edges: str) -> str:
        marked = (
            f'<{tag} style="text-align:{"right" if numeric else "left"};padding:2px 8px;{edges}">'
            f"{_marked_up(cell)}</{tag}>"
            for cell, numeric in zip(cells, grid.numeric, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    lines = [f"<p><b>{_marked_up(grid.title)}</b></p>"] if grid.title else []
    lines.append('<table style="border-collapse:collapse">')
    lines.append(line("th", grid.headings, f"border-top:{rule};border-bottom:{rule}"))
    lines += [line("td", row, "") for row in grid.rows[:-1]]
    lines += [line("td", row, f"border-bottom:{rule}") for row in grid.rows[-1:]]
    lines.append("</table>")
    return "\n".join([*lines, f"<p>{grid.note}</p>"] if grid.note else lines)


def as_tabs(grid: Grid) -> str:
    """For a program that takes no rich text."""
    return "\n".join(_ISOLATES.sub("", "\t".join(row)) for row in [grid.headings, *grid.rows])


TABLE_STYLES: dict[str, Callable[[Grid], str]] = {
    "markdown": as_markdown,
    "latex": as_latex,
    "html": as_html,
}


def styled_tables(result: Result, style: str, limit: int | None = None) -> str:
    """`limit` cuts the ranked ones short."""
    texts = []
    for table in result.tables():
        rows = table.arranged(Arrangement(allowed=table.shown))[: limit if table.ranked else None]
        if len(rows):
            texts.append(TABLE_STYLES[style](Grid.of(table, rows)))
    return "\n\n".join(texts)


def _printed(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    parts = _ISOLATES.split(contained(text).replace("\u200e", ""))
    parts[::2] = map(with_controls_named, parts[::2])
    if not is_right_to_left(text):
        return "".join(parts[::2])
    text = _isolating(_NAME, _LRI, "".join(parts))
    # A word's tokens, or a sentence, read from the right as a whole.
    if not _ISOLATED.fullmatch(text) and not _LEFT_TO_RIGHT.search(_ISOLATED.sub("", text)):
        return f"{_RLI}{text}{_PDI}"
    return _isolating(_PHRASE, _RLI, text)


def _isolating(pattern: regex.Pattern[str], opening: str, text: str) -> str:
    """Each match that is not inside an isolate yet."""
    parts, depth = _ISOLATES.split(text), 0
    for at, part in enumerate(parts):
        depth += (part in (_LRI, _RLI, _FSI)) - (part == _PDI)
        if not depth:
            parts[at] = pattern.sub(rf"{opening}\g<0>{_PDI}", part)
    return "".join(parts)


def _marked_up(text: str) -> str:
    """Word shows the isolates as boxes."""
    tags = {_LRI: '<span dir="ltr">', _RLI: '<span dir="rtl">', _FSI: "<span>", _PDI: "</span>"}
    return _ISOLATES.sub(lambda isolate: tags[isolate[0]], html.escape(text))


def _width(rows: Sequence[Sequence[str]]) -> int:
    return sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True))
