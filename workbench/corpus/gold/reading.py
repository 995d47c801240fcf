"""Gold morphology: words with their morphemes, from SIGMORPHON files, tables and CoNLL-U."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from workbench.core.csv_writer import from_cell
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.core.progress import Progress
from workbench.core.wording import counted, printable
from workbench.corpus.decoding import TextStream, UnsureEncoding, open_file
from workbench.corpus.encodings import detection_note
from workbench.corpus.gold.notation import SIGMORPHON_SEPARATOR, Notation, recognise
from workbench.corpus.gold.tables import IN_COLUMNS, gold_rows
from workbench.corpus.readers.conllu import Token, looks_like_conllu, sentences
from workbench.corpus.readers.detection import interlinear_analyses
from workbench.corpus.readers.office import is_office

T = TypeVar("T")
# Under this heading a table is one that the workbench wrote, and nothing in it needs guessing.
OWN_HEADING = ("word", "morphemes (parted by @@)")
ALTERNATIVES_HEADING = "other analyses"  # of its third column, and those after it
MAX_GOLD_ROWS, MAX_GOLD_BYTES = 2_000_000, MAX_LINE_BYTES
_LABELLED_LINE = re.compile(rb"\t\S+:\S+ \S+:\+")  # `talon`, a tab, `talo:talo_N n:+GEN`
_TOP_LINES = 1000  # a treebank's first word is among them


class Analysis(NamedTuple):
    word: str
    morphemes: tuple[str, ...]  # as written: they need not spell the word, and may be empty
    alternatives: tuple[tuple[str, ...], ...] = ()  # other analyses that are as right

    @property
    def readings(self) -> list["Analysis"]:
        """Each of its analyses alone."""
        return [Analysis(self.word, each) for each in (self.morphemes, *self.alternatives)]


@dataclass(frozen=True)
class Gold:
    analyses: list[Analysis]  # in the file's order, with repeats
    notes: tuple[str, ...] = ()  # what was recognised or passed over


def read_gold(
    path: Path, progress: Progress, separator: str | None = None, encoding: str | None = None
) -> Gold:
    """Without a `separator` between morphemes, it is recognised from the file."""
    try:
        return _read(path, progress, separator, encoding)
    except UnsureEncoding as unsure:
        if unsure.likeliest != "cp1252" or not _is_morpho_challenge(path):
            raise
    # Those files are published in Latin-1, and their labels leave little language to recognise.
    gold = _read(path, progress, separator, "cp1252")
    return Gold(gold.analyses, (detection_note(printable(str(path)), "cp1252"), *gold.notes))


def _is_morpho_challenge(path: Path) -> bool:
    with open_file(path) as file:
        return bool(_LABELLED_LINE.search(TextStream(file, path.name).head))


def _read(path: Path, progress: Progress, separator: str | None, encoding: str | None) -> Gold:
    name = printable(str(path))
    with open_file(path) as file:
        tick = partial(progress.update, "Reading the gold file")
        stream = TextStream(file, name, encoding, detect=True, tick=tick)
        if (glossed := interlinear_analyses(stream)) is not None:
            if not glossed:
                raise WorkbenchError(f"{name} is an interlinear text without analysed words.")
            return Gold([Analysis(*row) for row in glossed], tuple(stream.notes))
        rest = iter(()) if is_office(stream) else stream.lines()
        top = list(_limited(islice(rest, _TOP_LINES), name))
        if looks_like_conllu(top):
            gold = _treebank(_ticking(chain(top, rest), stream), name)
        else:
            lines = list(_limited(chain(top, rest), name))
            gold = _own_table(stream, lines) or _table(stream, lines, separator)
    if not gold.analyses:
        raise WorkbenchError(f"{name} is empty: it holds no words with their morphemes.")
    detected = [detection_note(name, stream.encoding)] if stream.detected else []
    return Gold(gold.analyses, (*detected, *stream.notes, *gold.notes))


def _limited(lines: Iterable[str], name: str) -> Iterator[str]:
    size = 0
    for count, line in enumerate(lines, 1):
        _check_size(name, count, size := size + len(line.encode()))
        yield line


def _check_size(name: str, rows: int, size: int) -> None:
    if rows > MAX_GOLD_ROWS or size > MAX_GOLD_BYTES:
        raise WorkbenchError(
            f"{name} is over a gold set's limit of {MAX_GOLD_ROWS:,} rows and "
            f"{MAX_GOLD_BYTES >> 20} MB. Take a sample of it."
        )


def _ticking(items: Iterable[T], stream: TextStream) -> Iterator[T]:
    for number, item in enumerate(items):
        if number % 5000 == 0:
            stream.tick()
        yield item


def _own_table(stream: TextStream, lines: list[str]) -> Gold | None:
    headings, first = (OWN_HEADING, (*OWN_HEADING, ALTERNATIVES_HEADING)), "".join(lines[:1])
    if tuple(first.split("\t")) in headings:
        rows = [line.split("\t") for line in lines]
    elif tuple(first.replace('"', "").split(",")) in headings:
        csv.field_size_limit(MAX_LINE_BYTES)
        rows = [list(map(from_cell, *csv.reader([line]))) for line in _ticking(lines, stream)]
    else:
        return None
    analyses, has_others = [], ALTERNATIVES_HEADING in first
    for number, cells in enumerate(rows[1:], 2):
        if len(cells) >= 2 and cells[0]:
            written = [cells[1], *filter(None, cells[2:] if has_others else ())]
            morphemes, *others = (tuple(text.split(SIGMORPHON_SEPARATOR)) for text in written)
            analyses.append(Analysis(cells[0], morphemes, tuple(others)))
        elif any(cells):
            raise stream.error(number, "expected a word and its morphemes.")
    return Gold(analyses)


def _table(stream: TextStream, lines: list[str], separator: str | None) -> Gold:
    rows = list(_ticking(gold_rows(stream, lines), stream))
    if any(IN_COLUMNS in cut for _, cut in rows):
        notation, told = Notation(IN_COLUMNS), ["Each morpheme has a column of its own."]
    else:
        notation = recognise(rows, separator)
        told = notation.notes(separator)
    analyses = []
    for word, written in _ticking(rows, stream):
        morphemes, *others = notation.read(word, written)
        analyses.append(Analysis(word, morphemes, tuple(others)))
    return Gold(analyses, tuple(told))


def _treebank(lines: Iterable[str], name: str) -> Gold:
    # Only distinct words are kept, so a treebank may be of any length.
    tokens, size = Counter[tuple[str, tuple[str, ...], tuple[str, ...]]](), 0
    for token in (token for sentence in sentences(lines, name) for token in sentence.tokens):
        tokens[key := (token.form, tuple(token.parts), _lemma_parts(token))] += 1
        if tokens[key] == 1:
            size += len("".join([key[0], *key[1], *key[2]]).encode())
            _check_size(name, len(tokens), size)
    # Where lemmas spell out morphemes, a word without `+` is known to have one.
    analysed = sum(n for (*_, lemmas), n in tokens.items() if len(lemmas) > 1) > tokens.total() / 20
    found = Counter[Analysis]()
    for (form, parts, lemmas), count in tokens.items():
        if parts or (analysed and any(map(str.isalpha, form))):
            found[Analysis(form, parts or lemmas)] += count
    if not found:
        raise WorkbenchError(
            f"{name} is a treebank without morphemes: it has no multiword tokens, and no lemmas "
            "joined by “+”."
        )
    distinct = list(found)
    source = (
        "words with “+” between the morphemes of their lemmas" if analysed else "multiword tokens"
    )
    rest = "punctuation and numbers" if analysed else "the treebank does not cut them"
    note = (
        f"Read {found.total():,} {source}, of which {len(distinct):,} differ. "
        f"Left out {counted(tokens.total() - found.total(), 'other token')}: {rest}."
    )
    return Gold(distinct, (note,))


def _lemma_parts(token: Token) -> tuple[str, ...]:
    parts = (token.note("OrigLemma") or token.lemma).split("+")
    uncut = len(parts) == 1 or "+" in token.form or not all(parts)
    return (token.form,) if uncut else tuple(parts)
