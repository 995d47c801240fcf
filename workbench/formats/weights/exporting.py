"""Writing a new folder with an edited tokenizer and a model that has a row for each entry."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.paths import staging
from workbench.core.progress import Progress
from workbench.core.wording import file_size
from workbench.corpus.corpus import Corpus
from workbench.formats import transformers_folder
from workbench.formats.exporting import Export, Mismatch, sample_lines, written_as
from workbench.formats.interface import AUTO_TOKENIZER, FileFormat
from workbench.formats.registry import MODEL_FORMAT
from workbench.formats.verification import check_export
from workbench.formats.weights.folder import COMPANIONS, ModelWeights, open_weights
from workbench.formats.weights.rewriting import resized_shards, write_weights
from workbench.formats.weights.rows import Edited, RowPlan
from workbench.formats.weights.settings import model_settings
from workbench.tokenizer.tokenizer import Tokenizer

_OWN_CODE = (
    "The model names Python files of its own, which were not copied. If transformers does not "
    "know its architecture, copy them into the new folder."
)


def model_format(architecture: str = "AutoModel") -> FileFormat:
    """It is checked as a transformers folder, so these lines are only shown."""
    loading = (
        f"from transformers import AutoTokenizer, {architecture}\n"
        "tokenizer = AutoTokenizer.from_pretrained({path})\n"
        f"model = {architecture}.from_pretrained({{path}})"
    )
    return replace(
        transformers_folder.FORMAT,
        name=MODEL_FORMAT,
        label="Model for fine-tuning",
        readers="Hugging Face transformers. It is the whole model, with rows for the new entries.",
        consumer=replace(AUTO_TOKENIZER, loading=loading),
    )


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A model whose tokenizer an edited one was made from."""

    weights: ModelWeights
    plan: RowPlan

    @property
    def rows(self) -> int:
        return self.plan.rows(self.weights.rows)

    @property
    def size(self) -> int:
        """Of the new weights, in bytes."""
        return sum(shard.size for shard in resized_shards(self.weights, self.rows))

    @property
    def kind(self) -> FileFormat:
        named = self.weights.config["architectures"]
        first = named.value[0] if isinstance(named.value, list) and named.value else None
        return model_format(first) if str(first).isidentifier() and first else model_format()


def fit_model(
    tokenizer: Tokenizer, edited: Edited, folder: Path, progress: Progress
) -> FittedModel:
    weights = open_weights(folder)
    own = weights.tokenizer(progress)
    plan = RowPlan(own, _configured_as(own, tokenizer))
    if misfit := plan.misfit(edited):
        raise WorkbenchError(
            f"{folder} does not hold the model that this tokenizer was imported from. {misfit} "
            "Choose that model's folder, or import this folder and repeat the edit."
        )
    if any(token and token not in own.added for token in own.vocabulary.tokens[weights.rows :]):
        raise WorkbenchError(
            f"The tokenizer in {folder} has {len(own.vocabulary):,} ids, but the model beside it "
            f"has only {weights.rows:,} rows."
        )
    return FittedModel(weights, plan)


def _configured_as(own: Tokenizer, tokenizer: Tokenizer) -> Tokenizer:
    """The chat template and the roles go with the weights, as models can share a vocabulary."""
    there = {text: token for text, token in own.added.items() if text in tokenizer.vocabulary.ids}
    pipeline = replace(tokenizer.pipeline, added=tuple((tokenizer.added | there).values()))
    return replace(tokenizer, pipeline=pipeline, configuration=own.configuration)


def check_new_folder(out: Path, source: Path) -> None:
    if os.path.lexists(out):
        raise WorkbenchError(f"{out} is there already. A model goes into a new folder: name one.")
    if out.resolve().is_relative_to(source.resolve()):
        raise WorkbenchError(f"{out} is inside the model's own folder, which is never changed.")


def export_model(
    model: FittedModel,
    out: Path,
    beside: Mapping[str, bytes],
    corpora: Sequence[Corpus],
    progress: Progress,
    force: bool = False,
) -> Export:
    """`beside` holds further files. The tokenizer is checked before the weights are written."""
    weights, tokenizer, kind = model.weights, model.plan.new, transformers_folder.FORMAT
    check_new_folder(out, weights.folder)
    written = written_as(kind, tokenizer, progress)
    files = written.files | model_settings(weights, model.plan) | dict(beside)
    with staging(out, folder=True) as staged:
        if (free := shutil.disk_usage(staged).free) < model.size:
            raise WorkbenchError(
                f"Cannot write {out}: the model takes {file_size(model.size)}, and the disk has "
                f"{file_size(free)} free. Free some space, or choose another disk."
            )
        for name, content in files.items():
            (staged / name).write_bytes(content)
        for path in weights.folder.iterdir():
            if COMPANIONS.fullmatch(path.name) and path.is_file():
                shutil.copyfile(path, staged / path.name)
        check = check_export(kind, staged, tokenizer, sample_lines(corpora), progress, whole=True)
        if check.mismatches and not force:
            raise Mismatch(check, out)
        write_weights(weights, model.plan, staged, progress)
        progress.update("Waiting for the disk")
        paths = sorted(out / path.name for path in staged.iterdir())
    notes = (*written.notes, *([_OWN_CODE] if weights.config["auto_map"] else []))
    return Export(model.kind, out, paths, check, notes)
