"""The splits that a byte-level GGUF names, as llama.cpp carries them out."""

from typing import NamedTuple

from workbench.tokenizer.pre_tokenizers import SINGLE_DIGITS, GptSplit, PatternSplit, PreTokenizer


class NamedSplit(NamedTuple):
    steps: tuple[PreTokenizer, ...]
    whole_words: bool = False  # a word that is an entry is taken whole
    starts: bool = False  # the start token goes first, unless the file says otherwise


_GPT2, _GPT4 = GptSplit("gpt2"), GptSplit("cl100k")
_BEFORE, _SPACES = r"[^\r\n\p{L}\p{N}]?", r"\s*[\r\n]+|\s+(?!\S)|\s+"
_ENDINGS = "'[sStTmMdD]|'[rRvV][eE]|'[lL][lL]"
_WITH_MARKS = PatternSplit(
    rf"{_ENDINGS}|{_BEFORE}[\p{{L}}\p{{M}}]+|\p{{N}}| ?[^\s\p{{L}}\p{{M}}\p{{N}}]+[\r\n]*|{_SPACES}"
)
# Not tekken, gpt-4o and llama4: releases of llama.cpp differ on their combining marks.
_BY_NAMES = {
    "qwen35": NamedSplit((_WITH_MARKS,)),
    "gpt-2 phi-2 mpt olmo jais": NamedSplit((_GPT2,)),
    "smollm starcoder refact command-r codeshell exaone": NamedSplit((SINGLE_DIGITS, _GPT2)),
    "llama3 llama-v3 llama-bpe falcon3": NamedSplit((_GPT4,), whole_words=True, starts=True),
    "dbrx smaug-bpe": NamedSplit((_GPT4,)),
    "qwen2 deepseek-r1-qwen stablelm2": NamedSplit((GptSplit("qwen"),)),
}
SPLITS = {name: split for names, split in _BY_NAMES.items() for name in names.split()}
