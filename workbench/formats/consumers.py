"""Loading an export in the library that will read it.

This runs as a child process, which can be cancelled and whose crash harms nothing:
`python -m workbench.formats.consumers FORMAT PATH LINES ANSWER`, the last two being JSON files.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any, cast

from workbench.formats.interface import Consumer
from workbench.formats.registry import FORMATS

PAIR = ("a", "b")  # the two texts on which the template for pairs is tried
PLAIN_SETTINGS = ("model_max_length", "padding_side", "truncation_side", "model_input_names")


def _of_tokenizers(tokenizer: Any) -> dict[str, Any]:
    """It is left without padding and truncation, which the workbench does not apply."""
    padding, truncation = tokenizer.padding or {}, tokenizer.truncation or {}
    tokenizer.no_padding()
    tokenizer.no_truncation()
    pair = tokenizer.encode(*PAIR)
    return {
        "padding id": padding.get("pad_id"),
        "truncation length": truncation.get("max_length"),
        "ids of a pair": pair.ids,
        "type ids of a pair": pair.type_ids,
    } | _added(tokenizer.get_added_tokens_decoder())


def _of_transformers(tokenizer: Any) -> dict[str, Any]:
    pair = tokenizer(*PAIR, return_token_type_ids=True)
    return {
        **{role: str(token) for role, token in tokenizer.special_tokens_map.items()},
        **{name: getattr(tokenizer, name) for name in PLAIN_SETTINGS},
        "special tokens": sorted(tokenizer.all_special_tokens),
        "chat template": tokenizer.chat_template,
        "ids of a pair": pair["input_ids"],
        "type ids of a pair": pair["token_type_ids"],
    } | _added(tokenizer.added_tokens_decoder)


def _added(tokens: dict[int, Any]) -> dict[str, int]:
    return {f"id of {token.content}": token_id for token_id, token in tokens.items()}


_FACTS = {"tokenizers": _of_tokenizers, "transformers": _of_transformers}


def answer(consumer: Consumer, path: Path, lines: list[str]) -> dict[str, Any]:
    loaded = dict[str, Any]()
    try:
        # The very lines that the user is given, in which the path is a quoted string.
        exec(consumer.snippet(path), loaded)
        tokenizer = loaded["tokenizer"]
        facts = _FACTS[consumer.library](tokenizer) if consumer.library in _FACTS else {}
        return {"facts": facts, "cuts": [consumer.encode(tokenizer, line) for line in lines]}
    except BaseException as error:  # a panic in Rust is no `Exception`
        return {"error": str(error) or type(error).__name__}


if __name__ == "__main__":
    # Nothing is fetched, and tiktoken keeps no copy that a later export would be mistaken for.
    os.environ.update(HF_HUB_OFFLINE="1", TIKTOKEN_CACHE_DIR="")
    # Where torch is installed, transformers would spend seconds on loading it.
    sys.modules["torch"] = None  # type: ignore[assignment]
    format_name, exported, asked, answered = sys.argv[1:]
    consumer = cast(Consumer, FORMATS[format_name].consumer)
    result = answer(consumer, Path(exported), json.loads(Path(asked).read_bytes()))
    Path(answered).write_text(json.dumps(result), "ascii")
