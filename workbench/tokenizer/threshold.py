"""The vocabulary threshold (Sennrich et al.): in one language, undo merges that are rare in it."""

from functools import lru_cache

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.tokenizer.models.base import Cutter, Model
from workbench.tokenizer.models.vocabulary import Piece


def check_has_merges(model: Model) -> None:
    if not model.by_merges:
        raise WorkbenchError(f"A threshold undoes BPE merges, and this is {model.algorithm}.")


def thresholded(model: Model, counts: Ints, threshold: int) -> Cutter:
    """`counts` are the entries' uses in the language's corpus, encoded without a threshold."""
    check_has_merges(model)

    @lru_cache(1 << 16)
    def cut(word: str) -> list[Piece]:
        pieces, waiting = [], model.trace(word)[::-1]
        while waiting:
            node = waiting.pop()
            if node.parts and counts[node.piece.id] < threshold:
                waiting += node.parts[::-1]
            else:
                pieces.append(node.piece)
        return pieces

    return cut
