"""The tokenizer_config.json that transformers keeps beside a tokenizer's files."""

from pathlib import Path

from workbench.formats.interface import Json, json_bytes
from workbench.formats.reading import Node, quoted, read_json
from workbench.formats.tokenizer_json import read_added, write_added
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.tokenizer import Tokenizer

NAME = "tokenizer_config.json"
_USUAL_NAMES = {
    "bos_token": ("<s>", "<bos>", "<|begin_of_text|>", "<|endoftext|>"),
    "eos_token": ("</s>", "<eos>", "<|end_of_text|>", "<|endoftext|>"),
    "unk_token": (),
    "pad_token": ("<pad>", "[PAD]"),
    "cls_token": ("[CLS]",),
    "sep_token": ("[SEP]",),
    "mask_token": ("<mask>", "[MASK]"),
}


def read_configuration(folder: Path) -> Node:
    path = folder / NAME
    return read_json(path) if path.is_file() else Node({}, path)


def added_tokens(configuration: Node) -> dict[int, AddedToken]:
    """In the order of their ids."""
    listed, found = configuration["added_tokens_decoder"], {}
    for key in listed.of(dict, {}):
        if not (key.isdecimal() and len(key) < 10):
            raise listed.at(key).error("an id is a whole number from 0 up.")
        found[int(key)] = read_added(listed.at(key))
    return {token_id: token for token_id, token in sorted(found.items()) if token.text}


def check_ids(configuration: Node, vocabulary: Vocabulary) -> None:
    for token_id, token in added_tokens(configuration).items():
        if vocabulary.ids.get(token.text, token_id) != token_id:
            raise configuration["added_tokens_decoder"].error(
                f"{quoted(token.text)} has the id {token_id} here, but "
                f"{vocabulary.ids[token.text]} by the vocabulary. The files do not belong together."
            )


def role(configuration: Node, name: str, default: str) -> str:
    node = configuration[name]
    return (node["content"] if isinstance(node.value, dict) else node).of(str, default)


def write_configuration(tokenizer: Tokenizer, class_name: str, **more: object) -> bytes:
    """Every role is given, as a default that the vocabulary lacks would get a new id."""
    pipeline, ids = tokenizer.pipeline, tokenizer.vocabulary.ids
    special = [token.text for token in pipeline.added if token.special]
    roles = {
        name: next((text for text in usual if text in special), None)
        for name, usual in _USUAL_NAMES.items()
    }
    start, end = (None, *pipeline.start[:1]), (None, *pipeline.end[-1:])
    given = {
        "unk_token": tokenizer.vocabulary.unknown,
        "bos_token": start[-1],
        "eos_token": end[-1],
    }
    roles |= {name: text for name, text in given.items() if text in special}
    added: Json = {str(ids[token.text]): write_added(token) for token in pipeline.added}
    fixed = {"tokenizer_class": class_name, "clean_up_tokenization_spaces": False}
    return json_bytes({**fixed, **roles, **more, "added_tokens_decoder": added})
