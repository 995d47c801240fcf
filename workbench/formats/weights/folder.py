"""A model in its folder: its configuration, its tokenizer, and the tensors that go by id."""

import re
from dataclasses import dataclass
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.formats.common.reading import JsonNode, quoted, read_json
from workbench.formats.detection import recognise
from workbench.formats.interface import ReadRequest
from workbench.formats.model_folder.writer import MODEL
from workbench.formats.registry import FORMATS
from workbench.formats.weights.safetensors import FLOATS, Shard, Tensor, read_shard
from workbench.tokenizer.tokenizer import Tokenizer

WHOLE, INDEX = "model.safetensors", "model.safetensors.index.json"
GENERATION = "generation_config.json"
# What else goes with a model, whatever its vocabulary.
COMPANIONS = re.compile(r"(?i)\w*processor_config\.json|(licen[cs]e|notice|use_policy)[\w.-]*")
PICKLES = re.compile(r"pytorch_model.*\.bin|.*\.(pt|pth|ckpt|pkl)")
PICKLED = (
    "has its weights only as pickle files. Opening one can run any program, so the workbench "
    "never does. Use a copy of the model with safetensors weights."
)
_IN_A_LAYER = re.compile(r"(^|\.)(h|layers?|blocks?)\.\d+\.(?!.*(embed_tokens|head\.))")
_POSITIONS = re.compile(r"position|wpe|pos_emb")
_INPUT = re.compile(r"embed(?!_out)|wte|shared")


@dataclass(frozen=True)
class ModelWeights:
    folder: Path
    config: JsonNode
    index: JsonNode | None  # of weights in several files
    shards: list[Shard]
    rows: int  # its `vocab_size`, which may leave spare rows after the last entry
    by_id: list[Tensor]  # input and output embeddings, and biases

    @property
    def matrices(self) -> list[Tensor]:
        """The input embeddings first."""
        found = [each for each in self.by_id if each.shape[0] == self.rows and len(each.shape) == 2]
        return sorted(found, key=lambda each: not _INPUT.search(each.name))

    def tokenizer(self, progress: Progress) -> Tokenizer:
        return tokenizer_at(self.folder, progress)


def tokenizer_at(path: Path, progress: Progress) -> Tokenizer:
    progress.update("Reading the model's own tokenizer")
    name, found = recognise(path)
    return FORMATS[name].read(ReadRequest(found, progress=progress)).tokenizer


def has_weights(folder: Path) -> bool:
    """All of them, as a download may have been stopped."""
    try:
        names = _shard_names(folder, _index(folder))
        return all((folder / name).is_file() for name in (MODEL, *names))
    except (WorkbenchError, OSError):
        return False


def open_weights(folder: Path) -> ModelWeights:
    """Only headers are read."""
    if not folder.is_dir():
        raise WorkbenchError(f"{folder} is not a folder. Name the folder that holds the model.")
    index = _index(folder)
    shards = [read_shard(folder / name) for name in _shard_names(folder, index)]
    config = read_json(folder / MODEL)
    if config["quantization_config"]:
        raise WorkbenchError(f"The model in {folder} is quantized. Use its original weights.")
    parts = [config[key] for key in ("text_config", "llm_config") if config[key]]
    size = next((part["vocab_size"] for part in parts if part["vocab_size"]), config["vocab_size"])
    rows = size.of(int)
    by_id = [each for shard in shards for each in shard.tensors if _goes_by_id(each, rows)]
    weights = ModelWeights(folder, config, index, shards, rows, by_id)
    if not weights.matrices:
        raise WorkbenchError(
            f"The weights in {folder} hold no embeddings with the {rows:,} rows of its {MODEL}."
        )
    return weights


def _index(folder: Path) -> JsonNode | None:
    """As in transformers, the single file comes first."""
    if (folder / WHOLE).is_file() or not (folder / INDEX).is_file():
        return None
    return read_json(folder / INDEX)


def shards_listed(index: JsonNode) -> list[str]:
    places = index["weight_map"]
    names = sorted({places.at(key).of(str) for key in places.of(dict)})
    for name in names:
        if not re.fullmatch(r"[\w.-]+\.safetensors", name):
            raise places.error(f"{quoted(name)} is not a safetensors file of this folder.")
    return names


def _shard_names(folder: Path, index: JsonNode | None) -> list[str]:
    if index:
        return shards_listed(index)
    if (folder / WHOLE).is_file():
        return [WHOLE]
    if any(PICKLES.fullmatch(path.name) for path in folder.iterdir()):
        raise WorkbenchError(f"The model in {folder} {PICKLED}")
    raise WorkbenchError(f"{folder} holds no weights: it has neither {WHOLE} nor {INDEX}.")


def _goes_by_id(tensor: Tensor, rows: int) -> bool:
    """A layer may be as wide as the vocabulary is long, so the shape alone does not tell."""
    name, shape = tensor.name, tensor.shape
    if rows not in shape or not tensor.size or _IN_A_LAYER.search(name) or _POSITIONS.search(name):
        return False
    if tensor.dtype not in FLOATS or any(size != 1 for size in shape[: shape.index(rows)]):
        raise WorkbenchError(
            f"{tensor.path}: the workbench cannot add rows to {quoted(name)}, which is "
            f"{quoted(tensor.dtype)} of shape {list(shape)}."
        )
    return True
