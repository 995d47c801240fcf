"""What a model's folder says about its tokenizer besides how text is cut, kept for export.

Tokens are named by their text, so nothing here changes when an edit moves an id.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from workbench.core.validation import convert, parse


@dataclass(frozen=True)
class Configuration:
    # The keys of tokenizer_config.json but those below, with its class's defaults filled in.
    settings: dict[str, Any] = field(default_factory=dict)
    roles: tuple[tuple[str, str], ...] = ()  # such as ("eos_token", "</s>")
    extra_specials: tuple[str, ...] = ()  # the additional special tokens
    chat_templates: tuple[tuple[str, str], ...] = ()  # by name
    files: tuple[tuple[str, str], ...] = ()  # the name and text of each other file
    model_type: str = ""
    # Those of a tokenizer.json.
    padding: dict[str, Any] = field(default_factory=dict)
    truncation: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def tokens(self) -> list[str]:
        """Those that it names. Each is an added token, which no edit removes."""
        return [*(token for _, token in self.roles), *self.extra_specials]


def dump_configuration(configuration: Configuration) -> str | None:
    return json.dumps(asdict(configuration), ensure_ascii=False) if configuration else None


def load_configuration(text: str | None) -> Configuration:
    configuration: Configuration = parse(text or "{}", Configuration)
    if configuration.padding:
        convert(configuration.padding.get("pad_token"), str)
    return configuration
