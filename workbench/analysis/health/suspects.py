"""Entries whose embeddings look as if training hardly touched them (Land and Bartolo 2024)."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from workbench.core.arrays import Flags, Floats
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.formats.weights.exporting import fit_model
from workbench.formats.weights.folder import ModelWeights
from workbench.formats.weights.rows import NO_ROW
from workbench.formats.weights.safetensors import Matrix, RowReader, Tensor
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.published import edited_since_import
from workbench.training.saved import SavedTokenizer

SHARE = 0.02  # of the entries, as in the paper
_NEVER_IN_UTF8 = {bytes([byte]) for byte in (0xC0, 0xC1, *range(0xF5, 0x100))}
_CONTROLS = {bytes([byte]) for byte in (*range(1, 8), *range(14, 27))}
_RESERVED = re.compile(r"(?i)[<\[].*(unused|reserved|special)_?(special_token_)?\d+.*[>\]]")
_FEWEST = 3  # rows that are known to be unused
_PROBED = 16  # rows that tell whether two matrices are one


def suspicion(run: SavedTokenizer, folder: Path, progress: Progress) -> Floats:
    """By id; the lower, the less trained. Infinite for an entry that the model does not have."""
    model = fit_model(run.tokenizer, edited_since_import(run), folder, progress)
    scores, old_ids = _scores(model.weights, model.plan.old, progress), model.plan.old_ids
    known = (old_ids != NO_ROW) & (old_ids < len(scores))
    found = np.full(run.size, np.inf)
    found[known] = scores[old_ids[known]]
    return found


def suspects(scores: Floats, candidates: Flags) -> list[int]:
    """The most suspect first."""
    ids = np.flatnonzero(candidates & np.isfinite(scores))
    return list(ids[np.argsort(scores[ids], kind="stable")[: round(SHARE * len(ids))]].tolist())


def _scores(weights: ModelWeights, tokenizer: Tokenizer, progress: Progress) -> Floats:
    def rows(tensor: Tensor, ids: list[int]) -> Matrix:
        with tensor.path.open("rb") as file:
            return RowReader(file, tensor, weights.rows).take(ids)

    def for_each_row(tensor: Tensor, measure: Callable[[Matrix], Floats]) -> Floats:
        found = list[Floats]()
        with tensor.path.open("rb") as file:
            for block in RowReader(file, tensor, weights.rows).blocks():
                progress.update("Reading the embeddings", len(found) * len(block) / weights.rows)
                found.append(measure(block))
        return np.concatenate(found)

    first, last = weights.matrices[0], weights.matrices[-1]
    unused, probed = _unused(tokenizer, weights.rows), list(range(min(_PROBED, weights.rows)))
    if not np.array_equal(rows(first, probed), rows(last, probed)):
        # Weight decay shrinks an input row that is never trained, but not all training has it.
        norms = for_each_row(first, lambda block: np.linalg.norm(block, axis=1))
        if not unused or np.median(norms[unused]) <= np.quantile(norms, 0.1):
            return norms
    centre = rows(last, unused).mean(axis=0) if unused else np.zeros(1, np.float32)
    if not centre.any():
        raise WorkbenchError("This model has no rows that are known to be unused, to compare with.")
    return for_each_row(last, lambda block: _cosine_distances(block, centre))


def _cosine_distances(block: Matrix, centre: Matrix) -> Floats:
    lengths = np.linalg.norm(block, axis=1) * np.linalg.norm(centre)
    # Not a matrix product, whose rounding can depend on the number of threads.
    products = np.einsum("ij,j->i", block, centre)
    return np.asarray(1 - products / np.maximum(lengths, 1e-30), np.float64)


def _unused(tokenizer: Tokenizer, rows: int) -> list[int]:
    """Rows that no training text can have reached, or failing those, control characters."""
    tokens = tokenizer.vocabulary.tokens[:rows]
    single = {k: tokenizer.surface(k).data for k, t in enumerate(tokens) if len(t) in (1, 6)}
    kinds = (
        [k for k, data in single.items() if data in _NEVER_IN_UTF8],
        [k for k, token in enumerate(tokens) if _RESERVED.fullmatch(token)],
        list(range(len(tokens), rows)),
        [k for k, data in single.items() if data in _CONTROLS],
    )
    return next((ids[:1000] for ids in kinds if len(ids) >= _FEWEST), [])
