"""Gold morphology: words with their morphemes, from SIGMORPHON files, tables and CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.wording import counted, printable
from workbench.text.charsets import detection_note
from workbench.text.conllu import Token, looks_like_conllu, sentences
from workbench.text.decoding import TextStream, open_file
from workbench.text.gold_tables import IN_COLUMNS, gold_rows
from workbench.text.office import is_office

T = TypeVar("T")
SIGMORPHON_SEPARATOR = " @@"
_SEPARATORS = ("@@ ", " ##", " + ", " - ", " | ", "+", "|", "-", "·", "/", "=", "_", ".", " ")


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
        lines = [] if is_office(stream) else list(stream.lines())
        if looks_like_conllu(lines):
            gold = _treebank(_ticking(lines, stream), name)
        else:
            gold = _table(stream, lines, separator)
    if not gold.analyses:
        raise WorkbenchError(f"{name} is empty: it holds no words with their morphemes.")
    detected = [detection_note(name, stream.encoding)] * stream.detected
    return Gold(gold.analyses, (*detected, *stream.notes, *gold.notes))


def _ticking(items: Iterable[T], stream: TextStream) -> Iterator[T]:
    for number, item in enumerate(items):
        if number % 5000 == 0:
            stream.tick()
        yield item


def _table(stream: TextStream, lines: list[str], separator: str | None) -> Gold:
    rows = list(_ticking(gold_rows(stream, lines), stream))
    if any(IN_COLUMNS in cut for _, cut in rows):
        mark, told = IN_COLUMNS, ["Each morpheme has a column of its own."]
    else:
        mark = separator or _recognise_separator(rows)
        told = [f"“{mark}” parts the morphemes."] * (mark not in (separator, SIGMORPHON_SEPARATOR))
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
    tokens = [token for sentence in sentences(lines, name) for token in sentence.tokens]
    # Where lemmas spell out morphemes, a word without `+` is known to have one.
    analysed = sum(len(_lemma_parts(token)) > 1 for token in tokens) > len(tokens) / 20
    found = [
        Analysis(token.form, tuple(token.parts) or _lemma_parts(token))
        for token in tokens
        if token.parts or (analysed and any(map(str.isalpha, token.form)))
    ]
    if not found:
        raise WorkbenchError(
            f"{name} is a treebank without morphemes: it has no multiword tokens, and no lemmas "
            "joined by “+”."
        )
    distinct = list(dict.fromkeys(found))
    source = (
        "words with “+” between the morphemes of their lemmas" if analysed else "multiword tokens"
    )
    rest = "punctuation and numbers" if analysed else "the treebank does not cut them"
    note = (
        f"Read {len(found):,} {source}, of which {len(distinct):,} differ. "
        f"Left out {counted(len(tokens) - len(found), 'other token')}: {rest}."
    )
    return Gold(distinct, (note,))


def _lemma_parts(token: Token) -> tuple[str, ...]:
    parts = (token.note("OrigLemma") or token.lemma).split("+")
    uncut = len(parts) == 1 or "+" in token.form or not all(parts)
    return (token.form,) if uncut else tuple(parts)
