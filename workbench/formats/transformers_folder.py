"""A folder for transformers: a tokenizer.json and its configuration."""

from dataclasses import replace

from workbench.core.progress import Progress
from workbench.formats.interface import (
    AUTO_TOKENIZER,
    FileFormat,
    ReadRequest,
    ReadTokenizer,
    Written,
)
from workbench.formats.model_folder import writer
from workbench.formats.model_folder.class_defaults import GENERIC, family_of
from workbench.formats.model_folder.reader import ModelFolder
from workbench.formats.tokenizer_json import document
from workbench.tokenizer.pre_tokenizers import GptSplit
from workbench.tokenizer.tokenizer import Tokenizer

NAME = writer.TOKENIZER


def read(request: ReadRequest) -> ReadTokenizer:
    path = (request.path if request.path.is_dir() else request.path.parent) / NAME
    imported = document.read(replace(request, path=path))
    return replace(imported, tokenizer=ModelFolder(path).applied(imported.tokenizer))


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    written = document.write(tokenizer, progress)
    settings = writer.write_configuration(tokenizer, _class_name(tokenizer))
    return Written({NAME: written.files[""], **settings}, written.notes)


def _class_name(tokenizer: Tokenizer) -> str:
    """A model's own class would rebuild the pipeline, and lose steps. Whisper needs its own."""
    pipeline, named = tokenizer.pipeline, tokenizer.configuration.settings.get("tokenizer_class")
    plain = not pipeline.normalizers and pipeline.pre_tokenizers == (GptSplit("gpt2"),)
    whisper = family_of(str(named), "") == "Whisper" and bool(pipeline.start)
    return "WhisperTokenizer" if whisper and plain else GENERIC


FORMAT = FileFormat(
    "transformers",
    "Transformers folder",
    "Hugging Face transformers, for training and running models.",
    read,
    write,
    consumer=AUTO_TOKENIZER,
)
