"""Which entries no text produces.

Each entry is encoded alone, and then beside one neighbour after another, until it comes out as a
token. A few neighbours are enough: inside an entry's span a model cuts as it would cut the entry
alone, so a neighbour has only to put it in its place in a word without joining with it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.arrays import Flags
from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.properties import CODE_POINTS, members
from workbench.core.unicode.scripts import characters_of
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

# A letter, a digit and a sign, for splits keep each kind apart: first some that hardly any
# vocabulary joins to anything, then some that nearly every vocabulary has.
_STRANGERS = "ꙮ꧐⸘q7~"
_KINDS = (r"\p{L}", r"\p{N}", r"\p{P}\p{S}")
_RAREST = 3
_LONGEST_NEIGHBOUR = 40  # BERT gives up on a word of over 100 characters
_BATCH = 1 << 15


def unreachable(
    tokenizer: Tokenizer,
    encoder: BatchEncoder,
    bodies: Sequence[str],
    tested: Flags,
    progress: Progress,
) -> Flags:
    """`bodies` are the entries without `##` and `</w>`."""
    texts, seen = _typed(tokenizer, bodies), np.zeros(len(bodies), np.bool_)

    def attempt(sources: Sequence[str], left: str = "", right: str = "") -> None:
        missing = np.flatnonzero(tested & ~seen).tolist()
        for start in range(0, len(missing), _BATCH):
            progress.update("Trying each entry in a text", float(seen[tested].mean()))
            lines = Strings.of(left + sources[k] + right for k in missing[start : start + _BATCH])
            seen[encoder.encode(Texts.of_lines(lines), Progress()).ids_of_word.values] = True

    # Most pipelines that mark a word's start put the space before a text themselves.
    bare = [text.removeprefix(" ") for text in texts]
    attempt(bare)
    alone = np.flatnonzero(seen & tested).tolist()
    for left, right in _strange_contexts(tokenizer):
        attempt(texts, left, right)
    if (tested & ~seen).any():
        for neighbour in _known_neighbours(bare, alone):
            attempt(texts, left=neighbour)
            attempt(texts, right=neighbour)
    return tested & ~seen


def _typed(tokenizer: Tokenizer, bodies: Sequence[str]) -> Sequence[str]:
    if tokenizer.decoder.marked_spaces:
        bodies = [body.replace(SPACE_MARK, " ") for body in bodies]
    if tokenizer.decoder.escaped_marks:
        bodies = [body.replace(ESCAPED_MARK, SPACE_MARK) for body in bodies]
    return bodies


def _strange_contexts(tokenizer: Tokenizer) -> Iterator[tuple[str, str]]:
    period = tokenizer.model.stride or 1  # an n-gram begins only at every nth place
    for stranger in _STRANGERS:
        for left in (stranger * count for count in range(1, period + 1)):
            yield from ((left, ""), ("", left), (left, left))
    yield "", ""


def _known_neighbours(texts: Sequence[str], alone: Sequence[int]) -> Iterator[str]:
    """WordPiece gives up on a word with a stranger in it, so it needs entries as neighbours.

    Of each kind, the characters that fewest entries hold, and the entry that is hardest to extend.
    """
    spread = np.bincount(characters_of(texts)[0], minlength=CODE_POINTS)
    words = [texts[k] for k in alone if 0 < len(texts[k]) <= _LONGEST_NEIGHBOUR]
    lasts = np.array([ord(word[-1]) for word in words], np.int64)
    lengths = np.array([len(word) for word in words], np.int64)
    for kind in _KINDS:
        rows = np.flatnonzero(members(kind)[lasts])
        single = np.unique(lasts[rows[lengths[rows] == 1]])
        yield from map(chr, single[np.argsort(spread[single], kind="stable")[:_RAREST]].tolist())
        if len(rows):
            yield words[rows[lengths[rows].argmax()]]
