"""Marking entries with a verdict and a note, undoing that, and listing what is marked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import regex

from workbench.analysis.inspection.marks import VERDICTS, MarkedEntry, MarkTable
from workbench.core.arrays import Flags
from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Table, name_column
from workbench.core.unicode.display import Surface, plain_text
from workbench.project.storage.file import ProjectFile
from workbench.project.storage.verdicts import UNMARKED, Mark, marks_of, read_marks, write_marks
from workbench.tokenizer.identity import TokenIdentity, identity_of
from workbench.tokenizer.tokenizer import Tokenizer

LONGEST_TAG = 40
_BATCH = 900

T = TypeVar("T")
_keys = WeakKeyDictionary[Tokenizer, list[TokenIdentity]]()


@dataclass(frozen=True)
class MarkChange:
    """The marks of the tokens that an edit changed."""

    before: dict[TokenIdentity, Mark]
    after: dict[TokenIdentity, Mark]

    @property
    def overwritten(self) -> int:
        """How many tokens lost a verdict or a note that they had."""
        return sum(
            any(was not in ("", now) for was, now in zip(old, self.after[key], strict=True))
            for key, old in self.before.items()
        )


class Verdicts:
    """They belong to a token, whichever tokenizer spells it."""

    def __init__(self, file: ProjectFile) -> None:
        self._file = file

    def all(self) -> dict[TokenIdentity, Mark]:
        with self._file.read() as db:
            return read_marks(db)

    def of(self, tokenizer: Tokenizer) -> list[MarkedEntry]:
        """In the order of their ids, whichever tokenizer they were marked in."""
        return _marked(tokenizer, self.all())

    def among(self, tokenizer: Tokenizer, ids: Iterable[int]) -> list[MarkedEntry]:
        """For a few ids, in their order, without going through the vocabulary."""
        tokens = {k: tokenizer.vocabulary.tokens[k] for k in ids}
        with self._file.read() as db:
            marks = marks_of(db, [identity_of(tokenizer, token) for token in tokens.values()])
        pairs = zip(tokens.items(), marks, strict=True)
        return [MarkedEntry(*entry, *mark) for entry, mark in pairs if mark != UNMARKED]

    def table(self, tokenizer: Tokenizer) -> MarkTable:
        marks = self.all()
        tags = sorted({mark.verdict for mark in marks.values()} - {"", *VERDICTS})
        return MarkTable.of(len(tokenizer.vocabulary), _marked(tokenizer, marks), tags)

    def marked_as(self, tokenizer: Tokenizer, verdict: str) -> Flags:
        """By id. The empty verdict is that of all entries without one."""
        tag, table = tidy_verdict(verdict), self.table(tokenizer)
        if tag not in table.verdict_texts:
            raise unknown_name("verdict", tag, table.verdict_texts[1:])
        return table.judged_as(tag)

    def mark(
        self,
        tokenizer: Tokenizer,
        ids: Iterable[int],
        verdict: str | None = None,
        note: str | None = None,
        progress: Progress | None = None,
    ) -> MarkChange:
        """None leaves the verdict or the note as it is, and an empty text clears it."""
        tag = None if verdict is None else tidy_verdict(verdict)
        if note and regex.search(r"\p{Cs}", note):
            raise WorkbenchError("The note is not valid Unicode: it holds a stray byte.")
        spelled = tokenizer.spell(ids)
        if spelled and not any(spelled):
            raise WorkbenchError("A gap between ids holds no token, so there is nothing to mark.")
        change = MarkChange({}, {})
        with self._file.write() as db:
            for batch in _batches(list(filter(None, spelled)), progress or Progress()):
                changed, keys = {}, [identity_of(tokenizer, token) for token in batch]
                for key, old in zip(keys, marks_of(db, keys), strict=True):
                    new = Mark(
                        old.verdict if tag is None else tag, old.note if note is None else note
                    )
                    if new != old:
                        change.before[key], changed[key] = old, new
                write_marks(db, changed)
                change.after.update(changed)
        return change

    def restore(self, marks: Mapping[TokenIdentity, Mark], progress: Progress) -> None:
        with self._file.write() as db:
            for batch in _batches(list(marks.items()), progress):
                write_marks(db, dict(batch))


def entries_in(tokenizer: Tokenizer, change: MarkChange) -> list[int]:
    return [entry.id for entry in _marked(tokenizer, change.after)]


def _marked(tokenizer: Tokenizer, marks: dict[TokenIdentity, Mark]) -> list[MarkedEntry]:
    if not marks:
        return []
    tokens = tokenizer.vocabulary.tokens
    if tokenizer not in _keys:
        _keys[tokenizer] = [identity_of(tokenizer, token) for token in tokens]
    found = [(k, key) for k, key in enumerate(_keys[tokenizer]) if key in marks and tokens[k]]
    return [MarkedEntry(k, tokens[k], *marks[key]) for k, key in found]


def tidy_verdict(text: str) -> str:
    """`Junk ` is the verdict `junk`. A tag of the user's own keeps its case."""
    tag = " ".join(text.split())
    if len(tag) > LONGEST_TAG or regex.search(r"[\p{Cc}\p{Cs}]", tag):
        raise WorkbenchError(
            f"A tag has at most {LONGEST_TAG} printable characters. Put the rest into a note."
        )
    return tag.lower() if tag.lower() in VERDICTS else tag


def _batches(items: list[T], progress: Progress) -> Iterator[list[T]]:
    for start in range(0, len(items), _BATCH):
        progress.update("Marking", start / len(items))
        yield items[start : start + _BATCH]


class MarkJournal:
    """Edits that can be undone and redone. One thread at a time may use it."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts = verdicts
        self.done: list[MarkChange] = []
        self.undone: list[MarkChange] = []

    def mark(
        self,
        tokenizer: Tokenizer,
        ids: Sequence[int],
        verdict: str | None,
        note: str | None,
        progress: Progress,
    ) -> MarkChange:
        change = self._verdicts.mark(tokenizer, ids, verdict, note, progress)
        if change.after:
            self.done.append(change)
            self.undone.clear()
        return change

    def undo(self, progress: Progress) -> MarkChange:
        return self._reverse(self.done, self.undone, progress)

    def redo(self, progress: Progress) -> MarkChange:
        return self._reverse(self.undone, self.done, progress)

    def _reverse(
        self, source: list[MarkChange], target: list[MarkChange], progress: Progress
    ) -> MarkChange:
        if not source:
            return MarkChange({}, {})
        self._verdicts.restore(source[-1].before, progress)
        last = source.pop()
        target.append(MarkChange(last.after, last.before))
        return target[-1]


@dataclass(frozen=True)
class VerdictListing(Result):
    """The marked entries of one tokenizer, or without one all marked tokens."""

    rows: list[tuple[dict[str, Any], tuple[str, str], Mark]]  # its JSON, its cells, and its mark

    @classmethod
    def of(cls, verdicts: Verdicts, tokenizer: Tokenizer | None) -> "VerdictListing":
        if tokenizer is None:
            marks = sorted(verdicts.all().items())
            return cls(
                [
                    (
                        {"text": Surface(data).readable, "place": place},
                        (plain_text(Surface(data)), place),
                        mark,
                    )
                    for (data, place), mark in marks
                ]
            )
        return cls(
            [
                ({"id": k, "token": token}, (str(k), plain_text(tokenizer.surface(k))), Mark(*mark))
                for k, token, *mark in verdicts.of(tokenizer)
            ]
        )

    def sentences(self) -> list[str]:
        return (
            []
            if self.rows
            else ["Nothing is marked yet. The command judge gives entries a verdict."]
        )

    def tables(self) -> list[Table]:
        if not self.rows:
            return []
        cells = [
            (*shown, mark.verdict, " ".join(mark.note.split())) for _, shown, mark in self.rows
        ]
        titles = [key.capitalize() for key in (*self.rows[0][0], "verdict", "note")]
        return [Table(len(cells), list(map(name_column, titles, zip(*cells, strict=True))))]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            keys | {"verdict": mark.verdict or None, "note": mark.note or None}
            for keys, _, mark in self.rows
        ]
