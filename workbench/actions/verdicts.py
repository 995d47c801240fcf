"""Marking entries with a verdict and a note, undoing that, and listing what is marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import regex

from workbench.base.arrays import Flags, Ints
from workbench.base.errors import WorkbenchError, unknown_name
from workbench.base.progress import Progress
from workbench.project.file import Project
from workbench.project.verdicts import UNMARKED, Key, Mark, marks_of, read_marks, write_marks
from workbench.studies.entries import identity_of
from workbench.tokenizer.tokenizer import Tokenizer

VERDICTS = {
    "morpheme": "A unit of meaning: a root, an affix or a clitic.",
    "word": "A whole word.",
    "fragment": "A piece of real words that means nothing by itself.",
    "junk": "Noise: markup, a misspelling, or debris of an encoding.",
}
LONGEST_TAG = 40
_BATCH = 900

T = TypeVar("T")
_keys = WeakKeyDictionary[Tokenizer, list[Key]]()


class MarkedEntry(NamedTuple):
    id: int
    token: str  # as spelled in a tokenizer.json
    verdict: str  # empty if it has only a note
    note: str


@dataclass(frozen=True)
class Change:
    """The marks of the tokens that an edit changed."""

    before: dict[Key, Mark]
    after: dict[Key, Mark]

    @property
    def overwritten(self) -> int:
        """How many tokens lost a verdict or a note that they had."""
        return sum(
            any(was not in ("", now) for was, now in zip(old, self.after[key], strict=True))
            for key, old in self.before.items()
        )


@dataclass(frozen=True, eq=False)
class MarkTable:
    """Each entry's verdict and note, as places in lists that begin with the empty text."""

    verdicts: Ints
    verdict_texts: list[str]
    notes: Ints
    note_texts: list[str]
    own_tags: Sequence[str]  # of the whole project

    @classmethod
    def of(
        cls, size: int, marked: Sequence[MarkedEntry], own_tags: Sequence[str] = ()
    ) -> "MarkTable":
        tags = {tag: code for code, tag in enumerate(["", *VERDICTS, *own_tags])}
        texts, ids = {"": 0}, [entry.id for entry in marked]
        verdicts, notes = np.zeros((2, size), np.int64)
        verdicts[ids] = [tags[entry.verdict] for entry in marked]
        notes[ids] = [texts.setdefault(entry.note, len(texts)) for entry in marked]
        return cls(verdicts, list(tags), notes, list(texts), own_tags)

    def judged_as(self, verdict: str) -> Flags:
        return np.array([text == verdict for text in self.verdict_texts])[self.verdicts]


def all_marks(project: Project) -> dict[Key, Mark]:
    with project.read() as db:
        return read_marks(db)


def marked_entries(project: Project, tokenizer: Tokenizer) -> list[MarkedEntry]:
    """In the order of their ids, whichever tokenizer they were marked in."""
    return _marked(tokenizer, all_marks(project))


def marked_among(project: Project, tokenizer: Tokenizer, ids: Iterable[int]) -> list[MarkedEntry]:
    """For a few ids, in their order, without going through the vocabulary."""
    tokens = {k: tokenizer.vocabulary.tokens[k] for k in ids}
    with project.read() as db:
        marks = marks_of(db, [identity_of(tokenizer, token) for token in tokens.values()])
    pairs = zip(tokens.items(), marks, strict=True)
    return [MarkedEntry(*entry, *mark) for entry, mark in pairs if mark != UNMARKED]


def entries_in(tokenizer: Tokenizer, change: Change) -> list[int]:
    return [entry.id for entry in _marked(tokenizer, change.after)]


def _marked(tokenizer: Tokenizer, marks: dict[Key, Mark]) -> list[MarkedEntry]:
    if not marks:
        return []
    tokens = tokenizer.vocabulary.tokens
    if tokenizer not in _keys:
        _keys[tokenizer] = [identity_of(tokenizer, token) for token in tokens]
    found = [(k, key) for k, key in enumerate(_keys[tokenizer]) if key in marks and tokens[k]]
    return [MarkedEntry(k, tokens[k], *marks[key]) for k, key in found]


def mark_table(project: Project, tokenizer: Tokenizer) -> MarkTable:
    marks = all_marks(project)
    tags = sorted({mark.verdict for mark in marks.values()} - {"", *VERDICTS})
    return MarkTable.of(len(tokenizer.vocabulary), _marked(tokenizer, marks), tags)


def marked_as(project: Project, tokenizer: Tokenizer, verdict: str) -> Flags:
    """By id. The empty verdict is that of all entries without one."""
    tag, table = tidy_verdict(verdict), mark_table(project, tokenizer)
    if tag not in table.verdict_texts:
        raise unknown_name("verdict", tag, table.verdict_texts[1:])
    return table.judged_as(tag)


def tidy_verdict(text: str) -> str:
    """`Junk ` is the verdict `junk`. A tag of the user's own keeps its case."""
    tag = " ".join(text.split())
    if len(tag) > LONGEST_TAG or regex.search(r"[\p{Cc}\p{Cs}]", tag):
        raise WorkbenchError(
            f"A tag has at most {LONGEST_TAG} printable characters. Put the rest into a note."
        )
    return tag.lower() if tag.lower() in VERDICTS else tag


def mark_entries(
    project: Project,
    tokenizer: Tokenizer,
    ids: Iterable[int],
    verdict: str | None = None,
    note: str | None = None,
    progress: Progress | None = None,
) -> Change:
    """None leaves the verdict or the note as it is, and an empty text clears it."""
    tag = None if verdict is None else tidy_verdict(verdict)
    if note and regex.search(r"\p{Cs}", note):
        raise WorkbenchError("The note is not valid Unicode: it holds a stray byte.")
    spelled = tokenizer.spell(ids)
    if spelled and not any(spelled):
        raise WorkbenchError("A gap between ids holds no token, so there is nothing to mark.")
    change = Change({}, {})
    with project.write() as db:
        for batch in _batches(list(filter(None, spelled)), progress or Progress()):
            changed, keys = {}, [identity_of(tokenizer, token) for token in batch]
            for key, old in zip(keys, marks_of(db, keys), strict=True):
                new = Mark(old.verdict if tag is None else tag, old.note if note is None else note)
                if new != old:
                    change.before[key], changed[key] = old, new
            write_marks(db, changed)
            change.after.update(changed)
    return change


def _batches(items: list[T], progress: Progress) -> Iterator[list[T]]:
    for start in range(0, len(items), _BATCH):
        progress.update("Marking", start / len(items))
        yield items[start : start + _BATCH]


class Journal:
    """Edits that can be undone and redone. One thread at a time may use it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def mark(
        self,
        tokenizer: Tokenizer,
        ids: Sequence[int],
        verdict: str | None,
        note: str | None,
        progress: Progress,
    ) -> Change:
        change = mark_entries(self._project, tokenizer, ids, verdict, note, progress)
        if change.after:
            self.done.append(change)
            self.undone.clear()
        return change

    def undo(self, progress: Progress) -> Change:
        return self._reverse(self.done, self.undone, progress)

    def redo(self, progress: Progress) -> Change:
        return self._reverse(self.undone, self.done, progress)

    def _reverse(self, source: list[Change], target: list[Change], progress: Progress) -> Change:
        if not source:
            return Change({}, {})
        with self._project.write() as db:
            for batch in _batches(list(source[-1].before.items()), progress):
                write_marks(db, dict(batch))
        last = source.pop()
        target.append(Change(last.after, last.before))
        return target[-1]
