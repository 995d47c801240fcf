"""What the window calls a method."""

from workbench.tokenizer.settings import CHOICES, Choice, Settings

# Offered beside the algorithms, by their base: they are BPE without any merge.
UNMERGED = {
    "chars": Choice("Characters", "A baseline: every character is a token."),
    "bytes": Choice("Bytes", "A baseline: every byte is a token."),
}


def method_of(settings: Settings) -> Choice:
    if settings.merges == 0:
        return UNMERGED[settings.base]
    return CHOICES["algorithm"][settings.algorithm]
