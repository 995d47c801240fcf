"""How a file is to be read: what the user said, and what its name and content show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.corpus import encodings
from workbench.corpus.decoding import PARQUET_MAGIC, TextStream
from workbench.corpus.file_languages import language_of_file
from workbench.corpus.readers import READERS, office
from workbench.corpus.readers.base import Analysed, Opening, ends_sentence, is_sentence
from workbench.corpus.readers.column import has_text_column
from workbench.corpus.readers.grids import grids
from workbench.corpus.sources import Source

_JUDGED_LINES, _JUDGED_BYTES = 30, 1 << 16
_SPLITS = (".dev", ".devtest", ".test", ".train", ".valid")
_ANALYSED = re.compile(r"(\w)[^\s:]*[\t:]\1")  # a word, and something that begins like it
_NUMBER = re.compile(r'[ "]*\d[\d.,:E+-]*[ "]*')
_UNREAD = {
    r"<\?xml\s": ("XML of a kind that is not known", "Export its text"),
    r"@(UTF8|Begin)\s": ("a CHAT transcript", "Import it into ELAN and save it there"),
    r"\[Script Info\]": ("SubStation subtitles", "Save it as SRT"),
    r'File type = "ooTextFile': ("a Praat object other than a TextGrid", "Save its TextGrid"),
    r'(#.*\n|\n)*+msgid "': ("a gettext catalogue", "Save it as XLIFF or TMX"),
    r'\[?\s*\{\s*"[^"\n]+"\s*:': ("JSON", "Name its field (--format jsonl, with --field)"),
}
_TABBED = (".tsv", ".tab")


@dataclass(frozen=True)
class Reading:
    """What is left out is recognised from each file."""

    format: str | None = None
    field: str | None = None
    encoding: str | None = None
    replace_bad_bytes: bool = False
    language: str | None = None
    tiers: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.format and self.format not in READERS:
            raise unknown_name("corpus format", self.format, READERS)

    def wants(self, source: Source) -> bool:
        """Whether a file in a folder or an archive belongs to the corpus."""
        if self.format:
            return True
        name = _by_suffix(source)
        if name is None:
            return _is_named_as_text(source)
        return READERS[name].wanted(source)

    def format_of(self, source: Source, stream: TextStream) -> str:
        name = self.format or _by_suffix(source) or "text"
        if not self.format:
            name = self._recognised(name, source, stream)
        if name == "text" and office.is_office(stream):
            name = "docx"
        if self.field and not READERS[name].field_hint:
            remedy = (
                "Name a tier (--tier)." if READERS[name].tiers else "Give --format jsonl or csv."
            )
            raise WorkbenchError(f"{source.name} is read without fields. {remedy}")
        if self.tiers and not READERS[name].tiers:
            raise WorkbenchError(
                f"{source.name} has no tiers. Name none, or its format (--format)."
            )
        return name

    def _recognised(self, named: str, source: Source, stream: TextStream) -> str:
        if source.suffix in _TABBED and (self.field or has_text_column(stream.head)):
            return "csv"
        if named == "text":
            return _by_content(source, stream)
        # Any table may be `.csv`, and any XML `.xml`.
        if named in ("csv", "tei") and not self.field and not has_text_column(stream.head):
            opening = (
                _sheet_opening(source, stream) if office.is_office(stream) else _opening(stream)
            )
            tiered = (name for name in READERS if READERS[name].tiers)
            return next((name for name in tiered if READERS[name].sniff(opening)), named)
        return named


def _by_suffix(source: Source) -> str | None:
    return next((name for name in READERS if source.suffix in READERS[name].suffixes), None)


def _is_named_as_text(source: Source) -> bool:
    """Data sets have `pes_Arab.devtest` and `train.fa`; but `tidy.pl` is a program."""
    if source.suffix in _SPLITS:
        return True
    if len(source.suffix) > 4 or not language_of_file(source.suffix):
        return False
    with source.open() as file:
        head = TextStream(file, source.name).head
    return not head.startswith((b"#!", b"%!")) and b"\0" not in head


def _opening(stream: TextStream) -> Opening:
    head = stream.head[:_JUDGED_BYTES]
    if office.is_office(stream) or head.startswith(PARQUET_MAGIC):
        return Opening(head[:200].decode("latin-1"), [])
    plain = head.isascii() and b"\0" not in head
    encoding = "ascii" if plain else encodings.guess(head).encoding
    text = head.decode(encoding, "ignore").replace("\0", "").lstrip("\ufeff")
    lines = re.split("\r\n|\r|\n", text, maxsplit=_JUDGED_LINES * 2)[: _JUDGED_LINES * 2]
    if len(head) == _JUDGED_BYTES and 1 < len(lines) < _JUDGED_LINES * 2:
        lines.pop()  # it is cut off
    return Opening(text, [line for line in lines if line.strip()][:_JUDGED_LINES])


def _sheet_opening(source: Source, stream: TextStream) -> Opening:
    with source.open() as file:
        sheets = grids(TextStream(file, source.name, tick=stream.tick), "", words=False)
        lines = ["\t".join(row.cells) for grid in sheets[:1] for row in grid.sample[:_JUDGED_LINES]]
    return Opening("\n".join(lines), lines)


def _by_content(source: Source, stream: TextStream) -> str:
    """The format of a file whose name says no more than that it is text."""
    opening = _opening(stream)
    name = next((name for name in READERS if READERS[name].sniff(opening)), "text")
    if READERS[name].gives_counts:
        stream.notes.append(
            f"Read {source.name} as words with their counts. If it is running text, say so "
            "(--format text)."
        )
    if name != "text":
        return name
    for pattern, (kind, remedy) in _UNREAD.items():
        if re.match(pattern, opening.text.lstrip()):
            raise WorkbenchError(
                f"{source.name} is {kind}, not running text. {remedy}, or take it markup and all "
                "(--format text)."
            )
    if sum(map(bool, map(_ANALYSED.match, opening.lines))) > max(4, 0.8 * len(opening.lines)):
        raise WorkbenchError(
            f"{source.name} lists words with their morphemes or forms, not running text. Add it as "
            "a gold set, or take it as it stands (--format text)."
        )
    if any(_is_table(opening.lines, delimiter) for delimiter in "\t;,"):
        raise WorkbenchError(
            f"{source.name} looks like a table, not running text. Read one column (--format csv, "
            "with --field), its words with their counts (--format counts), a column for each "
            "language (--format translations), or all of it as plain text (--format text)."
        )
    tabs = ["\t" in line.strip() for line in opening.lines]
    if any(tabs) and (source.suffix in _TABBED or (len(tabs) > 2 and all(tabs))):
        stream.notes.append(
            f"{source.name} was read as plain text, but looks like a table (--format csv, with "
            "--field)."
        )
    return name


def interlinear_analyses(stream: TextStream) -> list[Analysed] | None:
    """Each distinct one of a file that is given as gold. None, unless it is an interlinear text."""
    opening = _opening(stream)
    for reader in READERS.values():
        if reader.interlinear and reader.tiers and reader.sniff(opening):
            tiers = reader.tiers(stream).usual
            return list(dict.fromkeys(word for tier in tiers for word in tier.analyses))
    return None


def _is_table(lines: list[str], delimiter: str) -> bool:
    """Most lines have a cell that is a number, or two that are sentences."""
    # In running text a space follows a comma, unless it stands inside a number.
    parting = "\t" if delimiter == "\t" else rf"(?<!\d){delimiter}(?=\S)|{delimiter}(?=[^\s\d])"

    def is_row(line: str) -> bool:
        cells = [cell for cell in re.split(parting, line) if cell.strip()]
        if len(cells) < 2 or (delimiter != "\t" and len(cells) > 4):
            return False
        ended = is_sentence if delimiter == "\t" else ends_sentence
        return any(map(_NUMBER.fullmatch, cells)) or sum(map(ended, cells)) > 1

    rows = sum(map(is_row, lines))
    return rows > 1 and 2 * rows >= len(lines)
