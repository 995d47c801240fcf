"""Writing the tokenizer_config.json of transformers, and the files that go with it."""

import json
from contextlib import suppress
from typing import Any

from workbench.formats.common.added import write_added
from workbench.formats.interface import Json, json_bytes
from workbench.tokenizer.tokenizer import Tokenizer

NAME, TOKENIZER, MODEL = "tokenizer_config.json", "tokenizer.json", "config.json"
ROLES, ADDED = "special_tokens_map.json", "added_tokens.json"
CHAT, MORE_CHATS = "chat_template.jinja", "additional_chat_templates"
KEPT_FILES = (ROLES, ADDED, CHAT, "chat_template.json", "normalizer.json")
PLAIN_LISTS = ("vocab.txt", "vocab.json", "merges.txt")
# The files from which a folder's tokenizer is loaded where it has no tokenizer.json.
VOCABULARIES = (
    *PLAIN_LISTS,
    *("tokenizer.model", "spiece.model", "sentencepiece.bpe.model", "spm.model", "tekken.json"),
)
_USUAL_NAMES = {
    "bos_token": ("<s>", "<bos>", "<|begin_of_text|>", "<|endoftext|>"),
    "eos_token": ("</s>", "<eos>", "<|end_of_text|>", "<|endoftext|>"),
    "unk_token": (),
    "pad_token": ("<pad>", "[PAD]"),
    "cls_token": ("[CLS]",),
    "sep_token": ("[SEP]",),
    "mask_token": ("<mask>", "[MASK]"),
}
# These would have the loader run code, open other files, or replace a stage of the tokenizer.
_NEVER_WRITTEN = {
    *("auto_map", "custom_pipelines", "trust_remote_code", "init_inputs", "fix_mistral_regex"),
    *("tokenizer_object", "vocab", "merges", "post_processor"),
}
_PATH_ENDINGS = ("_file", "_files", "_path")


def usual_roles(tokenizer: Tokenizer) -> dict[str, str]:
    """By the template and by the tokens' names, where no folder gives them."""
    pipeline = tokenizer.pipeline
    special = [token.text for token in pipeline.added if token.special]
    roles = {
        name: next((text for text in usual if text in special), "")
        for name, usual in _USUAL_NAMES.items()
    }
    given = {
        "unk_token": tokenizer.vocabulary.unknown,
        "bos_token": pipeline.start[0] if pipeline.start else None,
        "eos_token": pipeline.end[-1] if pipeline.end else None,
        "pad_token": tokenizer.configuration.padding.get("pad_token"),
    }
    roles |= {name: text for name, text in given.items() if text and text in special}
    return {name: text for name, text in roles.items() if text}


def roles_of(tokenizer: Tokenizer) -> dict[str, str]:
    kept = tokenizer.configuration
    return dict(kept.roles) if kept.settings else usual_roles(tokenizer)


def chat_template(tokenizer: Tokenizer) -> str | dict[str, str] | None:
    """As transformers holds it."""
    templates = dict(tokenizer.configuration.chat_templates)
    return templates["default"] if list(templates) == ["default"] else templates or None


def write_configuration(tokenizer: Tokenizer, class_name: str, **more: Any) -> dict[str, bytes]:
    """Every role is given, as a default that the vocabulary lacks would get a new id."""
    kept, ids = tokenizer.configuration, tokenizer.vocabulary.ids
    roles: Json = roles_of(tokenizer) | {k: v for k, v in more.items() if k in _USUAL_NAMES}
    settings: Json = {"clean_up_tokenization_spaces": False} | {
        key: value
        for key, value in kept.settings.items()
        if key not in _NEVER_WRITTEN and not key.endswith(_PATH_ENDINGS)
    }
    counted = {f"{role}_id": ids[token] for role, token in roles.items()}
    counted["vocab_size"] = len(tokenizer.vocabulary)
    settings |= {key: value for key, value in counted.items() if key in settings}
    if named := {role: token for role, token in roles.items() if not role.endswith("_token")}:
        settings["model_specific_special_tokens"] = named
    roles = {role: token for role, token in roles.items() if role not in named}
    if kept.extra_specials:
        roles["additional_special_tokens"] = kept.extra_specials
    if isinstance(chat := chat_template(tokenizer), dict):
        settings["chat_template"] = [{"name": name, "template": chat[name]} for name in chat]
    elif chat:
        settings["chat_template"] = chat
    added = sorted(tokenizer.pipeline.added, key=lambda token: ids[token.text])
    settings |= dict.fromkeys(_USUAL_NAMES) | roles | more | {"tokenizer_class": class_name}
    settings["added_tokens_decoder"] = {str(ids[t.text]): write_added(t) for t in added}
    files = {name: text.encode() for name, text in kept.files if name in KEPT_FILES}
    if ROLES in files:
        files[ROLES] = json_bytes(roles)
    if ADDED in files:
        listed = []
        with suppress(ValueError, TypeError):
            listed = [text for text in json.loads(files[ADDED]) if text in tokenizer.added]
        files[ADDED] = json_bytes({text: ids[text] for text in listed})
    return {NAME: json_bytes(settings), **files}
