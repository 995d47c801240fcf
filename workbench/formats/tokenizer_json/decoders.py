"""The `decoder` of a tokenizer.json."""

from dataclasses import replace
from itertools import product

from workbench.formats.common.reading import JsonNode, quoted
from workbench.formats.interface import Json
from workbench.formats.tokenizer_json.parts import byte_level, flattened, replacing
from workbench.formats.tokenizer_json.pre_tokenizers import read_prepending
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.base import Model
from workbench.tokenizer.normalizers import Prepend, Replace
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import Metaspace
from workbench.tokenizer.spelling import BYTE_SYMBOLS, ESCAPED_MARK, SPACE_MARK, bytes_to_symbols
from workbench.tokenizer.tokenizer import Tokenizer

_ONE_SPACE = {"type": "Strip", "content": " ", "start": 1, "stop": 0}


def read_decoder(node: JsonNode, pipeline: Pipeline, model: Model) -> Decoder:
    """What a token stands for follows from the pipeline. The file says what becomes of spaces."""
    steps, vocabulary = (*pipeline.normalizers, *pipeline.pre_tokenizers), model.vocabulary
    schemes = [step.prepend for step in steps if isinstance(step, Metaspace)]
    decoder = Decoder(
        pipeline.respell == "bytes",
        bool(schemes) or pipeline.respell == "spaces" or Replace(" ", SPACE_MARK) in steps,
        Replace(SPACE_MARK, ESCAPED_MARK) in steps,
        strip_later=False,
    )
    parts = list(flattened(node, "decoders"))
    if not parts:
        prepends = Prepend(SPACE_MARK) in steps or bool({*schemes} - {"never"})
        joins = bool(vocabulary.continuation or vocabulary.suffix)
        return replace(decoder, strip_space=prepends, join_words=joins)
    for strips, joins, later in product((False, True), repeat=3):
        own = replace(decoder, strip_space=strips, join_words=joins, strip_later=not later)
        if write_decoders(Tokenizer(pipeline, model, own)) == [part.value for _, part in parts]:
            return own
    for kind, part in parts:
        decoder = _read(kind, part, decoder)
    return decoder


def _read(kind: str, node: JsonNode, decoder: Decoder) -> Decoder:
    match kind:
        case "ByteLevel" | "ByteFallback" | "Fuse":
            return decoder
        case "WordPiece":
            return replace(decoder, join_words=True, cleans_up=node["cleanup"].of(bool, True))
        case "BPEDecoder":
            return replace(decoder, join_words=True)
        case "Metaspace":
            strips = read_prepending(node) != "never"
            return replace(decoder, marked_spaces=True, strip_space=strips)
        case "Replace" if node.value == replacing(SPACE_MARK, " "):
            return replace(decoder, marked_spaces=True)
        case "Strip" if node.value == _ONE_SPACE:
            return replace(decoder, strip_space=True)
    raise node.unsupported(f"the decoder {quoted(kind)} with these settings")


def _literal(text: str) -> str:
    return "".join(c if c.isalnum() else rf"\x{{{ord(c):x}}}" for c in text)


def _replace_token(old: str, new: str) -> Json:
    return replacing(rf"\A{_literal(old)}\z", new, "Regex")


def write_decoders(tokenizer: Tokenizer) -> list[Json]:
    decoder, vocabulary = tokenizer.decoder, tokenizer.vocabulary
    protected = [token.text for token in tokenizer.pipeline.added if not token.special]
    # The ByteLevel decoder takes an added token for byte symbols too, so it is first spelled so.
    spelled = {
        t: bytes_to_symbols(t.encode()) if decoder.byte_level else t for t in tokenizer.added
    }
    parts = [_replace_token(old, new) for old, new in spelled.items() if old != new]
    mark = vocabulary.continuation
    # The WordPiece decoder would drop an entry that is just the mark, learned from a literal ##.
    spaced_by_hand = decoder.join_words and bool(mark) and mark in vocabulary.ids
    if spaced_by_hand:
        parts.append(replacing(rf"\A(?!{mark}(?!\z))", " ", "Regex"))
        parts.append(replacing(rf"\A{mark}", "", "Regex"))
    elif mark and decoder.join_words:
        options = {"prefix": mark, "cleanup": decoder.cleans_up}
        parts.append({"type": "WordPiece", **options})
    elif mark:
        parts.append(replacing(rf"\A{mark}(?!\z)", "", "Regex"))
    elif vocabulary.suffix and decoder.join_words:
        parts += [_replace_token(spelled[t], spelled[t] + vocabulary.suffix) for t in protected]
        parts.append({"type": "BPEDecoder", "suffix": vocabulary.suffix})
    elif vocabulary.suffix:
        parts.append(replacing(rf"{vocabulary.suffix}\z", "", "Regex"))
    if decoder.marked_spaces:
        parts.append(replacing(SPACE_MARK, " "))
    if vocabulary.byte_fallback:
        parts.append({"type": "ByteFallback"})
    if decoder.byte_level and decoder.join_words:
        parts.append(replacing(" ", BYTE_SYMBOLS[ord(" ")]))
    parts.append(byte_level(use_regex=True) if decoder.byte_level else {"type": "Fuse"})
    if decoder.strip_space or spaced_by_hand:
        parts.append(_ONE_SPACE)
    if decoder.strip_space and decoder.strip_later and protected:
        # One pass, so that a string which ends another is not stripped of two spaces.
        parts.append(replacing(f"(?<={'|'.join(map(_literal, protected))}) ", "", "Regex"))
    if decoder.escaped_marks:
        parts.append(replacing(ESCAPED_MARK, SPACE_MARK))
    return parts
