"""Numbered sentences, as the Leipzig Corpora Collection and Tatoeba list them."""

import re
from collections.abc import Iterator

from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers.base import CorpusReader, Opening, as_lines, is_sentence

# Tatoeba puts the language between the two.
_ROW = re.compile(r" *(?P<id>\d{1,12})(?:\t(?P<code>[a-z]{3})(?=\t\S))?[\t ](?P<text>[^\t]*)\t*")
_QUOTED = re.compile('"(?:[^"]++|"")*+"')  # as a spreadsheet saves a sentence with quotes in it
_TITLES = 5


def _sentences(stream: TextStream) -> Iterator[str]:
    stream.notes.append(
        f"{stream.name}: left out the number before each sentence. If it belongs to the text, say "
        "so (--format text)."
    )
    codes = set[str | None]()
    for number, line in enumerate(stream.lines(), 1):
        if not line.strip():
            continue
        row = _ROW.fullmatch(line)
        if not row and not codes and number <= _TITLES and not is_sentence(line.split("\t")[-1]):
            stream.notes.append(f"{stream.name}: left out “{line[:60].strip()}” above the data.")
            continue
        if not row:
            raise stream.error(
                number,
                f"expected a number and a sentence, but found “{line[:60]}”. Mend it, or read the "
                "file as it stands (--format text).",
            )
        codes.add(row["code"])
        if len(codes) > 1:
            raise stream.error(number, "another language begins. Add a file for each language.")
        text = row["text"].strip(" ")
        quoted = _QUOTED.fullmatch(text) and '""' in text
        yield text[1:-1].replace('""', '"') if quoted else text
    stream.language = tag_or_none(next(iter(codes), None) or "")


def _sniff(opening: Opening) -> bool:
    rows = [row for line in opening.lines if (row := _ROW.fullmatch(line))]
    least = 2 if all("\t" in row[0] for row in rows) else 5
    numbered = len({row["id"] for row in rows}) >= max(least, 0.8 * len(opening.lines))
    return numbered and 2 * sum(is_sentence(row["text"]) for row in rows) > len(rows)


READER = CorpusReader(
    "Numbered sentences", (), lambda stream, _: as_lines(_sentences(stream)), _sniff
)
