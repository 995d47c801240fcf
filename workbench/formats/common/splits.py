"""Splits that files give as regular expressions, and those that a user chooses for a file."""

from functools import cache
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.formats.interface import Unsettled
from workbench.tokenizer.patterns import Syntax, check_portable
from workbench.tokenizer.pre_tokenizers import (
    DIGIT_RUNS,
    DIGITS,
    LETTERS,
    REGEX_PREFIX,
    SINGLE_DIGITS,
    Behavior,
    GptSplit,
    PatternSplit,
    PreTokenizer,
    RegexPreTokenizer,
    RunSplit,
    named_pre_tokenizers,
)
from workbench.tokenizer.spelling import SPACE_MARK

WHOLE_TEXT = r"[\s\S]+"
_CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_O200K = (
    rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+{_CONTRACTION}"
    rf"|[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# For files of bytes that do not say how text is split.
NAMED: dict[str, tuple[str, tuple[PreTokenizer, ...]]] = {
    "gpt2": ("GPT-2, RoBERTa", (GptSplit("gpt2"),)),
    "cl100k": ("GPT-4, Llama 3", (GptSplit("cl100k"),)),
    "qwen": ("Qwen", (GptSplit("qwen"),)),
    "o200k": ("GPT-4o, Llama 4", (PatternSplit(_O200K, syntax="fancy"),)),
    "none": ("No split", ()),
}


@cache
def _with_kernels() -> dict[str, RegexPreTokenizer]:
    names, leads = ("words", "spaces", "whitespace", "bert"), ("", " ", SPACE_MARK)
    own = [
        pre_tokenizer
        for name in names
        for lead in leads
        for pre_tokenizer in named_pre_tokenizers(name, lead)
    ]
    known = [
        *own,
        *(RunSplit((LETTERS, DIGITS), dropped="" if lead else r"\s", lead=lead) for lead in leads),
        SINGLE_DIGITS,
        DIGIT_RUNS,
        GptSplit("gpt2"),
        GptSplit("cl100k"),
        GptSplit("qwen"),
    ]
    return {s.pattern: s for s in known if isinstance(s, RegexPreTokenizer)}


def drops(pre_tokenizer: PreTokenizer) -> bool:
    return isinstance(pre_tokenizer, RunSplit) and bool(pre_tokenizer.dropped)


def splitter_of(expression: str, behavior: Behavior, invert: bool, syntax: Syntax) -> PreTokenizer:
    """A pattern that has a kernel is recognised, which changes only the speed."""
    known = _with_kernels().get(expression)
    keeps_matches = behavior == "Removed" and invert
    if known and (keeps_matches or (behavior == "Isolated" and not drops(known))):
        return known
    check_portable(expression, syntax)
    return PatternSplit(expression, behavior, invert, syntax)


def unknown_split(path: Path) -> Unsettled:
    return Unsettled(
        f"{path} does not say how text is split into words, and it is no published file that the "
        "workbench knows. Which split does its model use?",
        "split",
        f"--split with {', '.join(NAMED)} or {REGEX_PREFIX}PATTERN",
    )


def chosen_pre_tokenizers(
    split: str, behavior: Behavior, syntax: Syntax
) -> tuple[PreTokenizer, ...]:
    if split in NAMED:
        return NAMED[split][1]
    expression = split.removeprefix(REGEX_PREFIX)
    if expression == split or not expression:
        raise WorkbenchError(
            f"The split of this format is one of {', '.join(NAMED)} or {REGEX_PREFIX}PATTERN."
        )
    if expression == WHOLE_TEXT:
        return ()
    return (splitter_of(expression, behavior, behavior == "Removed", syntax),)
