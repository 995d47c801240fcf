"""Checking an exported file in the library that will read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.tokenizer.tokenizer import Tokenizer

AWKWARD_LINES = (
    "  two  spaces, a\ttab and a no-break\u00a0space ",
    "de\u0301compose\u0301 \u1112\u1161\u11ab \u0627\u0653\u0628",
    "می\u200cخوانم क्\u200dष",
    "👩\u200d🔬 🦊 ሰላም ᏣᎳᎩ ▁ ## </w> <0x41>",
)
_LINES_AT_ONCE = 100


@dataclass(frozen=True)
class Difference:
    line: str
    ours: list[int]
    theirs: list[int]


@dataclass(frozen=True)
class Check:
    library: str | None  # None where it is not installed
    lines: int = 0
    differences: tuple[Difference, ...] = ()

    def __str__(self) -> str:
        if self.library is None:
            return "It was not checked, because the tokenizers library is not installed."
        agreed = self.lines - len(self.differences)
        return (
            f"{self.library} loads it and gives the same ids on {agreed:,} of {self.lines:,} lines."
        )


def check_tokenizer_json(
    document: str, tokenizer: Tokenizer, corpus_lines: Sequence[str], progress: Progress
) -> Check:
    try:
        import tokenizers
    except ImportError:
        return Check(None)
    library = f"tokenizers {tokenizers.__version__}"
    try:
        theirs = tokenizers.Tokenizer.from_str(document)
    except Exception as error:  # the library raises no narrower class
        raise WorkbenchError(f"{library} cannot load this tokenizer: {error}") from error
    lines, differences = [*AWKWARD_LINES, *corpus_lines], []
    for first in range(0, len(lines), _LINES_AT_ONCE):
        progress.update("Checking the export", first / len(lines))
        for line in lines[first : first + _LINES_AT_ONCE]:
            ours, ids = tokenizer.encode(line, template=True).ids, theirs.encode(line).ids
            differences += [Difference(line, ours, ids)] if ours != ids else []
    return Check(library, len(lines), tuple(differences))
