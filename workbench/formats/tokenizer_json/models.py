"""The `model` of a tokenizer.json."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.limits import MAX_LINE_BYTES
from workbench.formats.common.entries import (
    listed_ids,
    read_vocab,
    resolve_merges,
    unfindable,
    with_extra,
)
from workbench.formats.common.reading import JsonNode, check_size, quoted
from workbench.formats.interface import Json, Unsupported
from workbench.tokenizer.models.base import Model
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.ngrams import Ngrams
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.models.whole_words import WholeWords
from workbench.tokenizer.models.wordpiece import BERT_MAX_WORD, WordPiece
from workbench.tokenizer.pre_tokenizers import PatternSplit
from workbench.tokenizer.spelling import BYTE_SYMBOLS, BYTE_TOKENS, CONTINUATION, END_OF_WORD


def read_model(
    node: JsonNode, added: Sequence[str], in_bytes: bool, inner_splits: tuple[PatternSplit, ...]
) -> Model:
    kind = node["type"].of(str, _guess(node))
    options = ("ignore_merges", "fuse_unk", "continuing_subword_prefix", "end_of_word_suffix")
    if inner_splits and (kind != "BPE" or any(node[option].value for option in options)):
        raise node.unsupported("this model with a pre-tokenizer after ByteLevel")
    if kind == "Unigram":
        return _read_unigram(node, added, in_bytes)
    if kind not in ("BPE", "WordPiece", "WordLevel"):
        raise node.unsupported(f"the model {quoted(kind)}")
    fallback = node["byte_fallback"].of(bool, False) and kind == "BPE"
    vocabulary = replace(
        read_vocab(node["vocab"]), byte_fallback=fallback, boundary=_boundary(node)
    )
    if node["unk_token"] or kind != "BPE":
        unknown = node["unk_token"].of(str)
        if unknown and unknown in vocabulary.ids:
            vocabulary = replace(vocabulary, unknown=unknown)
        elif kind != "BPE" or not _covers_all(vocabulary, in_bytes):
            raise node["unk_token"].error(f"{quoted(unknown)} is not in the vocabulary.")
    if vocabulary.gaps and not all(token in vocabulary.ids for token in added):
        # The library would count on from the number of entries, onto ids that are in use.
        raise node.unsupported("added tokens that get their ids in a vocabulary with gaps")
    vocabulary = _completed(node, vocabulary, added)
    if kind == "WordLevel":
        return WholeWords(vocabulary)
    if kind == "WordPiece":
        limit = node["max_input_chars_per_word"].of(int, BERT_MAX_WORD)
        return WordPiece(vocabulary, max(limit, 0) if limit < MAX_LINE_BYTES else None)
    listed = node["merges"]
    pairs = (
        m.split(" ") if type(m) is str else m if type(m) is list else () for m in listed.of(list)
    )
    merges = resolve_merges(pairs, vocabulary, lambda at, cause: listed.at(at).error(cause))
    flags = node["ignore_merges"].of(bool, False), node["fuse_unk"].of(bool, False)
    return Bpe(vocabulary, merges, *flags, inner_splits=inner_splits)


def _guess(node: JsonNode) -> str:
    """Early files name no type."""
    if node["merges"]:
        return "BPE"
    if isinstance(node["vocab"].value, list):
        return "Unigram"
    return "WordPiece" if node["continuing_subword_prefix"] else "WordLevel"


def _boundary(node: JsonNode) -> str:
    before = node["continuing_subword_prefix"].one_of("", CONTINUATION, default="")
    after = node["end_of_word_suffix"].one_of("", END_OF_WORD, default="")
    if before and after:
        raise node.unsupported(f"{CONTINUATION} together with {END_OF_WORD}")
    if (before or after) and node["byte_fallback"].of(bool, False):
        raise node.unsupported(f"byte fallback together with {before or after}")
    return "continuation" if before else "suffix" if after else "none"


def _covers_all(vocabulary: Vocabulary, in_bytes: bool) -> bool:
    symbols = (symbol in vocabulary.ids for symbol in BYTE_SYMBOLS.values())
    return vocabulary.byte_fallback or (in_bytes and all(symbols))


def _completed(node: JsonNode, vocabulary: Vocabulary, added: Sequence[str]) -> Vocabulary:
    ids = vocabulary.ids
    for byte, token in enumerate(BYTE_TOKENS if vocabulary.byte_fallback else ()):
        if token not in ids and not (byte < 0x80 and chr(byte) in ids):
            raise node.unsupported(f"a byte fallback that lacks {token}")
    completed = with_extra(vocabulary, dict.fromkeys(added))
    check_size(node.path, len(completed))
    return completed


def _read_unigram(node: JsonNode, added: Sequence[str], in_bytes: bool) -> Unigram:
    listed = node["vocab"]
    for at, row in enumerate(listed.of(list)):
        shaped = type(row) is list and len(row) == 2 and type(row[0]) is str
        if not (shaped and type(row[1]) in (int, float) and -1e300 < row[1] < 1e300):
            raise listed.at(at).error("a piece and its score are expected here.")
    if not listed.value:
        raise listed.error("there are no entries.")
    tokens, fallback = [row[0] for row in listed.value], node["byte_fallback"].of(bool, False)
    # A gap is written as an empty piece without a score.
    inert = [k for k in unfindable(tokens) if tokens[k] or not listed.value[k][1]]
    vocabulary = Vocabulary(tokens, None, fallback, inert=inert)
    if node["unk_id"]:
        if not 0 <= node["unk_id"].of(int) < len(tokens):
            raise node["unk_id"].error(f"the vocabulary has no id {node['unk_id'].value}.")
        vocabulary = replace(vocabulary, unknown=tokens[node["unk_id"].value])
    elif not _covers_all(vocabulary, in_bytes):
        raise node["unk_id"].unsupported("a Unigram model without an unknown token")
    vocabulary = _completed(node, vocabulary, added)
    scores = np.zeros(len(vocabulary))
    scores[: len(tokens)] = [row[1] for row in listed.value]
    return Unigram(vocabulary, scores)


def write_model(model: Model, added: Sequence[str]) -> Json:
    if model.vocabulary.separate_suffix:
        raise Unsupported("It has no separate </w> symbol, only that of the boundary “suffix”.")
    if isinstance(model, Ngrams):
        raise Unsupported("It has no model for n-grams.")
    vocabulary = model.vocabulary
    if (size := listed_size(vocabulary, added)) < len(vocabulary):
        inert = [token_id for token_id in vocabulary.inert if token_id < size]
        vocabulary = replace(vocabulary, tokens=vocabulary.tokens[:size], inert=inert)
    tokens, unknown = vocabulary.tokens, vocabulary.unknown
    if isinstance(model, Unigram):
        return {
            "type": "Unigram",
            "unk_id": None if unknown is None else vocabulary.unknown_id,
            "byte_fallback": vocabulary.byte_fallback,
            "vocab": list(zip(tokens, _scores(model), strict=False)),
        }
    if isinstance(model, Bpe):
        return {
            "type": "BPE",
            "dropout": None,
            "unk_token": unknown,
            "continuing_subword_prefix": vocabulary.continuation or None,
            "end_of_word_suffix": vocabulary.suffix or None,
            "fuse_unk": model.fuse_unknown,
            "byte_fallback": vocabulary.byte_fallback,
            "ignore_merges": model.ignore_merges,
            "vocab": listed_ids(vocabulary),
            "merges": [[tokens[left], tokens[right]] for left, right, _ in model.merges.tolist()],
        }
    if isinstance(model, WordPiece):
        if vocabulary.suffix:
            raise Unsupported(
                "Its WordPiece has no </w>, only the ## of the boundary “continuation”."
            )
        return {
            "type": "WordPiece",
            "unk_token": unknown,
            "continuing_subword_prefix": vocabulary.continuation,
            "max_input_chars_per_word": MAX_LINE_BYTES
            if model.max_word is None
            else model.max_word,
            "vocab": listed_ids(vocabulary),
        }
    return {"type": "WordLevel", "unk_token": unknown, "vocab": listed_ids(vocabulary)}


def listed_size(vocabulary: Vocabulary, added: Sequence[str]) -> int:
    """The last entries are left to `added_tokens` if the model must not find them."""
    extra = {vocabulary.ids[text] for text in added if text != vocabulary.unknown}
    extra, size = extra & set(vocabulary.inert), len(vocabulary)
    # With gaps or repeats, the library would number them differently.
    while size - 1 in extra and not vocabulary.gaps and len(vocabulary.ids) == len(vocabulary):
        size -= 1
    return size


def _scores(model: Unigram) -> list[float]:
    """The library finds a literal <0x41> in text, unless spelling it out scores better."""
    vocabulary, scores = model.vocabulary, model.scores.tolist()
    for token_id in vocabulary.inert:
        if vocabulary.tokens[token_id] in BYTE_TOKENS:
            scores[token_id] = math.floor(model.unknown_score) * len(BYTE_TOKENS[0])
    return list(scores)
