"""What the window calls a method."""

from workbench.tokenizer.settings import CHOICES, Choice, Settings
from workbench.training.run import Run

# Offered beside the algorithms, by their base: they are BPE without any merge.
UNMERGED = {
    "chars": Choice("Characters", "A baseline: every character is a token."),
    "bytes": Choice("Bytes", "A baseline: every byte is a token."),
}


def method_of(settings: Settings) -> Choice:
    if settings.merges == 0:
        return UNMERGED[settings.base]
    return CHOICES["algorithm"][settings.algorithm]


def kind_of(run: Run) -> str:
    """Typed pieces are cut like WordPiece, but were never trained so."""
    return "Typed" if run.origin.kind == "typed" else method_of(run.settings).label
