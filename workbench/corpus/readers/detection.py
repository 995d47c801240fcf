"""How a file is to be read: what the user said, and what its name and content show."""

from dataclasses import dataclass

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import READERS, office
from workbench.corpus.readers.base import Opening
from workbench.corpus.readers.column import has_text_column
from workbench.corpus.sources import Source

_JUDGED_LINES = 30
_TABBED = (".tsv", ".tab")


@dataclass(frozen=True)
class Reading:
    """What is left out is recognised from each file."""

    format: str | None = None
    field: str | None = None
    encoding: str | None = None
    replace_bad_bytes: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        if self.format and self.format not in READERS:
            raise unknown_name("corpus format", self.format, READERS)

    def wants(self, source: Source) -> bool:
        """Whether a file in a folder or an archive belongs to the corpus."""
        if self.format:
            return True
        name = _by_suffix(source)
        return name is not None and READERS[name].wanted(source)

    def format_of(self, source: Source, stream: TextStream) -> str:
        name = self.format or _by_suffix(source) or "text"
        if name == "text" and office.is_office(stream):
            name = "docx"
        elif not self.format and source.suffix in _TABBED:
            name = "csv" if self.field or has_text_column(stream.head) else "text"
        if name == "text" and not self.format:
            name = _by_content(source, stream)
        if self.field and not READERS[name].field_hint:
            raise WorkbenchError(
                f"{source.name} is read without fields. Give --format jsonl or csv."
            )
        return name


def _by_suffix(source: Source) -> str | None:
    return next((name for name in READERS if source.suffix in READERS[name].suffixes), None)


def _by_content(source: Source, stream: TextStream) -> str:
    """The format of a file whose name says no more than that it is text."""
    text = stream.head[: 1 << 16].replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")
    lines = [line for line in text.splitlines()[:_JUDGED_LINES] if line.strip()]
    name = next((name for name in READERS if READERS[name].sniff(Opening(text, lines))), "text")
    if READERS[name].gives_counts:
        stream.notes.append(
            f"Read {source.name} as words with their counts. If it is running text, say so "
            "(--format text)."
        )
    elif name == "text" and source.suffix in _TABBED and any("\t" in line for line in lines):
        stream.notes.append(
            f"{source.name} was read as plain text, but looks like a table (--format csv, with "
            "--field)."
        )
    return name
