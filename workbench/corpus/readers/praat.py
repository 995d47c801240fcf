"""Praat's TextGrid, as a long or a short text file."""

import re
from collections.abc import Iterator
from itertools import groupby

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import Tier, Tiers
from workbench.corpus.readers.tier_roles import Candidate, Role, role_of, transcriptions
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

# As in Praat, only strings and free-standing numbers count. The rest is comment.
_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|![^\n]*|(?<![^\s=])(-?\d[\d.eE+-]*+)(?!\S)')
_OPENING = re.compile(r'\s*File type = "ooTextFile[^"]*"\s+(Object class = )?"TextGrid"')
_TIMES = {"IntervalTier": 2, "TextTier": 1}
_PAUSES = ("", "sil", "sp", "<eps>", "<p:>", "<sil>")  # as aligners write them


class _Values:
    def __init__(self, stream: TextStream, text: str) -> None:
        self._stream, self._text = stream, text
        self._rest = (found for found in _VALUE.finditer(text) if found.lastindex)

    def string(self) -> str:
        return self._next(1, "a text in quotes").replace('""', '"')

    def numbers(self, count: int) -> list[str]:
        return [self._next(2, "a number") for _ in range(count)]

    def size(self) -> int:
        """It follows the times at which the whole begins and ends."""
        size = self.numbers(3)[-1]
        if not size.isdecimal() or len(size) > 9:
            raise WorkbenchError(f"{self._stream.name}: “{size[:20]}” is not a size.")
        return int(size)

    def labels(self, times: int) -> Iterator[str]:
        for _ in numbered(self._stream, range(self.size())):
            self.numbers(times)
            yield one_line(self.string())

    def check_end(self) -> None:
        if found := next(self._rest, None):
            raise self._error(found, "there is more than the sizes above say.")

    def _next(self, group: int, wanted: str) -> str:
        if not (found := next(self._rest, None)):
            raise WorkbenchError(f"{self._stream.name} is cut short. Save it again in Praat.")
        if found.lastindex != group:
            raise self._error(found, f"expected {wanted}.")
        return found[group]

    def _error(self, found: re.Match[str], cause: str) -> WorkbenchError:
        return self._stream.error(self._text.count("\n", 0, found.start()) + 1, cause)


def _parse(stream: TextStream) -> Tiers:
    text = b"".join(stream).decode()
    if not _OPENING.match(text):
        raise WorkbenchError(f"{stream.name} is not a TextGrid. In Praat, save it as a text file.")
    values, found = _Values(stream, text), []
    values.string(), values.string()
    check_tier_count(stream, size := values.size())
    for _ in range(size):
        kind, name = values.string(), values.string()
        if kind not in _TIMES:
            raise WorkbenchError(f"{stream.name}: “{kind[:40]}” is not a kind of tier.")
        labels, role = list(values.labels(_TIMES[kind])), role_of(name)
        if role == Role.WORDS:  # a line is what is said between pauses
            runs = groupby(labels, lambda label: label in _PAUSES)
            labels = [" ".join(words) for pause, words in runs if not pause]
        found.append(Candidate(Tier(name, None, dict(enumerate(filter(None, labels)))), role))
    values.check_end()
    return Tiers([each.tier for each in found], transcriptions(found))


READER = tiered_reader(
    "Praat TextGrid", (".textgrid",), _parse, lambda opening: bool(_OPENING.match(opening.text))
)
