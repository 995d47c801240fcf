"""Finding the words and their analyses in a table, whatever its delimiter and column order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.gold.notation import count_marks, letters
from workbench.corpus.readers.grids import TOP_ROWS, Grid, Row, grids, heading_of

IN_COLUMNS = "\0"  # joins morphemes that each had a column
_EXPECTED = "expected a word, a tab and its morphemes"
_JUDGED_ROWS, _JUDGED_COLUMNS = 200, 8
_FEATURES = re.compile(r"[A-Z][A-Z0-9.]*(?:[;|][A-Z0-9][^\s;|]*)+")
_WORD_HEADING = re.compile(
    r"words?|(?:word ?|surface ?)?forms?|surface|token|wort|mot|واژه|کلمه|단어|어절|単語|词语?"
)
_CUT_HEADING = re.compile(
    r"(?:gold[ _]?)?(?:morph(?:eme)?s?|morphèmes|segment(?:s|ed|ation|ierung)?|analysis|parse)|"
    r"gold|تکواژ\W?(?:ها)?|تقطیع|형태소|形態素|语素"
)


@dataclass(frozen=True)
class _Layout:
    grid: Grid
    word: int
    cut: int
    spread: bool = False  # the morphemes fill the columns from `cut` on

    def pair(self, row: Row) -> tuple[str, str]:
        cut = row.cell(self.cut)
        if self.spread:
            cut = IN_COLUMNS.join(filter(None, (cell.strip(" ") for cell in row.cells[self.cut :])))
        # In SIGMORPHON's files ` @@a` begins with an empty morpheme.
        lead = " " if cut.startswith(" @@") else ""
        return row.cell(self.word).strip(" "), lead + cut.strip(" ")

    def fit(self) -> int:
        rows = self.grid.sample[:: len(self.grid.sample) // _JUDGED_ROWS + 1]
        return sum(_likeness(*self.pair(row)) for row in rows) * len(self.grid.sample) // len(rows)

    def is_plausible(self) -> bool:
        """Tabs are taken at their word, unless all that stands beside analyses is numbers."""
        if self.grid.delimiter != "\t":
            return self.fit() >= len(self.grid.sample) / 2
        pairs = list(map(self.pair, self.grid.sample))
        return not all(word.isdecimal() != cut.isdecimal() for word, cut in pairs)


def gold_rows(stream: TextStream, lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each word, and its analysis as it is written."""
    if not (found := grids(stream, "\t;,", True, lines)):
        return
    tabbed = found[0] if found[0].sheet or found[0].delimiter == "\t" else None
    if tabbed and tabbed.width == 1 and not tabbed.sheet:
        spaced = [_spaced(tabbed, word_first) for word_first in (True, False)]
        found += _at_colons(tabbed) or spaced
    elif tabbed and not tabbed.sheet:
        found = [tabbed]
    layouts = [layout for grid in found for layout in _layouts(grid)]
    layout = max(layouts, key=_Layout.fit, default=_Layout(found[0], 0, 1))
    if _is_paradigm(layout):
        raise WorkbenchError(
            f"{stream.name} is a table of paradigms, as in UniMorph: it gives lemmas, forms and "
            "features, but holds no segmentation. Gold needs each word cut up, as in ev-ler."
        )
    layout, start = _heading(layout)
    if not start and not layout.is_plausible():
        first = layout.grid.sample[0]
        raise layout.grid.error(first, f"{_EXPECTED}, but found “{first}”.")
    grid, width = layout.grid, layout.grid.width
    if grid.delimiter == " ":
        grid.note(
            "only a space parts each word from its analysis. If words hold spaces, use a tab."
        )
    for row in grid.body(start, heading=True) if start else grid.body(_start(layout)):
        word, cut = layout.pair(row)
        short = len(row.cells) <= max(layout.word, layout.cut)
        if short or not word or (not cut and grid.delimiter != "\t"):
            raise grid.error(row, f"{_EXPECTED}, but found “{row}”.")
        if grid.delimiter in (",", ";") and any(row.cells[width:]) and not layout.spread:
            cause = f"“{row}” has {len(row.cells)} cells, but other rows have {width}."
            raise grid.error(row, f"{cause} Put quotes around a cell that holds the delimiter.")
        for column in (
            layout.word,
            *range(layout.cut, len(row.cells) if layout.spread else layout.cut + 1),
        ):
            grid.word(row, column)
        yield word, cut


def _likeness(word: str, cut: str) -> int:
    """An analysis has the word's letters, or most of them, and marks that the word lacks."""
    if not word or not cut:
        return 0
    ours, theirs = letters(word), letters(cut)
    alike = 2 if ours == theirs else int(bool(ours) and ours[:2] == theirs[:2])
    marks = count_marks(cut) - count_marks(word)
    return (2 * alike + (marks > 0) - (marks < 0)) * bool(alike) or 2 * (" @@" in cut)


def _layouts(grid: Grid) -> list[_Layout]:
    """In a tie the first wins: word, then analysis."""
    widest = min(_JUDGED_COLUMNS, max(len(row.cells) for row in grid.sample))
    pairs = [_Layout(grid, word, cut) for word, cut in permutations(range(widest), 2)]
    spread = (_Layout(grid, word, word + 1, True) for word in range(widest - 2))
    return pairs + [layout for layout in spread if _is_spread(layout)]


def _is_spread(layout: _Layout) -> bool:
    """The further columns help to spell the word, as a column of categories would not."""
    pairs = [layout.pair(row) for row in layout.grid.sample[:_JUDGED_ROWS]]
    several = [(word, cut) for word, cut in pairs if IN_COLUMNS in cut]
    return sum(letters(word) == letters(cut) for word, cut in several) > len(several) / 3


def _spaced(lines: Grid, word_first: bool) -> Grid:
    """`unkind un kind`. A word that holds spaces ends where its analysis spells it again."""

    def parted(row: Row) -> Row:
        text = " ".join(row.cells).strip(" ")
        places = [space.start() for space in re.finditer(" ", text[:400])]
        if not places:
            return row
        even = (at for at in places if letters(text[:at]) == letters(text[at:]))
        at = next(even, places[0] if word_first else text.rindex(" "))
        return Row(row.number, [text[:at], text[at:].lstrip(" ")])

    return Grid(
        lines.stream, list(map(parted, lines.sample)), lambda: map(parted, lines.rows()), " "
    )


def _at_colons(lines: Grid) -> list[Grid]:
    """`unkind:un-kind`, if most lines are so."""

    def parted(row: Row) -> Row:
        return Row(row.number, " ".join(row.cells).split(":", 1))

    sample = list(map(parted, lines.sample))
    fitting = sum(len(row.cells) == 2 and " " not in row.cells[0].strip() for row in sample)
    if fitting <= len(sample) / 2:
        return []
    return [Grid(lines.stream, sample, lambda: map(parted, lines.rows()), ":")]


def _is_paradigm(layout: _Layout) -> bool:
    """Its rows have features such as `N;NOM;PL`, and hardly any has a word that is cut up."""
    rows = layout.grid.sample[:_JUDGED_ROWS]
    featured = sum(
        any(map(_FEATURES.fullmatch, [*row.cells[2:], ";".join(row.cells[2:])])) for row in rows
    )
    pairs = map(layout.pair, rows)
    cut_up = sum(count_marks(cut.replace(" ", "")) > count_marks(word) for word, cut in pairs)
    spelled = sum(
        " " in cut and letters(word) == letters(cut) for word, cut in map(layout.pair, rows)
    )
    return featured > len(rows) / 2 and not layout.spread and cut_up + spelled < len(rows) / 10


def _heading(layout: _Layout) -> tuple[_Layout, int]:
    """The columns that a heading in known words names, and the row after it; else 0."""
    for index, row in reversed(list(enumerate(layout.grid.sample[:TOP_ROWS]))):
        names = list(enumerate(map(heading_of, row.cells)))
        words = [at for at, name in names if _WORD_HEADING.fullmatch(name)]
        cuts = [at for at, name in names if _CUT_HEADING.fullmatch(name)]
        if words and cuts and not _likeness(*layout.pair(row)):
            return layout if layout.spread else _Layout(layout.grid, words[0], cuts[0]), index + 1
    return layout, 0


def _start(layout: _Layout) -> int:
    """Past titles, and past a heading: a row whose two cells are unlike as no other row's are."""
    sample = layout.grid.sample

    def is_odd(row: Row) -> bool:
        word, cut = layout.pair(row)
        cut_up = count_marks(cut.replace(" ", "")) > count_marks(word)
        return not _likeness(word, cut) and not cut_up

    start = next((index for index, row in enumerate(sample[:TOP_ROWS]) if not is_odd(row)), 0)
    if start and any(map(is_odd, sample[start:])):  # rows like `was be` are data in this table
        gaps = (k + 1 for k in range(start) if sample[k + 1].number > sample[k].number + 1)
        narrow = (k + 1 for k in range(start) if not all(layout.pair(sample[k])))
        return max([0, *gaps, *narrow])
    return start
