"""A tokenizer's cuts of gold words, as offsets into those words."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.base.progress import Progress
from workbench.text.boundaries import between_spaces, boundaries
from workbench.text.chunks import Texts
from workbench.text.display import Surface
from workbench.text.gold import Analysis
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

T = TypeVar("T")
_ROWS_PER_UPDATE = 200


class Attempt(NamedTuple):
    """One gold row, and what was made of its word.

    A cut inside character i is i + 0.5, so it is never right. A cut beside a space is not inside
    a word, and is in neither `gold` nor `cuts`.
    """

    analysis: Analysis
    gold: Sequence[int] | None  # None where boundaries cannot be compared
    cuts: Sequence[float]
    pieces: Sequence[str]  # without boundary marks
    ids: Sequence[int] = ()  # of the tokens that are more than a mark
    ends: Sequence[float] = ()  # where each of those ends, but for the last
    unknown: bool = False

    @property
    def readable_pieces(self) -> list[str]:
        """With the bytes of a divided character in hex."""
        return [Surface(piece.encode(errors="surrogateescape")).readable for piece in self.pieces]

    @property
    def right(self) -> int:
        return sum(at in self.cuts for at in self.gold or ())

    @property
    def missed(self) -> int:
        return len(self.gold or ()) - self.right

    @property
    def extra(self) -> int:
        """Cuts where there is no boundary."""
        return len(self.cuts) - self.right

    @property
    def errors(self) -> int:
        return len(self.gold or ()) + len(self.cuts) - 2 * self.right


def paced(rows: Sequence[T], progress: Progress, phase: str = "Scoring") -> Iterator[T]:
    for start in range(0, len(rows), _ROWS_PER_UPDATE):
        progress.update(phase, start / len(rows))
        yield from rows[start : start + _ROWS_PER_UPDATE]


def cut_everywhere(row: Analysis) -> Attempt:
    return _attempt(row, range(1, len(row.word)), list(row.word.replace(" ", "")))


def as_written(row: Analysis, guess: Analysis) -> Attempt:
    """Another program's prediction, empty pieces and all."""
    cuts, pieces = boundaries(Analysis(row.word, guess.morphemes)), between_spaces(guess.morphemes)
    return Attempt(row, None, (), pieces) if cuts is None else _attempt(row, cuts, pieces)


def cut_words(
    tokenizer: Tokenizer, analyses: Sequence[Analysis], progress: Progress
) -> list[Attempt]:
    """Each word is encoded as in the middle of a line, after a space."""
    size = len(analyses)
    strings = Strings.of(" " + row.word for row in analyses)
    texts = Texts(strings, np.zeros(size, np.bool_), np.ones(size, np.int64))
    encoded = BulkEncoder(tokenizer).encode(texts, progress).ids()
    flat, bounds = encoded.values.tolist(), encoded.bounds.tolist()
    bare = cache(lambda token_id: _unmarked(tokenizer, token_id).strip(" "))
    unknown, attempts = tokenizer.vocabulary.unknown_id, []
    for at, row in enumerate(paced(analyses, progress, "Cutting words")):
        ids = [token_id for token_id in flat[bounds[at] : bounds[at + 1]] if bare(token_id)]
        pieces = list(map(bare, ids))
        ends = _ends_by_length(row.word, pieces)
        if ends is None:
            ids, ends = _ends_by_offsets(tokenizer, row)
            pieces = list(map(bare, ids))
        pieces = between_spaces(pieces) if " " in row.word and pieces else pieces
        attempts.append(_attempt(row, ends, pieces, ids, unknown in ids))
    return attempts


def _unmarked(tokenizer: Tokenizer, token_id: int) -> str:
    return tokenizer.surface(token_id).text.replace(SPACE_MARK, " ")


def _ends_by_length(word: str, pieces: list[str]) -> Sequence[float] | None:
    """The quick way, for pieces that spell the word."""
    if "".join(pieces) == word:
        return list(accumulate(map(len, pieces[:-1])))
    parts = [piece.encode(errors="surrogateescape") for piece in pieces]
    if b"".join(parts) != word.encode():
        return None
    places = [at + 0.5 * bool(k) for at, c in enumerate(word) for k in range(len(c.encode()))]
    return [places[end] for end in accumulate(map(len, parts[:-1]))]


def _ends_by_offsets(tokenizer: Tokenizer, row: Analysis) -> tuple[list[int], Sequence[float]]:
    """The way that always works: through what the normalizer changed, and unknown tokens."""
    spans = []
    for token_id, start, end in tokenizer.place(" " + row.word, initial=False):
        text = _unmarked(tokenizer, token_id)
        if end > 1 and text.strip(" "):
            # Its space mark may have been made from a ZWNJ, which is then no part of it.
            blanked = text.startswith(" ") and not row.word[max(start - 1, 0)].isprintable()
            spans.append((token_id, start - 1 + blanked, end - 1))
    gold, ends = boundaries(row) or (), list[float]()
    for (_, _, end), (_, start, _) in pairwise(spans):
        # Where characters were dropped, the cut is on whichever side of them the gold has it.
        between = (at for at in gold if end <= at <= start)
        ends.append(max(start, 0) + 0.5 if start < end else next(between, start))
    return [token_id for token_id, _, _ in spans], ends


def _attempt(
    row: Analysis,
    ends: Sequence[float],
    pieces: Sequence[str],
    ids: Sequence[int] = (),
    unknown: bool = False,
) -> Attempt:
    gold, cuts = boundaries(row), ends
    if gold is not None and " " in row.word:
        beside = {at + side for at, c in enumerate(row.word) if c == " " for side in (0, 1)}
        gold, cuts = [at for at in gold if at not in beside], [a for a in ends if a not in beside]
    return Attempt(row, gold, cuts, pieces, ids, ends, unknown)
