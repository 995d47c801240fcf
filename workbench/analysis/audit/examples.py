"""What a figure opens to: ranked causes, each with the characters and words that cost most."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.measurement import EXCERPT, KEPT, CostlyWord, Measurement
from workbench.core.unicode.display import Surface, name_of, plain_text
from workbench.tokenizer.spelling import SPACE_MARK


class Topic(NamedTuple):
    title: str
    meaning: str
    thing: str  # what its first list holds
    unit: str


TOPICS = {
    "normalizer": Topic(
        "Normalizer",
        "The normalizer put a space into the word, or took a character apart.",
        "Character",
        "Cuts",
    ),
    "pre-tokenizer": Topic(
        "Pre-tokenizer",
        "The word was split before the vocabulary saw it, so no entry could join it.",
        "Character",
        "Cuts",
    ),
    "bytes": Topic(
        "Split into bytes",
        "The character has no entry that fits, so it is spelled in pieces of its bytes.",
        "Character",
        "Cuts",
    ),
    "unknown": Topic(
        "Unknown character",
        "The cut is beside an unknown token, which joins nothing.",
        "Character",
        "Cuts",
    ),
    "missing": Topic(
        "Missing entry",
        "No entry or merge joins the two pieces. More training on such text would mend it.",
        "Pieces",
        "Cuts",
    ),
    "swallowed": Topic(
        "Lost as unknown",
        "Characters without an entry. In WordPiece, each takes its whole word with it.",
        "Character",
        "Times",
    ),
    "deleted": Topic("Deleted", "Characters that reach no token.", "Character", "Times"),
    "blanked": Topic("Made spaces", "Characters that become a space.", "Character", "Times"),
    "grapheme": Topic("In graphemes", "Cuts inside what reads as one letter.", "Character", "Cuts"),
    "lines": Topic(
        "Lines changed", "The first difference in the first such lines.", "Text", "Lines"
    ),
    "entries": Topic("Entries used", "The commonest take most of the text.", "Entry", "Uses"),
}


class Item(NamedTuple):
    parts: tuple[Surface, ...]  # shown side by side
    total: int
    about: str = ""

    @property
    def label(self) -> str:
        return " + ".join(map(plain_text, self.parts))

    @property
    def text(self) -> str:
        """As one would look it up."""
        data = b"".join(part.data for part in self.parts)
        return data.decode(errors="ignore").replace(SPACE_MARK, " ").strip(" ")


@dataclass(frozen=True)
class Evidence:
    topic: str
    total: int
    items: list[Item]
    words: list[CostlyWord]


def topics_for(measured: Measurement, first: str) -> list[str]:
    """The causes of the cuts, ranked; before them the figure's own topic if it is another."""
    ranked = [cause for cause, _ in measured.causes]
    return [first, *ranked] if first and first not in CAUSES else ranked


def evidence(measured: Measurement, topic: str) -> Evidence:
    words = measured.costly_words.get(topic, [])
    if topic == "entries":
        items = [Item((surface,), uses) for surface, uses in measured.commonest]
        return Evidence(topic, len(measured.uses), items, words)
    if topic == "lines":
        return Evidence(topic, measured.changed_lines, _differences(measured), words)
    if topic == "missing":
        items = [Item((left, right), cuts) for left, right, cuts in measured.missing_pairs]
    else:
        lacking = topic == "swallowed" and measured.characters.get("lacking")
        counts = list((lacking or measured.characters.get(topic, {})).items())[:KEPT]
        items = [Item((Surface(c.encode()),), count, character_name(c)) for c, count in counts]
    return Evidence(topic, measured.totals[topic], items, words)


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".rstrip()


def _differences(measured: Measurement) -> list[Item]:
    items = []
    for line, decoded in measured.changed_examples:
        pairs = enumerate(zip(line, decoded, strict=False))
        at = next((k for k, (a, b) in pairs if a != b), min(len(line), len(decoded)))
        old, new = (_named(text[at : at + 1]) for text in (line, decoded))
        excerpt = line[max(0, at - EXCERPT) : at + EXCERPT]
        items.append(Item((Surface(excerpt.encode()),), 1, f"{new} in place of {old}"))
    return items


def _named(character: str) -> str:
    if character == " " or not character:
        return "a space" if character else "the line's end"
    return character_name(character) if character.isprintable() else name_of(character)
