"""A tokenizer's cuts of gold words, as offsets into those words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import LCSseq

from workbench.analysis.audit.counting.layout import BLANK, Layout, lay_out
from workbench.core.arrays import bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.display import Surface
from workbench.corpus.gold.boundaries import between_spaces, boundaries
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan

T = TypeVar("T")
_ROWS_PER_UPDATE, _BATCH_BYTES = 200, 1 << 15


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
    places, pieces = range(1, len(row.word)), list(row.word.replace(" ", ""))
    return _best(row, lambda each: _attempt(each, places, pieces))


def as_written(row: Analysis, guess: Analysis) -> Attempt:
    """Another program's prediction, empty pieces and all."""
    cuts, pieces = boundaries(Analysis(row.word, guess.morphemes)), between_spaces(guess.morphemes)
    if cuts is None:
        return _best(row, lambda each: Attempt(each, None, (), pieces))
    return _best(row, lambda each: _attempt(each, cuts, pieces))


def cut_words(
    tokenizer: Tokenizer, analyses: Sequence[Analysis], progress: Progress
) -> list[Attempt]:
    """Each word is encoded as in the middle of a line, after a space."""
    placer, attempts = Placer(tokenizer), list[Attempt]()
    bare = cache(lambda k: tokenizer.surface(k).text.replace(SPACE_MARK, " ").strip(" "))
    unknown, words = tokenizer.vocabulary.unknown_id, Strings.of(row.word for row in analyses)
    for rows in words.batches(_BATCH_BYTES):
        progress.update("Cutting words", rows.start / len(analyses))
        texts = Texts.of_lines(pack(words.take(rows), " "))
        layout = lay_out(placer, replace(texts, initial=~texts.initial))
        for row, tokens in zip(analyses[rows], _solid_tokens(layout), strict=True):
            ids = [token.id for token in tokens]
            pieces = list(map(bare, ids))
            pieces = between_spaces(pieces) if " " in row.word and pieces else pieces
            attempts.append(_best(row, partial(_placed, tokens, pieces, ids, unknown in ids)))
    return attempts


def _placed(
    tokens: list[TokenSpan], pieces: list[str], ids: list[int], unknown: bool, row: Analysis
) -> Attempt:
    return _attempt(row, _ends(row, tokens), pieces, ids, unknown)


def _best(row: Analysis, attempt: Callable[[Analysis], Attempt]) -> Attempt:
    """Against the alternative with the fewest wrong and missed cuts; of equals, the most right."""
    if not row.alternatives:
        return attempt(row)

    def distance(each: Attempt) -> tuple[bool, int, int, int]:
        same = LCSseq.similarity(between_spaces(each.analysis.morphemes), each.pieces)
        return each.gold is None, each.errors, -each.right, -same

    return min(map(attempt, row.readings), key=distance)


def _solid_tokens(layout: Layout) -> Iterator[list[TokenSpan]]:
    """Of each word, the tokens that are more than a mark, placed from its first letter."""
    starts, ends = layout.spans
    solid, shifts = starts != BLANK, layout.original.bounds[layout.units] + 1
    columns = (values[solid].tolist() for values in (layout.ids, starts - shifts, ends - shifts))
    tokens = list(map(TokenSpan, *columns))
    for first, last in pairwise(bounds_of(solid)[layout.of_unit.bounds].tolist()):
        yield tokens[first:last]


def _ends(row: Analysis, tokens: list[TokenSpan]) -> list[float]:
    ends = list[float]()
    for (_, _, end), (_, start, _) in pairwise(tokens):
        if start < end:
            ends.append(start + 0.5)
        elif start == end:
            ends.append(start)
        else:  # characters were dropped: the cut is on whichever side of them the gold has it
            ends.append(next((at for at in boundaries(row) or () if end <= at <= start), start))
    return ends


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
