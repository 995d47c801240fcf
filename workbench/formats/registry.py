"""What a tokenizer can be read from and written to. To add a format, name its module here."""

from typing import TYPE_CHECKING

from workbench.core.registry import Registry

if TYPE_CHECKING:
    from workbench.formats.interface import FileFormat  # noqa: F401 (named in quotes)

FORMATS = Registry["FileFormat"](
    "workbench.formats",
    "FORMAT",
    {
        "tokenizer-json": "tokenizer_json",
        "transformers": "transformers_folder",
        "sentencepiece": "sentencepiece_model",
        "gpt2": "vocab_merges",
        "bert": "bert_vocab",
        "tiktoken": "tiktoken_ranks",
        "subword-nmt": "nmt_codes",
        "tekken": "tekken",
        "gguf": "gguf",
    },
)
# Named here, as asking the formats would load them for `--help`.
WRITTEN = [name for name in FORMATS if name not in ("tekken", "gguf")]
MODEL_FORMAT = "model"  # a transformers folder with the model's weights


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
