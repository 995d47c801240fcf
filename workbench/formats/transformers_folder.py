"""A folder for transformers: a tokenizer.json and its configuration."""

from dataclasses import replace

from workbench.base.progress import Progress
from workbench.formats import configuration, tokenizer_json
from workbench.formats.class_defaults import GENERIC, family_of
from workbench.formats.interface import Imported, Request, Written
from workbench.formats.model_folder import ModelFolder
from workbench.tokenizer.splitters import GptSplit
from workbench.tokenizer.tokenizer import Tokenizer

NAME = configuration.TOKENIZER


def read(request: Request) -> Imported:
    path = (request.path if request.path.is_dir() else request.path.parent) / NAME
    imported = tokenizer_json.read(replace(request, path=path))
    return replace(imported, tokenizer=ModelFolder(path).applied(imported.tokenizer))


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    written = tokenizer_json.write(tokenizer, progress)
    settings = configuration.write_configuration(tokenizer, _class_name(tokenizer))
    return Written({NAME: written.files[""], **settings}, written.notes)


def _class_name(tokenizer: Tokenizer) -> str:
    """A model's own class would rebuild the pipeline, and lose steps. Whisper needs its own."""
    pipeline, named = tokenizer.pipeline, tokenizer.configuration.settings.get("tokenizer_class")
    plain = not pipeline.normalizers and pipeline.splitters == (GptSplit("gpt2"),)
    whisper = family_of(str(named), "") == "Whisper" and bool(pipeline.start)
    return "WhisperTokenizer" if whisper and plain else GENERIC
