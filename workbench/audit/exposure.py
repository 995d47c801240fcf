"""How much of a text a tokenizer has seen in training."""

from typing import NamedTuple

from workbench.base.wording import percent

HELD_OUT, PARTLY_SEEN, SEEN, MAYBE_SEEN = "held out", "partly seen", "seen", "maybe seen"
MEANINGS = {
    HELD_OUT: "It was not trained on these lines.",
    PARTLY_SEEN: "It was trained on some of these lines, which flatters it.",
    SEEN: "It was trained on this text, which flatters it.",
    MAYBE_SEEN: "The lines that it was trained on are not here to be compared with these.",
}
_BY_CHANCE = 0.01  # any two texts share a few lines, such as headings
_NEARLY_ALL = 0.9  # a run that holds lines out has still seen its corpus


class Exposure(NamedTuple):
    label: str
    share: float | None = None  # of the lines; None where it cannot be measured

    @classmethod
    def measured(cls, share: float, complete: bool) -> "Exposure":
        """`complete` says whether all of the training text could be searched."""
        if share >= _BY_CHANCE:
            return cls(SEEN if share >= _NEARLY_ALL else PARTLY_SEEN, share)
        return cls(HELD_OUT, share) if complete else cls(MAYBE_SEEN)

    @property
    def flatters(self) -> bool:
        return self.label in (SEEN, PARTLY_SEEN)

    @property
    def meaning(self) -> str:
        return MEANINGS[self.label]

    def __str__(self) -> str:
        if self.label == PARTLY_SEEN and self.share:
            return f"{self.label} ({percent(self.share)})"
        return self.label
