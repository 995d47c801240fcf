"""Whether a pipeline can look across the cut between two chunks (see `text/chunks.py`)."""

from collections.abc import Sequence
from itertools import dropwhile

import regex

from workbench.core.packed.chunks import FRAGILE, MARKS
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.normalizers import (
    BertClean,
    Normalizer,
    Replace,
    ReplacePattern,
    TidySpaces,
)
from workbench.tokenizer.pre_tokenizers import (
    DIGIT_RUNS,
    SINGLE_DIGITS,
    GptSplit,
    Metaspace,
    PrefixSpace,
    PreTokenizer,
    RunSplit,
)
from workbench.tokenizer.spelling import SPACE_MARK

_SOLID_TEXT = regex.compile(f"[^{FRAGILE}{MARKS}][^{FRAGILE}]*")


def works_on_chunks(
    normalizers: Sequence[Normalizer],
    pre_tokenizers: Sequence[PreTokenizer],
    added: Sequence[AddedToken],
) -> bool:
    if any(t.in_text and (" " in t.text or (t.normalized and normalizers)) for t in added):
        return False
    space, padded, mapped = " ", False, False  # what a space has become; whether more were added
    for step in normalizers:
        if isinstance(step, Replace) and step.old == space and len(step.new) == 1:
            space = step.new
        elif not _stays_in_its_chunk(step, space):
            return False
        padded = isinstance(step, BertClean) or (padded and not isinstance(step, TidySpaces))
        mapped |= isinstance(step, CharsMap)  # which may blank or delete anything
    unpadded = not (padded or mapped)
    # GPT's patterns cut before a single space whatever these did first.
    harmless = (SINGLE_DIGITS, DIGIT_RUNS)
    rest = pre_tokenizers[1:] if list(pre_tokenizers[:1]) == [PrefixSpace()] else pre_tokenizers
    if isinstance(next(dropwhile(harmless.__contains__, rest), None), GptSplit):
        return space == " " and unpadded
    first = pre_tokenizers[0] if pre_tokenizers else None
    if isinstance(first, RunSplit):
        dropped = bool(first.dropped and regex.match(f"[{first.dropped}]", space))
        return dropped or (first.lead == space and unpadded)
    return isinstance(first, Metaspace) and first.splits and space in " " + SPACE_MARK and unpadded


def _stays_in_its_chunk(step: Normalizer, space: str) -> bool:
    """Whether a step can neither match across a cut nor blank what stands beside one."""
    if isinstance(step, CharsMap):
        return not step.rules.ruled[ord(space)] and not any(step.rules.matches(space + "a"))
    if not isinstance(step, Replace):
        return not isinstance(step, ReplacePattern)
    if " " in step.old or space in step.old:
        return False
    return bool(_SOLID_TEXT.fullmatch(step.new) or regex.fullmatch(f"[{FRAGILE}]+", step.old))
