"""Telling a tokenizer's format from its file or folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.formats.common.reading import encoding_of, read_bytes, split_lines
from workbench.formats.interface import Head, settings_path
from workbench.formats.registry import FORMATS
from workbench.formats.vocab_merges import pair_at

Found = tuple[str, Path]  # a format's name, and what its reader is to be given
_HEAD_BYTES = 1 << 16
_MOST_LISTED = 2000
_SCORE_LINE = re.compile(r".+\t-?\d[\d.e+-]*")
_CONFIGURATIONS = ("tokenizer_config.json", "special_tokens_map.json", "config.json")
_ADVICE = "A list typed by hand is read as pieces or as merges (--format)."


def recognise(path: Path) -> Found:
    """Also by the name alone, so that a damaged file gets its own reader's message."""
    if found := surely(path):
        return found
    if path.is_dir():
        raise WorkbenchError(
            f"{path} holds no tokenizer.json, vocab.json with merges.txt, vocab.txt, .model, "
            ".tiktoken, tekken.json or .gguf file, or several that could be meant. Name the file."
        )
    lines = _head_lines(read_bytes(path)[:_HEAD_BYTES])
    endings = {ending: name for name in FORMATS for ending in FORMATS[name].endings}
    if ending := max(filter(path.name.lower().endswith, endings), key=len, default=None):
        return endings[ending], path
    if all(map(_SCORE_LINE.fullmatch, lines)):
        raise WorkbenchError(
            f"{path} looks like SentencePiece's .vocab, which lacks the normalizer and the exact "
            "scores. Import the .model that was made with it."
        )
    raise WorkbenchError(f"{path} is in no tokenizer format that the workbench knows. {_ADVICE}")


def surely(path: Path) -> Found | None:
    """None for anything that could be a corpus."""
    try:
        if path.is_dir():
            return _in_folder(path)
        if not path.is_file():
            return None
        if path.name in _CONFIGURATIONS:
            return _in_folder(path.parent)
        with path.open("rb") as file:
            kind = "gpt2" if pair_at(path) else _by_content(path, file.read(_HEAD_BYTES))
    except OSError:
        return None
    return (kind, path) if kind else None


def among(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The tokenizers, each once, and the other files."""
    tokenizers, others = dict[object, Path](), []
    for path in paths:
        named = path.name == "tokenizer.json" or path.suffix in (".model", ".tiktoken", ".gguf")
        if surely(path) or named:
            tokenizers.setdefault(pair_at(path) or path, path)
        elif not any(path == settings_path(other) for other in paths):
            others.append(path)
    found = list(tokenizers.values())
    # A configuration stands for its folder only if it comes alone.
    return [path for path in found if path.name not in _CONFIGURATIONS] or found[:1], others


def find_in_folder(folder: Path, kind: str) -> Path:
    files = [file for file in sorted(folder.iterdir()) if surely(file) == (kind, file)]
    if len(files) != 1:
        raise WorkbenchError(f"{folder} holds {len(files)} files of that format. Name the file.")
    return files[0]


def _in_folder(folder: Path) -> Found | None:
    if (folder / "tokenizer.json").is_file():
        configured = (folder / _CONFIGURATIONS[0]).is_file()
        return (
            ("transformers", folder)
            if configured
            else ("tokenizer-json", folder / "tokenizer.json")
        )
    if pair_at(folder):
        return "gpt2", folder
    for named in (("vocab.txt", "*.model", "*.tiktoken", "*codes"), ("tekken*.json", "*.gguf")):
        if found := [kind for name in named for f in folder.glob(name) if (kind := surely(f))]:
            return found[0] if len(found) == 1 else None
    return None


def _head_lines(head: bytes) -> list[str]:
    lines = split_lines(head.decode(encoding_of(head), "replace"))
    whole = lines[:-1] if len(head) == _HEAD_BYTES else lines
    return [line for line in whole[:_MOST_LISTED] if line.strip()] or lines


def _by_content(path: Path, data: bytes) -> str | None:
    head = Head(path, data, data.decode(encoding_of(data), "replace"), _head_lines(data))
    return next((name for name in FORMATS if FORMATS[name].sniff(head)), None)
