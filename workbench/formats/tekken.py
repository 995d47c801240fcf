"""Mistral's tekken.json: ranks with their pattern. Their ids follow those of the special tokens."""

from base64 import b64decode

from workbench.core.progress import cancellable
from workbench.formats.common import any_split
from workbench.formats.common.entries import merge_rows
from workbench.formats.common.reading import JsonNode, check_size, quoted, read_json
from workbench.formats.common.splits import splitter_of
from workbench.formats.interface import FileFormat, Head, ReadRequest, ReadTokenizer
from workbench.formats.model_folder.reader import ModelFolder
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import BYTE_SYMBOLS, bytes_to_symbols
from workbench.tokenizer.tokenizer import Tokenizer

# The files of these versions may leave out their special tokens, which are then the usual ones.
_EARLY_VERSIONS = ("v1", "v2", "v3", "v7")
_USUAL = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)


def read(request: ReadRequest) -> ReadTokenizer:
    document = read_json(request.path)
    config = document["config"]
    size, reserved = config["default_vocab_size"].of(int), config["default_num_special_tokens"]
    check_size(request.path, size)
    if not 0 <= reserved.of(int) < size:
        raise reserved.error(f"a number below the size, {size:,}, is expected here.")
    specials = _specials(document, reserved.value)
    ids = _ids(document["vocab"], len(specials), size)
    if clash := next((text for text in specials if text in ids), None):
        raise document.error(f"the special token {quoted(clash)} is an ordinary entry too.")
    pairs = any_split.pairs_of(ids, request.progress)
    merges = merge_rows((ids[left], ids[right], ids[left + right]) for left, right in pairs)
    vocabulary = Vocabulary([*specials, *ids], inert=list(range(len(specials))))
    split = splitter_of(config["pattern"].of(str), "Removed", True, "fancy")
    start = ("<s>",) if "<s>" in specials else ()
    pipeline = Pipeline((), (split,), "bytes", tuple(map(AddedToken, specials)), start)
    model = Bpe(vocabulary, merges, ignore_merges=True)
    imported = ReadTokenizer(Tokenizer(pipeline, model, Decoder(byte_level=True)))
    return ModelFolder(request.path).applied_if_fitting(imported)


def _specials(document: JsonNode, count: int) -> list[str]:
    listed = document["special_tokens"]
    if not listed and document["config"]["version"].of(str) in _EARLY_VERSIONS:
        named = _USUAL.split()
    else:
        listed.of(list)
        named = [_at_rank(node, k)["token_str"].of(str) for k, node in enumerate(listed.items())]
    specials = [*named, *(f"<SPECIAL_{k}>" for k in range(len(named), count))]
    if len(specials) != count or len(set(filter(None, specials))) != count:
        raise listed.error(f"at most {count:,} different special tokens are expected here.")
    return specials


def _ids(vocab: JsonNode, first: int, size: int) -> dict[str, int]:
    """The file lists more entries than the model uses."""
    if len(vocab.of(list)) < size - first:
        raise vocab.error(f"{size - first:,} entries are expected, not {len(vocab.value):,}.")
    ids = dict[str, int]()
    for rank in cancellable(range(size - first)):
        node = _at_rank(vocab.at(rank), rank)["token_bytes"]
        try:
            token = bytes_to_symbols(b64decode(node.of(str), validate=True))
        except ValueError:
            raise node.error("base64 is expected here.") from None
        if not token or token in ids:
            raise node.error(f"{quoted(token)} is empty, or repeats an earlier entry.")
        ids[token] = first + rank
    for byte, symbol in sorted(BYTE_SYMBOLS.items()):
        if symbol not in ids:
            raise vocab.error(f"no entry has the byte 0x{byte:02X}.")
    return ids


def _at_rank(node: JsonNode, rank: int) -> JsonNode:
    if node["rank"].of(int) != rank:
        raise node["rank"].error(f"the rank {rank} is expected here.")
    return node


def _sniff(head: Head) -> bool:
    text = head.text.lstrip()
    return text.startswith("{") and '"default_num_special_tokens"' in text and '"rank"' in text


FORMAT = FileFormat(
    "tekken",
    "Mistral's tekken.json",
    "Mistral's own library.",
    read,
    suffix=".json",
    endings=("tekken.json",),
    sniff=_sniff,
)
