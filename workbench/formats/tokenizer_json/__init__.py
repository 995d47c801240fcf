"""Hugging Face's tokenizer.json. Versions 1.0 and 2.0 are read, and 1.0 is written."""

import re

from workbench.formats.interface import (
    SETTINGS_SUFFIX,
    Consumer,
    FileFormat,
    Head,
    ReadRequest,
    ReadTokenizer,
)
from workbench.formats.model_folder.reader import ModelFolder
from workbench.formats.tokenizer_json.document import read, write

_SECTION = re.compile(r'"(?:added_tokens|pre_tokenizer|unk_token|unk_id|merges)"\s*:')


def _read_in_folder(request: ReadRequest) -> ReadTokenizer:
    return ModelFolder(request.path).applied_if_fitting(read(request))


def _sniff(head: Head) -> bool:
    is_json = head.text.lstrip().startswith("{") and not head.path.name.endswith(SETTINGS_SUFFIX)
    return is_json and bool(_SECTION.search(head.text))


FORMAT = FileFormat(
    "tokenizer-json",
    "tokenizer.json",
    "Hugging Face tokenizers, and most tools for language models.",
    _read_in_folder,
    write,
    ".json",
    (".json",),
    _sniff,
    Consumer(
        "tokenizers",
        "from tokenizers import Tokenizer\ntokenizer = Tokenizer.from_file({path})",
        lambda tokenizer, line: tokenizer.encode(line).ids,
        template=True,
    ),
)
