"""A folder for transformers: a tokenizer.json and its configuration."""

from dataclasses import replace

from workbench.base.progress import Progress
from workbench.formats import configuration, tokenizer_json
from workbench.formats.interface import Imported, Request, Written
from workbench.tokenizer.tokenizer import Tokenizer

NAME = "tokenizer.json"


def read(request: Request) -> Imported:
    folder = request.path if request.path.is_dir() else request.path.parent
    more = configuration.added_tokens(configuration.read_configuration(folder))
    return tokenizer_json.read(replace(request, path=folder / NAME), list(more.values()))


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    written = tokenizer_json.write(tokenizer, progress)
    # A model's own class would rebuild the pipeline, and lose steps.
    settings = configuration.write_configuration(tokenizer, "PreTrainedTokenizerFast")
    return Written({NAME: written.files[""], configuration.NAME: settings}, written.notes)
