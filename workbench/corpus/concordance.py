"""Keyword in context. Lines are scanned as bytes, so one character is as good a query as a word."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.unicode.properties import equivalents
from workbench.core.unicode.words import Orthography
from workbench.corpus.corpus import Corpus
from workbench.corpus.stats import orthography_of

CONTEXT = 90  # characters on each side
DEFAULT_LIMIT = 1000


@dataclass(frozen=True)
class Hit:
    corpus: str
    line: int  # from 1
    before: str
    match: str
    after: str

    @property
    def excerpt(self) -> str:
        """A few words that end with the matched one, which is where the inspector looks."""
        before, rest = self.before.split(" ")[-4:], self.after.partition(" ")[0]
        return (" ".join(before)[-30:] + self.match + rest[:30]).strip()


@dataclass(frozen=True)
class Concordance(Result):
    hits: list[Hit]
    complete: bool  # whether the search reached the end before its limit

    def sentences(self) -> Iterator[str]:
        for hit in self.hits:
            text = f"{hit.before[-40:]}«{hit.match}»{hit.after[:40]}"
            yield f"{hit.corpus}:{hit.line}: {' '.join(text.splitlines())}"

    def cautions(self) -> list[str]:
        if not self.complete:
            return [f"There are more than {len(self.hits):,} matches. Raise --limit to see them."]
        return [] if self.hits else ["There is no match."]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return asdict(self)


def hit_at(corpus: str, number: int, lines: Strings, row: int, start: int, end: int) -> Hit:
    """The hit for a span of `lines.data` in one of those lines."""
    first = max(int(lines.starts[row]), start - 4 * CONTEXT)
    last = min(int(lines.ends[row]), end + 4 * CONTEXT)
    # The outer ends may fall inside a character, which then lies outside the context anyway.
    before, match, after = (
        lines.data[a:b].tobytes().decode(errors="ignore")
        for a, b in ((first, start), (start, end), (end, last))
    )
    return Hit(corpus, number, before[-CONTEXT:], match, after[:CONTEXT])


def find_in_context(
    corpus: Corpus,
    query: str,
    whole_word: bool,
    limit: int,
    progress: Progress,
) -> Concordance:
    """Composed and decomposed spellings find each other."""
    corpus.check_has_lines()
    whole_words = orthography_of(corpus.chunks()) if whole_word else None
    pattern, hits, done = _pattern(query), list[Hit](), 0
    for lines in corpus.lines(blocks=4) if query else ():
        progress.update("Searching", done / corpus.sizes.lines)
        for found in pattern.finditer(lines.data.data):
            row = int(lines.ends.searchsorted(found.start()))
            if found.end() > lines.ends[row]:
                continue
            hit = hit_at(corpus.name, done + row + 1, lines, row, *found.span())
            if whole_words and not _is_whole(hit, whole_words):
                continue
            if len(hits) == limit:
                return Concordance(hits, complete=False)
            hits.append(hit)
        done += len(lines)
    return Concordance(hits, complete=True)


def _pattern(query: str) -> re.Pattern[bytes]:
    def any_of(forms: list[str]) -> bytes:
        return b"(?:%s)" % b"|".join(re.escape(form.encode(errors="replace")) for form in forms)

    return re.compile(b"".join(map(any_of, equivalents(query))))


def _is_whole(hit: Hit, orthography: Orthography) -> bool:
    return not (
        orthography.is_inside_word(hit.before, hit.match + hit.after)
        or orthography.is_inside_word(hit.before + hit.match, hit.after)
    )
