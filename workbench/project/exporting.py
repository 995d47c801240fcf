"""Exports that need a tokenizer's history: with its model, or with a table of its new ids."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.progress import Progress, current_progress
from workbench.formats import own_files
from workbench.formats.exporting import CARD, NEW_IDS, SECOND_CARD, Export, export_tokenizer
from workbench.formats.hub_download import download_weights
from workbench.formats.interface import json_bytes
from workbench.formats.registry import FORMATS, MODEL_FORMAT, WRITTEN
from workbench.formats.weights.exporting import FittedModel, export_model, fit_model
from workbench.formats.weights.folder import tokenizer_at
from workbench.formats.weights.rows import RowPlan
from workbench.project.model_card import model_card
from workbench.project.overwriting import sparing
from workbench.training.origin import Origin
from workbench.training.published import edited_since_import, published_name, weights_at_hand
from workbench.training.saved import SavedTokenizer

if TYPE_CHECKING:
    from workbench.project.project import Project

_NO_TABLE = (
    "The tokenizer that was edited is neither in the project nor where it was imported from, so "
    f"there is no {NEW_IDS} and no model card."
)


def why_no_model(origin: Origin) -> str:
    if origin.made_here:
        return (
            "This tokenizer was made here, so no model belongs to it. Import a model's tokenizer, "
            "extend that, and export the result."
        )
    return ""


def fetch_weights(origin: Origin, progress: Progress) -> Path:
    """Those of the revision that was imported."""
    repository, revision = published_name(origin)
    if not repository:
        raise WorkbenchError(
            why_no_model(origin)
            or "This tokenizer was imported from a file, so its model's name is not known."
        )
    return download_weights(repository, revision, progress)


def model_for(run: SavedTokenizer, folder: Path | None, progress: Progress) -> FittedModel:
    """Without a folder, the weights that are at hand."""
    if reason := why_no_model(run.origin):
        raise WorkbenchError(reason)
    if not (folder := folder or weights_at_hand(run.origin)):
        download = ", or fetch them (--download)" if published_name(run.origin)[0] else ""
        raise WorkbenchError(
            f"The model's weights are not on hand. Name their folder (--model){download}."
        )
    return fit_model(run.tokenizer, edited_since_import(run), folder, progress)


def export_saved(
    project: Project,
    name: str,
    run: SavedTokenizer,
    out: Path,
    format: str,
    force: bool = False,
    model: Path | None = None,
) -> Export:
    """`run` is the tokenizer of that name, perhaps at a smaller size."""
    if format not in (known := [*WRITTEN, MODEL_FORMAT]):
        raise unknown_name("format", format, known)
    if model and format != MODEL_FORMAT:
        raise WorkbenchError(f"A model's folder goes only with the format {MODEL_FORMAT}.")
    progress, corpora = current_progress(), list(project.corpora)

    def described(plan: RowPlan, fitted: FittedModel | None, card: str) -> dict[str, bytes]:
        text = model_card(name, run, plan, fitted, corpora, progress)
        return {NEW_IDS: json_bytes(plan.to_json()), card: text}

    with sparing(project, out):
        if format == MODEL_FORMAT:
            fitted = model_for(run, model, progress)
            beside = described(fitted.plan, fitted, CARD)
            return export_model(fitted, out, beside, corpora, progress, force)
        beside, notes = {}, []
        if format == "transformers" and (run.origin.edits or any(edited_since_import(run))):
            taken = os.path.lexists(out / CARD) and not own_files.is_ours(out / CARD)
            if plan := _since_original(project, name, run, progress):
                beside = described(plan, None, SECOND_CARD if taken else CARD)
            else:
                notes.append(_NO_TABLE)
        kind = FORMATS[format]
        done = export_tokenizer(run.tokenizer, kind, out, corpora, progress, force, beside)
        return replace(done, notes=(*done.notes, *notes))


def _since_original(
    project: Project, name: str, run: SavedTokenizer, progress: Progress
) -> RowPlan | None:
    """From the tokenizer before the first edit, which is the one that a model was trained with."""
    summaries = {each.name: each for each in project.tokenizers}
    first = summaries.get(name)
    while first and (first.origin.edits or (first.parent and not first.origin.made_here)):
        first = summaries.pop(first.parent or "", None)
    if first and not any(edited_since_import(original := project.tokenizers.load(first.name))):
        return RowPlan(original.tokenizer, run.tokenizer)
    if not run.origin.source:
        return None
    with suppress(WorkbenchError):
        plan = RowPlan(tokenizer_at(Path(run.origin.source), progress), run.tokenizer)
        if not plan.misfit(edited_since_import(run)):
            return plan
    return None
