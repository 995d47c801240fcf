"""A whole tokenizer.json, and its added tokens."""

from dataclasses import replace

from workbench.core.progress import Progress
from workbench.formats.common.added import read_added, write_added
from workbench.formats.common.entries import gap_notes
from workbench.formats.common.reading import JsonNode, quoted, read_json
from workbench.formats.interface import (
    Json,
    ReadRequest,
    ReadTokenizer,
    Unsupported,
    Written,
    json_bytes,
)
from workbench.formats.tokenizer_json.decimals import parse_decimal, with_exact_scores
from workbench.formats.tokenizer_json.decoders import read_decoder, write_decoders
from workbench.formats.tokenizer_json.models import listed_size, read_model, write_model
from workbench.formats.tokenizer_json.normalizers import read_normalizers, write_normalizers
from workbench.formats.tokenizer_json.parts import sequence
from workbench.formats.tokenizer_json.pre_tokenizers import (
    read_pre_tokenizers,
    write_pre_tokenizers,
)
from workbench.formats.tokenizer_json.templates import read_template, write_template
from workbench.tokenizer.configuration import Configuration
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer

_STAGES = ("normalizer", "piece_normalizer", "pre_tokenizer", "post_processor", "decoder", "model")
_KEYS = {"version", "truncation", "padding", "added_tokens", "role_to_token", *_STAGES}
_FROM_SENTENCEPIECE = (
    "It came from a SentencePiece model. Hugging Face finds special tokens in text, and applies a "
    "character map in another way, so decomposed letters may be cut differently."
)


def read(request: ReadRequest) -> ReadTokenizer:
    document = read_json(request.path, parse_decimal)
    request.progress.check()
    if not isinstance(document.value, dict) or not isinstance(document["model"].value, dict):
        raise document.error("this is not a tokenizer.json, as it has no model.")
    document["version"].one_of("1.0", "2.0", default="1.0")
    for key in sorted(document.value.keys() - _KEYS):
        if document[key].value:
            raise document[key].unsupported(f"the section {quoted(key)}")
    listed = [node for node in document["added_tokens"].items() if node["content"].of(str)]
    added = {token.text: token for token in map(read_added, listed)}
    pre_tokenizers, respell, inner_splits = read_pre_tokenizers(document)
    normalizers = read_normalizers(document["normalizer"])
    model = read_model(document["model"], list(added), respell == "bytes", inner_splits)
    pipeline = Pipeline(tuple(normalizers), tuple(pre_tokenizers), respell, tuple(added.values()))
    pipeline = read_template(document["post_processor"], pipeline, model.vocabulary.tokens)
    tokenizer = Tokenizer(pipeline, model, read_decoder(document["decoder"], pipeline, model))
    tokenizer = replace(tokenizer, configuration=_read_limits(document, tokenizer))
    return ReadTokenizer(tokenizer, notes=_notes(document, listed, tokenizer))


def _read_limits(document: JsonNode, tokenizer: Tokenizer) -> Configuration:
    padding, tokens = document["padding"].of(dict, {}), tokenizer.vocabulary.tokens
    if padding:
        # The library pads by the id, whatever token the file names.
        node = document["padding"]["pad_id"]
        if not 0 <= node.of(int) < len(tokens):
            raise node.error(f"the vocabulary has no id {node.value}.")
        padding = padding | {"pad_token": tokens[node.value]}
    return Configuration(padding=padding, truncation=document["truncation"].of(dict, {}))


def _notes(document: JsonNode, added: list[JsonNode], tokenizer: Tokenizer) -> tuple[str, ...]:
    ids = tokenizer.vocabulary.ids
    notes = [
        f"The file asks for {key}, which is kept for export and not applied here."
        for key in ("truncation", "padding")
        if document[key]
    ]
    if document["model"]["dropout"].value:
        notes.append("The file asks for dropout. The workbench applies it only when you ask.")
    if moved := [n["content"].value for n in added if n["id"].value != ids[n["content"].value]]:
        notes.append(
            f"The added token {quoted(moved[0])} has the id {ids[moved[0]]}, as it does in Hugging "
            "Face, though the file gives it another."
        )
    return tuple(notes)


def document_of(tokenizer: Tokenizer) -> Json:
    pipeline, ids = tokenizer.pipeline, tokenizer.vocabulary.ids
    model = write_model(tokenizer.model, list(tokenizer.added))
    added = sorted(pipeline.added, key=lambda token: ids[token.text])
    padding = tokenizer.configuration.padding
    return {
        "version": "1.0",
        "truncation": tokenizer.configuration.truncation or None,
        "padding": padding | {"pad_id": ids[padding["pad_token"]]} if padding else None,
        "added_tokens": [{"id": ids[token.text], **write_added(token)} for token in added],
        "normalizer": sequence("normalizers", write_normalizers(pipeline.normalizers)),
        "pre_tokenizer": sequence("pretokenizers", write_pre_tokenizers(tokenizer)),
        "post_processor": sequence("processors", write_template(tokenizer)),
        "decoder": sequence("decoders", write_decoders(tokenizer)),
        "model": model,
    }


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    converted = any(not token.in_text for token in tokenizer.pipeline.added)
    notes = ((_FROM_SENTENCEPIECE,) if converted else ()) + gap_notes(tokenizer.vocabulary)
    content = json_bytes(document_of(tokenizer))
    if isinstance(tokenizer.model, Unigram):
        content = with_exact_scores(content)
    return Written({"": content}, notes + _exposed(tokenizer))


def _exposed(tokenizer: Tokenizer) -> tuple[str, ...]:
    """An added token keeps an id among the entries only as an entry, which the model can find."""
    model, inert = tokenizer.model, set(tokenizer.vocabulary.inert)
    listed, notes = listed_size(model.vocabulary, list(tokenizer.added)), []
    for token in tokenizer.pipeline.added:
        token_id = model.vocabulary.ids[token.text]
        if token_id >= listed or token_id not in inert or not token.in_text:
            continue
        if isinstance(model, Bpe) and not model.ignore_merges and len(token.text) > 1:
            continue
        if token.single_word:
            raise Unsupported(
                f"To keep its id, the added token {quoted(token.text)} would have to be an entry "
                "too, and would then be found inside words."
            )
        if tokenizer.pipeline.normalizers and not token.normalized:
            notes.append(
                f"To keep their ids, added tokens such as {quoted(token.text)} are entries too. "
                "Hugging Face may also find one in text that only the normalizer turns into it."
            )
    return tuple(notes[:1])
