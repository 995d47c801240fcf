"""Gold morphology: words with their morphemes, from SIGMORPHON files, tables and CoNLL-U."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
from workbench.corpus.decoding import TextStream, open_file
from workbench.corpus.encodings import detection_note
from workbench.corpus.gold.tables import IN_COLUMNS, gold_rows
from workbench.corpus.readers.conllu import Token, looks_like_conllu, sentences
from workbench.corpus.readers.office import is_office

T = TypeVar("T")
SIGMORPHON_SEPARATOR = " @@"
_SEPARATORS = ("@@ ", " ##", " + ", " - ", " | ", "+", "|", "-", "·", "/", "=", "_", ".", " ")
# Under this heading a table is one that the workbench wrote, and nothing in it needs guessing.
OWN_HEADING = ("word", "morphemes (parted by @@)")
MAX_GOLD_ROWS, MAX_GOLD_BYTES = 2_000_000, MAX_LINE_BYTES
_TOP_LINES = 1000  # a treebank's first word is among them


class Analysis(NamedTuple):
    word: str
    morphemes: tuple[str, ...]  # as written: they need not spell the word, and may be empty


@dataclass(frozen=True)
class Gold:
    analyses: list[Analysis]  # in the file's order, with repeats
    notes: tuple[str, ...] = ()  # what was recognised or passed over


def read_gold(
    path: Path, progress: Progress, separator: str | None = None, encoding: str | None = None
) -> Gold:
    """Without a `separator` between morphemes, it is recognised from the file."""
    name = printable(str(path))
    with open_file(path) as file:
        tick = partial(progress.update, "Reading the gold file")
        stream = TextStream(file, name, encoding, detect=True, tick=tick)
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
    if lines[:1] == ["\t".join(OWN_HEADING)]:
        rows = [line.split("\t") for line in lines]
    elif lines and lines[0].replace('"', "") == ",".join(OWN_HEADING):
        csv.field_size_limit(MAX_LINE_BYTES)
        rows = [list(map(from_cell, *csv.reader([line]))) for line in _ticking(lines, stream)]
    else:
        return None
    analyses = []
    for number, cells in enumerate(rows[1:], 2):
        if len(cells) >= 2 and cells[0]:
            analyses.append(Analysis(cells[0], tuple(cells[1].split(SIGMORPHON_SEPARATOR))))
        elif any(cells):
            raise stream.error(number, "expected a word and its morphemes.")
    return Gold(analyses)


def _table(stream: TextStream, lines: list[str], separator: str | None) -> Gold:
    rows = list(_ticking(gold_rows(stream, lines), stream))
    if any(IN_COLUMNS in cut for _, cut in rows):
        mark, told = IN_COLUMNS, ["Each morpheme has a column of its own."]
    else:
        mark = separator or _recognise_separator(rows)
        told = (
            [f"“{mark}” parts the morphemes."]
            if mark not in (separator, SIGMORPHON_SEPARATOR)
            else []
        )
    analyses = [Analysis(word, tuple(cut.split(mark))) for word, cut in _ticking(rows, stream)]
    return Gold(analyses, tuple(told))


def _recognise_separator(rows: Sequence[tuple[str, str]]) -> str:
    """The mark that analyses have more of than their words."""
    if any(SIGMORPHON_SEPARATOR in cut for _, cut in rows):
        return SIGMORPHON_SEPARATOR
    some = rows[:: len(rows) // 20_000 + 1]
    return max(
        (SIGMORPHON_SEPARATOR, *_SEPARATORS),
        key=lambda mark: sum(cut.count(mark) > word.count(mark) for word, cut in some),
    )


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
