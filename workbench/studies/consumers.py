"""Loading an export in the library that will read it.

This runs as a child process, which can be cancelled and whose crash harms nothing:
`python -m workbench.studies.consumers FORMAT PATH LINES ANSWER`, the last two being JSON files.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbench.formats.kinds import KINDS

# What turns the `tokenizer` of a format's snippet into a function of a line.
_ENCODERS: dict[str, Callable[[Any, str], Any]] = {
    "tokenizers": lambda tokenizer, line: tokenizer.encode(line).ids,
    "transformers": lambda tokenizer, line: tokenizer(line)["input_ids"],
    "sentencepiece": lambda tokenizer, line: tokenizer.encode(line),
    "tiktoken": lambda tokenizer, line: tokenizer.encode(line, allowed_special="all"),
    "subword-nmt": lambda tokenizer, line: [p for p in tokenizer.segment(line).split(" ") if p],
}


def answer(name: str, path: Path, lines: list[str]) -> dict[str, Any]:
    kind, loaded = KINDS[name], dict[str, Any]()
    try:
        # The very lines that the user is given, in which the path is a quoted string.
        exec(kind.snippet(path), loaded)
        return {"cuts": [_ENCODERS[kind.library](loaded["tokenizer"], line) for line in lines]}
    except BaseException as error:  # a panic in Rust is no `Exception`
        return {"error": str(error) or type(error).__name__}


if __name__ == "__main__":
    # Nothing is fetched, and tiktoken keeps no copy that a later export would be mistaken for.
    os.environ.update(HF_HUB_OFFLINE="1", TIKTOKEN_CACHE_DIR="", USE_TORCH="0")
    format_name, exported, asked, answered = sys.argv[1:]
    result = answer(format_name, Path(exported), json.loads(Path(asked).read_bytes()))
    Path(answered).write_text(json.dumps(result), "ascii")
