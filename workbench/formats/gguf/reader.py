"""From a GGUF's metadata to a tokenizer that gives llama.cpp's ids."""

import math
from dataclasses import replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.formats.common.entries import resolve_merges, unfindable
from workbench.formats.common.reading import JsonNode, check_size, quoted
from workbench.formats.gguf.metadata import read_metadata
from workbench.formats.gguf.splits import SPLITS
from workbench.formats.interface import ReadRequest, ReadTokenizer
from workbench.formats.model_folder.class_defaults import GENERIC
from workbench.formats.sentencepiece_model.reader import Piece, mark_splits, scored_bpe
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.configuration import Configuration
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.normalizers import Prepend, Replace
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import BYTE_TOKENS, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_KEY = "tokenizer.ggml."
_ROLES = {"bos": "bos", "eos": "eos", "unk": "unknown", "pad": "padding"}
_SENTENCEPIECE_IDS = {"unk": 0, "bos": 1, "eos": 2}  # where the file names no others


def read(request: ReadRequest) -> ReadTokenizer:
    metadata = read_metadata(request.path)
    style = metadata[f"{_KEY}model"].of(str, "none")
    if style in ("none", "no_vocab"):
        raise WorkbenchError(
            f"{request.path} holds no tokenizer. Of a model in several parts, name the first."
        )
    if style not in ("llama", "gpt2"):
        raise _refusal(metadata, f"tokenizer of the kind {quoted(style)}")
    tokens = _listed(metadata[f"{_KEY}tokens"], str)
    check_size(request.path, len(tokens))
    kinds = _for_each(metadata[f"{_KEY}token_type"], tokens, Piece.NORMAL)
    roles = _roles(metadata, tokens, _SENTENCEPIECE_IDS if style == "llama" else {})
    if style == "llama":
        tokenizer, starts = _by_scores(metadata, tokens, kinds, roles, request), True
    else:
        tokenizer, starts = _by_merges(metadata, tokens, kinds)
    added = _added(metadata, tokens, kinds)

    def framing(role: str, usual: bool) -> tuple[str, ...]:
        wanted = metadata[f"{_KEY}add_{role}_token"].of(bool, usual)
        return (roles[role],) if wanted and role in roles else ()

    start, end = framing("bos", starts), framing("eos", False)
    pipeline = replace(tokenizer.pipeline, added=tuple(added.values()), start=start, end=end)
    chat = metadata["tokenizer.chat_template"].of(str, "")
    configuration = Configuration(
        {"tokenizer_class": GENERIC},
        tuple((f"{role}_token", token) for role, token in roles.items() if token in added),
        chat_templates=(("default", chat),) if chat else (),
    )
    return ReadTokenizer(replace(tokenizer, pipeline=pipeline, configuration=configuration))


def _refusal(metadata: JsonNode, what: str) -> WorkbenchError:
    return WorkbenchError(
        f"{metadata.path}: the workbench cannot reproduce llama.cpp's {what} exactly. "
        "Import the model that this file was made from instead."
    )


def _listed(node: JsonNode, kind: type) -> list[Any]:
    if {type(each) for each in node.of(list)} != {kind}:
        raise node.error("the list is empty, or of the wrong type.")
    return node.of(list)


def _for_each(node: JsonNode, tokens: list[str], usual: float) -> list[Any]:
    values = _listed(node, type(usual)) if node else [usual] * len(tokens)
    if len(values) != len(tokens) or not all(map(math.isfinite, values)):
        raise node.error(f"a number for each of {len(tokens):,} entries is expected here.")
    return values


def _roles(metadata: JsonNode, tokens: list[str], usual: dict[str, int]) -> dict[str, str]:
    ids = {
        role: metadata[f"{_KEY}{name}_token_id"].of(int, usual.get(role, -1))
        for role, name in _ROLES.items()
    }
    return {role: tokens[k] for role, k in ids.items() if 0 <= k < len(tokens) and tokens[k]}


def _added(metadata: JsonNode, tokens: list[str], kinds: list[int]) -> dict[str, AddedToken]:
    # For this one family, llama.cpp lets most special tokens swallow the white space after them.
    name = metadata["general.name"].of(str, "").lower()
    swallows = "phi-3" in name or "phi3" in name
    return {
        text: AddedToken(
            text,
            special=kind != Piece.USER_DEFINED,
            rstrip=swallows and text not in ("<unk>", "<s>", "<|endoftext|>"),
        )
        for text, kind in zip(tokens, kinds, strict=True)
        if text and kind in (Piece.CONTROL, Piece.UNKNOWN, Piece.USER_DEFINED)
    }


def _by_scores(
    metadata: JsonNode,
    tokens: list[str],
    kinds: list[int],
    roles: dict[str, str],
    request: ReadRequest,
) -> Tokenizer:
    if not set(BYTE_TOKENS) <= set(tokens):
        raise _refusal(metadata, "SentencePiece tokenizer without byte fallback")
    scores = _for_each(metadata[f"{_KEY}scores"], tokens, 0.0)
    others = (k for k, kind in enumerate(kinds) if kind != Piece.NORMAL)
    inert = sorted({*unfindable(tokens), *others})
    vocabulary = Vocabulary(tokens, roles.get("unk"), byte_fallback=True, inert=inert)
    scored = {text: scores[k] for text, k in vocabulary.findable.items() if text}
    try:
        model = scored_bpe(scored, vocabulary, request.progress)
    except WorkbenchError as error:
        raise WorkbenchError(f"{request.path}: {error}") from None
    prefixed = metadata[f"{_KEY}add_space_prefix"].of(bool, True)
    normalizers = (*([Prepend(SPACE_MARK)] if prefixed else []), Replace(" ", SPACE_MARK))
    decoder = Decoder(marked_spaces=True, strip_space=prefixed)
    return Tokenizer(Pipeline(normalizers, mark_splits(vocabulary)), model, decoder)


def _by_merges(metadata: JsonNode, tokens: list[str], kinds: list[int]) -> tuple[Tokenizer, bool]:
    """And whether a text usually gets the start token."""
    name = metadata[f"{_KEY}pre"].of(str, "default")
    if name not in SPLITS:
        raise _refusal(metadata, f"split {quoted(name)}")
    unused = (k for k, kind in enumerate(kinds) if kind == Piece.UNUSED)
    vocabulary = Vocabulary(tokens, inert=sorted({*unfindable(tokens), *unused}))
    node, split = metadata[f"{_KEY}merges"], SPLITS[name]
    pairs = (merge.split(" ") for merge in dict.fromkeys(_listed(node, str)))  # the first counts
    merges = resolve_merges(pairs, vocabulary, lambda index, cause: node.at(index).error(cause))
    model = Bpe(vocabulary, merges, ignore_merges=split.whole_words)
    pipeline = Pipeline((), split.steps, "bytes")
    return Tokenizer(pipeline, model, Decoder(byte_level=True)), split.starts
