"""The vocabulary threshold (Sennrich et al.): in one language, undo merges that are rare in it."""

from workbench.base.arrays import Ints
from workbench.base.errors import WorkbenchError
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Model, Piece
from workbench.tokenizer.tokenizer import Cutter


def as_bpe(model: Model) -> Bpe:
    if not isinstance(model, Bpe):
        raise WorkbenchError(f"A threshold undoes BPE merges, and this is {model.algorithm}.")
    return model


def thresholded(model: Model, counts: Ints, threshold: int) -> Cutter:
    """`counts` are the entries' uses in the language's corpus, encoded without a threshold."""
    bpe = as_bpe(model)

    def cut(word: str) -> list[Piece]:
        pieces, waiting = [], bpe.trace(word)[::-1]
        while waiting:
            node = waiting.pop()
            if node.parts and counts[node.piece.id] < threshold:
                waiting += node.parts[::-1]
            else:
                pieces.append(node.piece)
        return pieces

    return cut
