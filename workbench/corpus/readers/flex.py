"""Interlinear texts that FieldWorks Language Explorer (FLEx) exports."""

import unicodedata
from xml.etree.ElementTree import Element

from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers.base import Tier, Tiers
from workbench.corpus.readers.elements import begins_with, elements
from workbench.corpus.readers.interlinear import analysed
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

_TRANSLATIONS = {"gls": "translation", "lit": "literal"}
_OPENING = "«‹“„‘¿¡"


def _parse(stream: TextStream) -> Tiers:
    """A tier for each writing system, and one for each translation."""
    texts, others = dict[str, Tier](), dict[str, Tier]()
    # Some versions call a phrase `word`, so it is known by its parent.
    phrases = (phrase for group in elements(stream, "document", ["phrases"]) for phrase in group)
    for number, phrase in numbered(stream, phrases):
        words, whole = phrase.findall("words/word"), _items(phrase, "txt")
        systems = dict.fromkeys([*(key for word in words for key in _items(word, "txt")), *whole])
        check_tier_count(stream, len(texts) + len(others) + len(systems))
        for system in systems:
            stream.tick()
            tier = texts.setdefault(system, Tier(system or "text", tag_or_none(system)))
            tier.lines[number] = whole.get(system) or _sentence(words, system)
            for word in words:
                morphs = [_items(m, "txt").get(system, "") for m in word.findall("morphemes/morph")]
                if all(morphs) and (found := analysed(_items(word, "txt").get(system, ""), morphs)):
                    tier.analyses.append(found)
        for kind, title in _TRANSLATIONS.items():
            for system, text in _items(phrase, kind).items():
                name = f"{title}-{system}"
                others.setdefault(name, Tier(name, tag_or_none(system))).lines[number] = text
    fullest = sorted(texts.values(), key=lambda tier: -len(tier.lines))
    return Tiers([*fullest, *others.values()], fullest[:1])


def _items(element: Element, kind: str) -> dict[str, str]:
    """By writing system."""
    items = (item for item in element.findall("item") if item.get("type") == kind)
    texts = ((item.get("lang", ""), one_line("".join(item.itertext()))) for item in items)
    return {system: text for system, text in texts if text}


def _sentence(words: list[Element], system: str) -> str:
    """FLEx keeps no spaces, so punctuation is set against the word that it belongs to."""
    parts, attached, quoted = list[str](), True, False
    for word in words:
        if text := _items(word, "txt").get(system):
            parts.append(text if attached else f" {text}")
            attached = False
        elif marks := next(iter(_items(word, "punct").values()), ""):
            quoted ^= marks.count('"') % 2 == 1
            opens = _opens(marks[-1]) or (marks[-1] == '"' and quoted)
            apart = marks[0].isalnum() or marks[0] in "—–" or (opens and len(marks) == 1)
            parts.append(f" {marks}" if apart and not attached else marks)
            attached = opens
    return "".join(parts)


def _opens(mark: str) -> bool:
    return mark in _OPENING or unicodedata.category(mark) == "Ps"


READER = tiered_reader(
    "FLEx interlinear text",
    (".flextext",),
    _parse,
    begins_with("document", "<interlinear-text"),
    interlinear=True,
)
