"""A whole tokenizer.json, and its added tokens."""

from collections.abc import Sequence

from workbench.base.progress import Progress
from workbench.formats.entries import gap_notes
from workbench.formats.interface import Imported, Json, Request, Unfit, Written, json_bytes
from workbench.formats.reading import Node, quoted, read_json
from workbench.formats.tokenizer_json.decoders import read_decoder, write_decoders
from workbench.formats.tokenizer_json.models import listed_size, read_model, write_model
from workbench.formats.tokenizer_json.normalizers import read_normalizers, write_normalizers
from workbench.formats.tokenizer_json.parts import sequence
from workbench.formats.tokenizer_json.pre_tokenizers import (
    read_pre_tokenizers,
    write_pre_tokenizers,
)
from workbench.formats.tokenizer_json.templates import read_template, write_template
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
_STAGES = ("normalizer", "piece_normalizer", "pre_tokenizer", "post_processor", "decoder", "model")
_KEYS = {"version", "truncation", "padding", "added_tokens", "role_to_token", *_STAGES}
_FROM_SENTENCEPIECE = (
    "It came from a SentencePiece model. Hugging Face finds special tokens in text, and applies a "
    "character map in another way, so decomposed letters may be cut differently."
)


def read_added(node: Node) -> AddedToken:
    if node["control"].of(bool, False):
        raise node.unsupported("an added token marked “control”")
    flags = {flag: node[flag].of(bool, False) for flag in _FLAGS}
    flags["normalized"] = node["normalized"].of(bool, not flags["special"])
    return AddedToken(node["content"].of(str), **flags)


def write_added(token: AddedToken) -> Json:
    flags = {flag: getattr(token, flag) for flag in _FLAGS}
    return {"content": token.text, **flags, "normalized": token.normalized and not token.verbatim}


def read(request: Request, more: Sequence[AddedToken] = ()) -> Imported:
    """`more` are added tokens from a configuration beside the file."""
    document = read_json(request.path)
    request.progress.check()
    if not isinstance(document.value, dict) or not isinstance(document["model"].value, dict):
        raise document.error("this is not a tokenizer.json, as it has no model.")
    document["version"].one_of("1.0", "2.0", default="1.0")
    for key in sorted(document.value.keys() - _KEYS):
        if document[key].value:
            raise document[key].unsupported(f"the section {quoted(key)}")
    listed = [node for node in document["added_tokens"].items() if node["content"].of(str)]
    added = {token.text: token for token in map(read_added, listed)}
    added |= {token.text: token for token in more if token.text not in added}
    splitters, respell = read_pre_tokenizers(document)
    normalizers = read_normalizers(document["normalizer"])
    model = read_model(document["model"], list(added), respell == "bytes")
    pipeline = Pipeline(tuple(normalizers), tuple(splitters), respell, tuple(added.values()))
    pipeline = read_template(document["post_processor"], pipeline, model.vocabulary.tokens)
    tokenizer = Tokenizer(pipeline, model, read_decoder(document["decoder"], pipeline, model))
    return Imported(tokenizer, notes=_notes(document, listed, tokenizer))


def _notes(document: Node, added: list[Node], tokenizer: Tokenizer) -> tuple[str, ...]:
    ids = tokenizer.vocabulary.ids
    notes = [
        f"The file asks for {key}, which the workbench does not apply."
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
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [{"id": ids[token.text], **write_added(token)} for token in added],
        "normalizer": sequence("normalizers", write_normalizers(pipeline.normalizers)),
        "pre_tokenizer": sequence("pretokenizers", write_pre_tokenizers(pipeline)),
        "post_processor": sequence("processors", write_template(tokenizer)),
        "decoder": sequence("decoders", write_decoders(tokenizer)),
        "model": model,
    }


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    converted = any(not token.in_text for token in tokenizer.pipeline.added)
    notes = (_FROM_SENTENCEPIECE,) * converted + gap_notes(tokenizer.vocabulary)
    return Written({"": json_bytes(document_of(tokenizer))}, notes + _exposed(tokenizer))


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
            raise Unfit(
                f"To keep its id, the added token {quoted(token.text)} would have to be an entry "
                "too, and would then be found inside words."
            )
        if tokenizer.pipeline.normalizers and not token.normalized:
            notes.append(
                f"To keep their ids, added tokens such as {quoted(token.text)} are entries too. "
                "Hugging Face may also find one in text that only the normalizer turns into it."
            )
    return tuple(notes[:1])
