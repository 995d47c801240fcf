"""Hugging Face's tokenizer.json, version 1.0."""

import json
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.text.decoding import MAX_LINE_BYTES
from workbench.tokenizer import normalizers as steps
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.grams import Ngrams
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import BYTE_SYMBOLS, ESCAPED_MARK, SPACE_MARK, bytes_to_symbols
from workbench.tokenizer.splitters import BERT_PUNCTUATION, GptSplit, RunSplit, Splitter
from workbench.tokenizer.tokenizer import Tokenizer

Json = dict[str, Any]

_NAMED_SPLITTERS: dict[Splitter, str] = {
    RunSplit(dropped=r"\s"): "WhitespaceSplit",
    RunSplit(alone=BERT_PUNCTUATION, dropped=r"\s"): "BertPreTokenizer",
}


def refusal(tokenizer: Tokenizer) -> str | None:
    """Why a tokenizer.json cannot hold this tokenizer, if it cannot."""
    if tokenizer.vocabulary.separate_suffix:
        return "A tokenizer.json has no separate </w> symbol. Train with the boundary “suffix”."
    if isinstance(tokenizer.model, Ngrams):
        return "A tokenizer.json has no model for n-grams. The command encode can segment text."
    if isinstance(tokenizer.model, WordPiece) and tokenizer.vocabulary.suffix:
        return "WordPiece in a tokenizer.json has no </w>. Train with the boundary “continuation”."
    return None


def dumps(tokenizer: Tokenizer) -> str:
    if reason := refusal(tokenizer):
        raise WorkbenchError(reason)
    pipeline, ids = tokenizer.pipeline, tokenizer.vocabulary.ids
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    normalizers = [part for step in pipeline.normalizers for part in _normalizer(step)]
    document = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {"id": ids[token.text], "content": token.text, **flags, "special": token.special}
            for token in pipeline.added
        ],
        "normalizer": _sequence("normalizers", normalizers),
        "pre_tokenizer": _sequence("pretokenizers", _pre_tokenizers(pipeline)),
        "post_processor": _template(tokenizer),
        "decoder": _sequence("decoders", _decoders(tokenizer)),
        "model": _model(tokenizer.model),
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _sequence(key: str, parts: list[Json]) -> Json | None:
    return {"type": "Sequence", key: parts} if len(parts) > 1 else parts[0] if parts else None


def _replace(old: str, new: str, kind: str = "String") -> Json:
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


def _literal(text: str) -> str:
    return "".join(c if c.isalnum() else rf"\x{{{ord(c):x}}}" for c in text)


def _replace_token(old: str, new: str) -> Json:
    return _replace(rf"\A{_literal(old)}\z", new, "Regex")


def _byte_level(use_regex: bool) -> Json:
    options = {"add_prefix_space": False, "trim_offsets": False, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}


def _normalizer(step: steps.Normalizer) -> list[Json]:
    match step:
        case steps.UnicodeForm(form):
            return [{"type": form}]
        case steps.Lowercase():
            return [{"type": "Lowercase"}]
        case steps.StripMarks():
            # Hugging Face's own StripAccents knows only the marks of Unicode 9.
            return [_replace(r"\p{M}", "", "Regex")]
        case steps.BertClean():
            cleaning = {"clean_text": True, "handle_chinese_chars": True}
            return [
                {"type": "BertNormalizer", **cleaning, "strip_accents": False, "lowercase": False}
            ]
        case steps.Replace(old, new):
            return [_replace(old, new)]
        case steps.TidySpaces():
            strip = {"type": "Strip", "strip_left": True, "strip_right": True}
            return [strip, _replace(r"\s+", " ", "Regex")]
        case steps.Prepend(prefix):
            return [{"type": "Prepend", "prepend": prefix}]
    raise TypeError(step)


def _pre_tokenizers(pipeline: Pipeline) -> list[Json]:
    if pipeline.respell == "bytes" and pipeline.splitters == (GptSplit("gpt2"),):
        return [_byte_level(use_regex=True)]
    parts = [_splitter(splitter) for splitter in pipeline.splitters]
    if pipeline.respell == "bytes":
        parts.append(_byte_level(use_regex=False))
    elif pipeline.respell == "spaces":
        options = {"replacement": SPACE_MARK, "prepend_scheme": "never", "split": False}
        parts.append({"type": "Metaspace", **options})
    return parts


def _splitter(splitter: Splitter) -> Json:
    if splitter in _NAMED_SPLITTERS:
        return {"type": _NAMED_SPLITTERS[splitter]}
    drops = isinstance(splitter, RunSplit) and bool(splitter.dropped)
    behavior = {"behavior": "Removed" if drops else "Isolated", "invert": drops}
    return {"type": "Split", "pattern": {"Regex": splitter.pattern}, **behavior}


def _template(tokenizer: Tokenizer) -> Json | None:
    start, end, ids = tokenizer.pipeline.start, tokenizer.pipeline.end, tokenizer.vocabulary.ids
    if not (start or end):
        return None

    def around(before: tuple[str, ...], text: str, type_id: int) -> list[Json]:
        parts = [*(("SpecialToken", t) for t in before), ("Sequence", text)]
        parts += [("SpecialToken", token) for token in end]
        return [{kind: {"id": name, "type_id": type_id}} for kind, name in parts]

    return {
        "type": "TemplateProcessing",
        "single": around(start, "A", 0),
        "pair": around(start, "A", 0) + around(() if end else start, "B", 1),
        "special_tokens": {t: {"id": t, "ids": [ids[t]], "tokens": [t]} for t in start + end},
    }


def _decoders(tokenizer: Tokenizer) -> list[Json]:
    decoder, vocabulary = tokenizer.decoder, tokenizer.vocabulary
    protected = [token.text for token in tokenizer.pipeline.added if not token.special]
    # The ByteLevel decoder takes an added token for byte symbols too, so it is first spelled so.
    spelled = {
        t: bytes_to_symbols(t.encode()) if decoder.byte_level else t for t in tokenizer.added
    }
    parts = [_replace_token(old, new) for old, new in spelled.items() if old != new]
    # The WordPiece decoder would drop an entry that is just the mark, learned from a literal ##.
    spaced_by_hand = decoder.join_words and vocabulary.continuation in vocabulary.ids
    if spaced_by_hand:
        parts.append(_replace(rf"\A(?!{vocabulary.continuation}(?!\z))", " ", "Regex"))
        parts.append(_replace(rf"\A{vocabulary.continuation}", "", "Regex"))
    elif vocabulary.continuation and decoder.join_words:
        parts.append({"type": "WordPiece", "prefix": vocabulary.continuation, "cleanup": False})
    elif vocabulary.continuation:
        parts.append(_replace(rf"\A{vocabulary.continuation}(?!\z)", "", "Regex"))
    elif vocabulary.suffix and decoder.join_words:
        parts += [_replace_token(spelled[t], spelled[t] + vocabulary.suffix) for t in protected]
        parts.append({"type": "BPEDecoder", "suffix": vocabulary.suffix})
    elif vocabulary.suffix:
        parts.append(_replace(rf"{vocabulary.suffix}\z", "", "Regex"))
    if decoder.marked_spaces:
        parts.append(_replace(SPACE_MARK, " "))
    if vocabulary.byte_fallback:
        parts.append({"type": "ByteFallback"})
    if decoder.byte_level and decoder.join_words:
        parts.append(_replace(" ", BYTE_SYMBOLS[ord(" ")]))
    parts.append(_byte_level(use_regex=True) if decoder.byte_level else {"type": "Fuse"})
    if decoder.strip_space or spaced_by_hand:
        parts.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    if decoder.strip_space and protected:
        # One pass, so that a string which ends another is not stripped of two spaces.
        parts.append(_replace(f"(?<={'|'.join(map(_literal, protected))}) ", "", "Regex"))
    if decoder.escaped_marks:
        parts.append(_replace(ESCAPED_MARK, SPACE_MARK))
    return parts


def _model(model: Model) -> Json:
    vocabulary = model.vocabulary
    tokens = vocabulary.tokens
    if isinstance(model, Unigram):
        return {
            "type": "Unigram",
            "unk_id": None if vocabulary.unknown is None else vocabulary.unknown_id,
            "byte_fallback": vocabulary.byte_fallback,
            "vocab": list(zip(tokens, model.scores.tolist(), strict=True)),
        }
    if isinstance(model, Bpe):
        return {
            "type": "BPE",
            "dropout": None,
            "unk_token": vocabulary.unknown,
            "continuing_subword_prefix": vocabulary.continuation or None,
            "end_of_word_suffix": vocabulary.suffix or None,
            "fuse_unk": False,
            "byte_fallback": vocabulary.byte_fallback,
            "ignore_merges": False,
            "vocab": vocabulary.ids,
            "merges": [[tokens[left], tokens[right]] for left, right, _ in model.merges.tolist()],
        }
    if isinstance(model, WordPiece):
        return {
            "type": "WordPiece",
            "unk_token": vocabulary.unknown,
            "continuing_subword_prefix": vocabulary.continuation,
            "max_input_chars_per_word": model.max_word or MAX_LINE_BYTES,
            "vocab": vocabulary.ids,
        }
    return {"type": "WordLevel", "unk_token": vocabulary.unknown, "vocab": vocabulary.ids}
