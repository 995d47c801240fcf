"""The formats by name, and what users are told about each. This loads quickly, for `--help`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from workbench.formats.interface import Format

SETTINGS_SUFFIX = ".settings.json"  # of a file beside one that cannot hold everything
_AUTO = "from transformers import AutoTokenizer\ntokenizer = AutoTokenizer.from_pretrained({path})"


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    readers: str
    library: str  # the one that an export is checked in
    loading: str  # Python, with `{path}` and `{settings}` to fill in
    module: str
    suffix: str = ""  # none for a folder

    @property
    def is_folder(self) -> bool:
        return not self.suffix

    @property
    def format(self) -> "Format":
        return cast("Format", import_module(f"workbench.formats.{self.module}"))

    def snippet(self, path: Path) -> str:
        return self.loading.format(path=repr(str(path)), settings=repr(str(settings_path(path))))


def settings_path(path: Path) -> Path:
    return Path(f"{path}{SETTINGS_SUFFIX}")


KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            "tokenizer-json",
            "tokenizer.json",
            "Hugging Face tokenizers, and most tools for language models.",
            "tokenizers",
            "from tokenizers import Tokenizer\ntokenizer = Tokenizer.from_file({path})",
            "tokenizer_json",
            ".json",
        ),
        Kind(
            "transformers",
            "Transformers folder",
            "Hugging Face transformers, for training and running models.",
            "transformers",
            _AUTO,
            "transformers_folder",
        ),
        Kind(
            "sentencepiece",
            "SentencePiece .model",
            "SentencePiece, and the toolkits built on it.",
            "sentencepiece",
            "from sentencepiece import SentencePieceProcessor\n"
            "tokenizer = SentencePieceProcessor(model_file={path})",
            "sentencepiece_model",
            ".model",
        ),
        Kind(
            "gpt2",
            "vocab.json + merges.txt",
            "code for GPT-2 and RoBERTa, and transformers.",
            "transformers",
            _AUTO,
            "vocab_merges",
        ),
        Kind(
            "bert",
            "BERT vocab.txt",
            "code for BERT, and transformers.",
            "transformers",
            _AUTO,
            "bert_vocab",
        ),
        Kind(
            "tiktoken",
            "tiktoken ranks",
            "OpenAI's tiktoken.",
            "tiktoken",
            "import json, tiktoken, tiktoken.load\n"
            "tokenizer = tiktoken.Encoding(mergeable_ranks=tiktoken.load.load_tiktoken_bpe({path}),"
            " **json.load(open({settings})))",
            "tiktoken_ranks",
            ".tiktoken",
        ),
        Kind(
            "subword-nmt",
            "subword-nmt codes",
            "subword-nmt, in machine translation.",
            "subword-nmt",
            "from subword_nmt.apply_bpe import BPE\n"
            "tokenizer = BPE(open({path}, encoding='utf-8', newline='\\n'))",
            "nmt_codes",
            ".codes",
        ),
    )
}
# What else a tokenizer can write, with a label and a meaning.
TABLES = {
    "vocab-csv": ("Vocabulary as CSV", "A row for each entry, for spreadsheets."),
    "merges-csv": ("Merges as CSV", "A row for each merge, in order, for spreadsheets."),
}
STYLES = {
    "joiners": (
        "Marked with @@",
        "The text as it was, with a mark at each cut: un@@ believ@@ able",
    ),
    "pieces": ("Pieces", "The tokens, with spaces between them: ▁un believ able"),
    "ids": ("Ids", "The ids of the tokens, with spaces between them."),
}
