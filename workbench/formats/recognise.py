"""Telling a tokenizer's format from its file or folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.formats.kinds import SETTINGS_SUFFIX, settings_path
from workbench.formats.reading import encoding_of, read_bytes, split_lines
from workbench.formats.vocab_merges import pair_at
from workbench.tokenizer.spelling import END_OF_WORD

Found = tuple[str, Path]  # a format's name, and what its reader is to be given
_HEAD_BYTES = 1 << 16
_MOST_LISTED = 2000
_FIRST_PIECE = re.compile(rb"(?s)\n.\n.[^\n]{1,60}\x15.{4}[\x18\n]")
_RANK_LINE = re.compile(r"[A-Za-z0-9+/]+=* \d+")
_SCORE_LINE = re.compile(r".+\t-?\d[\d.e+-]*")
_SECTION = re.compile(r'"(?:added_tokens|pre_tokenizer|unk_token|unk_id|merges)"\s*:')
_CONFIGURATIONS = ("tokenizer_config.json", "special_tokens_map.json", "config.json")
_ADVICE = "A list typed by hand is read as pieces or as merges (--format)."


def recognise(path: Path) -> Found:
    """Also by the name alone, so that a damaged file gets its own reader's message."""
    if found := surely(path):
        return found
    if path.is_dir():
        raise WorkbenchError(
            f"{path} holds no tokenizer.json, vocab.json with merges.txt, vocab.txt, .model or "
            ".tiktoken file, or several that could be meant. Name the file."
        )
    lines = _head_lines(read_bytes(path)[:_HEAD_BYTES])
    if path.name.endswith(("vocab.json", "merges.txt")):
        return "gpt2", path
    by_suffix = {".json": "tokenizer-json", ".model": "sentencepiece", ".tiktoken": "tiktoken"}
    if kind := by_suffix.get(path.suffix.lower()):
        return kind, path
    if path.name.endswith("vocab.txt"):
        return "bert", path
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
        named = path.name == "tokenizer.json" or path.suffix in (".model", ".tiktoken")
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
    named = ("vocab.txt", "*.model", "*.tiktoken", "*codes")
    found = [kind for name in named for file in folder.glob(name) if (kind := surely(file))]
    return found[0] if len(found) == 1 else None


def _head_lines(head: bytes) -> list[str]:
    lines = split_lines(head.decode(encoding_of(head), "replace"))
    whole = lines[:-1] if len(head) == _HEAD_BYTES else lines
    return [line for line in whole[:_MOST_LISTED] if line.strip()] or lines


def _by_content(path: Path, head: bytes) -> str | None:
    if _FIRST_PIECE.match(head):
        return "sentencepiece"
    lines, text = _head_lines(head), head.decode(encoding_of(head), "replace")
    if text.lstrip().startswith("{") and _SECTION.search(text):
        return None if path.name.endswith(SETTINGS_SUFFIX) else "tokenizer-json"
    if len(lines) > 3 and all(map(_RANK_LINE.fullmatch, lines[:-1])) and "== " in lines[0]:
        return "tiktoken"
    versioned = lines[0].startswith("#version:")
    paired = sum(line.strip(" ").count(" ") == 1 for line in lines) > 0.9 * len(lines)
    if (versioned or paired) and (END_OF_WORD in text or settings_path(path).is_file()):
        return "subword-nmt"
    if versioned and not path.name.endswith("merges.txt"):
        return "subword-nmt" if "Ġ" not in text else None
    return "bert" if "[UNK]" in lines and not any(" " in line.strip() for line in lines) else None
