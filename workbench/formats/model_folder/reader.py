"""Reading what a model's folder says about its tokenizer, as transformers reads it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.formats.common.added import read_added
from workbench.formats.common.entries import chosen_specials, is_free, with_extra
from workbench.formats.common.reading import JsonNode, quoted, read_json, read_text
from workbench.formats.interface import Choices, ReadTokenizer
from workbench.formats.model_folder import writer as names
from workbench.formats.model_folder.class_defaults import CLASSES, Defaults, family_of
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.tokenizer import Tokenizer

_LISTS = ("additional_special_tokens", "extra_special_tokens")
_T5_EXTRA_IDS = 100


@dataclass(frozen=True)
class ModelFolder:
    source: Path  # the file in it that is being imported

    def _json(self, name: str) -> JsonNode:
        path = self.source.with_name(name)
        return read_json(path) if path.is_file() else JsonNode({}, path)

    @cached_property
    def _config(self) -> JsonNode:
        return self._json(names.NAME)

    @cached_property
    def _model(self) -> dict[str, str]:
        """Any program may have left a config.json there, so a strange one is passed over."""
        with suppress(WorkbenchError):
            return {k: v for k, v in self._json(names.MODEL).of(dict).items() if type(v) is str}
        return {}

    @cached_property
    def sibling(self) -> Path | None:
        """The tokenizer.json, if another file is being imported."""
        path = self.source.with_name(names.TOKENIZER)
        return path if path != self.source and path.is_file() else None

    @cached_property
    def settings(self) -> JsonNode:
        """A configuration that lists its added tokens has replaced special_tokens_map.json."""
        own = self._config.of(dict)
        older = {} if "added_tokens_decoder" in own else self._json(names.ROLES).of(dict)
        return replace(self._config, value=own | older)

    @cached_property
    def family(self) -> str:
        named = self.settings["tokenizer_class"].of(str, self._model.get("tokenizer_class", ""))
        return family_of(named, self._model.get("model_type", ""))

    @property
    def defaults(self) -> Defaults:
        return CLASSES.get(self.family) or Defaults("", "")

    @cached_property
    def roles(self) -> dict[str, str]:
        """Those that the files name."""
        settings, named = self.settings, self.settings[_LISTS[1]]
        nodes = {key: settings[key] for key in settings.value if key.endswith("_token")}
        if isinstance(named.value, dict):
            nodes |= {key: named[key] for key in named.value}
        tokens = {
            role: _text(node) for role, node in nodes.items() if type(node.value) in (str, dict)
        }
        return {role: token for role, token in tokens.items() if token}

    @cached_property
    def _extra_specials(self) -> list[str]:
        lists = (self.settings[key] for key in _LISTS if isinstance(self.settings[key].value, list))
        return list(dict.fromkeys(filter(None, (_text(n) for each in lists for n in each.items()))))

    @cached_property
    def added(self) -> dict[int, AddedToken]:
        """The added tokens to which the files give ids."""
        found, listed = dict[int, AddedToken](), self._config["added_tokens_decoder"]
        if not listed:
            ids, special = self._json(names.ADDED), {*self.roles.values(), *self._extra_specials}
            for text in ids.of(dict):
                plain = text not in special
                found[_id(ids.at(text))] = AddedToken(text, not plain, normalized=plain)
        for key in listed.of(dict, {}):
            if not (key.isdecimal() and len(key) < 10):
                raise listed.at(key).error("an id is a whole number from 0 up.")
            found[int(key)] = read_added(listed.at(key))
        if self.sibling:
            with suppress(WorkbenchError):
                nodes = read_json(self.sibling)["added_tokens"].items()
                found |= {_id(node["id"]): read_added(node) for node in nodes}
        return {token_id: token for token_id, token in sorted(found.items()) if token.text}

    def misfit(self, vocabulary: Vocabulary) -> str:
        """Why the folder's ids are not those of this vocabulary, if they are not."""
        usual = [self.source.with_name(name) for name in (names.TOKENIZER, *names.VOCABULARIES)]
        if self.source not in usual and any(path.is_file() for path in usual):
            # The configuration was written for another file, so it can add nothing to this one.
            for text in (*(token.text for token in self.added.values()), *self.roles.values()):
                if text not in vocabulary.ids:
                    return f"the vocabulary lacks {quoted(text)}."
        for token_id, token in self.added.items():
            known = vocabulary.ids.get(token.text)
            if known is None and not is_free(vocabulary, token_id):
                return (
                    f"{quoted(token.text)} has the id {token_id} there, which the vocabulary gives "
                    f"to {quoted(vocabulary.tokens[token_id])}."
                )
            if known not in (None, token_id):
                return (
                    f"{quoted(token.text)} has the id {token_id} there, but {known} by the "
                    "vocabulary."
                )
        return ""

    def check_fit(self, vocabulary: Vocabulary) -> None:
        if not self.sibling and (cause := self.misfit(vocabulary)):
            raise WorkbenchError(
                f"{self.source} and the configuration beside it do not belong together: {cause}"
            )

    def applied_if_fitting(self, imported: ReadTokenizer, in_text: bool = True) -> ReadTokenizer:
        """For a file that may only happen to lie in the folder."""
        if cause := self.misfit(imported.tokenizer.vocabulary):
            note = f"The configuration beside it is another tokenizer's, and was left out: {cause}"
            return replace(imported, notes=(*imported.notes, note))
        return replace(imported, tokenizer=self.applied(imported.tokenizer, in_text))

    def applied(self, tokenizer: Tokenizer, in_text: bool = True) -> Tokenizer:
        """With the folder's added tokens at their ids, and its configuration."""
        files = self._files()
        if not (self.settings.value or self.added or files or self.family in CLASSES):
            return tokenizer
        tokenizer = _with_added(tokenizer, self._listed(tokenizer.vocabulary), in_text)
        roles, extra = self._all_roles(tokenizer), self._all_extra_specials(tokenizer.vocabulary)
        named = {text: None for text in (*roles.values(), *extra) if text not in tokenizer.added}
        tokenizer = _with_added(tokenizer, {AddedToken(text): None for text in named}, in_text)
        templates = self._chat_templates()
        if len(templates) > 1:  # they go into one list, which this file would hide
            files.pop(names.CHAT, None)
        configuration = replace(
            tokenizer.configuration,
            settings=self._other_settings(),
            roles=tuple(roles.items()),
            extra_specials=tuple(extra),
            chat_templates=tuple(templates.items()),
            files=tuple(files.items()),
            model_type=self._model.get("model_type", ""),
        )
        return replace(self._framed(tokenizer, roles), configuration=configuration)

    def _listed(self, vocabulary: Vocabulary) -> dict[AddedToken, int | None]:
        listed: dict[AddedToken, int | None] = {
            token: token_id if is_free(vocabulary, token_id) else None
            for token_id, token in self.added.items()
        }
        # T5's are numbered from the end.
        ends = [] if self.added else self._extra_ids()[::-1]
        return listed | {AddedToken(text): None for text in ends}

    def _extra_ids(self) -> list[str]:
        count = self.settings["extra_ids"].of(int, _T5_EXTRA_IDS) if self.family == "T5" else 0
        return [f"<extra_id_{number}>" for number in range(min(count, 10_000))]

    def _all_roles(self, tokenizer: Tokenizer) -> dict[str, str]:
        """A default counts only if the vocabulary has it, and the files do not deny it."""
        usual = self.defaults.roles if self.family in CLASSES else names.usual_roles(tokenizer)
        if padding := tokenizer.configuration.padding:
            usual = {"pad_token": padding["pad_token"]} | usual
        ids, said = tokenizer.vocabulary.ids, self.settings.value
        return {r: t for r, t in usual.items() if t in ids and r not in said} | self.roles

    def _all_extra_specials(self, vocabulary: Vocabulary) -> list[str]:
        usual = [text for text in self._extra_ids() if text in vocabulary.ids]
        return list(dict.fromkeys([*self._extra_specials, *usual]))

    def _other_settings(self) -> dict[str, Any]:
        usual: dict[str, Any] = {"tokenizer_class": f"{self.family or 'PreTrained'}Tokenizer"}
        if self.defaults.type_ids:
            usual["model_input_names"] = ["input_ids", "token_type_ids", "attention_mask"]
        if self.defaults.pads_left:
            usual["padding_side"] = "left"
        elsewhere = {*self.roles, *_LISTS, "added_tokens_decoder", "chat_template"}
        return usual | {k: v for k, v in self.settings.value.items() if k not in elsewhere}

    def _files(self) -> dict[str, str]:
        paths = map(self.source.with_name, names.KEPT_FILES)
        return {p.name: read_text(p) for p in paths if p.is_file() and p.stat().st_size}

    def _chat_templates(self) -> dict[str, str]:
        """Files of their own come before the configuration."""
        more = sorted(self.source.with_name(names.MORE_CHATS).glob("*.jinja"))
        paths = {"default": self.source.with_name(names.CHAT)} | {path.stem: path for path in more}
        found = {n: read_text(p) for n, p in paths.items() if p.is_file() and p.stat().st_size}
        node = self.settings["chat_template"]
        if found or not node:
            return {name: text.replace("\r\n", "\n") for name, text in found.items()}
        if isinstance(node.value, list):
            return {each["name"].of(str): each["template"].of(str) for each in node.items()}
        if isinstance(node.value, dict):
            return {name: node[name].of(str) for name in node.value}
        return {"default": node.of(str)}

    def _framed(self, tokenizer: Tokenizer, roles: dict[str, str]) -> Tokenizer:
        """Only a tokenizer.json holds its own template."""
        pipeline = tokenizer.pipeline
        if self.source.suffix == ".json" and not self.source.stem.endswith(("vocab", "encoder")):
            return tokenizer
        if self.family in ("Roberta", "Bart") and {"cls_token", "sep_token"} <= roles.keys():
            start, end = roles["cls_token"], roles["sep_token"]
            pair = tuple((name, 0) for name in (start, "$A", end, end, "$B", end))
            pipeline = replace(pipeline, start=(start,), end=(end,), pair=pair)
        for side, role in (("start", "bos_token"), ("end", "eos_token")):
            if (wanted := self.settings[f"add_{role}"]) and role in roles:
                frame: dict[str, Any] = {side: (roles[role],) if wanted.of(bool) else ()}
                pipeline = replace(pipeline, **frame)
        return replace(tokenizer, pipeline=pipeline)


def _text(node: JsonNode) -> str:
    return (node["content"] if isinstance(node.value, dict) else node).of(str)


def _id(node: JsonNode) -> int:
    if node.of(int) < 0:
        raise node.error("an id is a whole number from 0 up.")
    return node.of(int)


def _with_added(
    tokenizer: Tokenizer, ids: dict[AddedToken, int | None], in_text: bool
) -> Tokenizer:
    """An added token that text can produce already stays as it is."""
    model, added = tokenizer.model, dict(tokenizer.added)
    vocabulary = with_extra(model.vocabulary, {token.text: k for token, k in ids.items()})
    # A .model would put ▁ before a normalized token, and then find it only after a space.
    marks = any(not token.in_text for token in added.values())
    for token in ids:
        if token.text not in added or (in_text and not added[token.text].in_text):
            normalized = token.normalized and not marks
            added[token.text] = replace(token, in_text=in_text, normalized=normalized)
    model = model.grown_to(vocabulary)
    pipeline = replace(tokenizer.pipeline, added=tuple(added.values()))
    return replace(tokenizer, pipeline=pipeline, model=model)


def with_chosen(imported: ReadTokenizer, chosen: Choices) -> ReadTokenizer:
    """With the user's special tokens if there are any, and saying which it has."""
    tokenizer = imported.tokenizer
    if chosen.specials is not None:
        tokenizer = with_specials(tokenizer, chosen_specials(chosen.specials, tokenizer.vocabulary))
    chosen = replace(chosen, specials=tuple(tokenizer.added))
    return replace(imported, tokenizer=tokenizer, chosen=chosen)


def with_specials(tokenizer: Tokenizer, chosen: dict[str, int | None]) -> Tokenizer:
    """With the user's special tokens in the place of all but those that have a role."""
    kept = {*tokenizer.configuration.tokens, *chosen}
    added = tuple(token for token in tokenizer.pipeline.added if token.text in kept)
    tokenizer = replace(tokenizer, pipeline=replace(tokenizer.pipeline, added=added))
    return _with_added(tokenizer, {AddedToken(text): k for text, k in chosen.items()}, True)
