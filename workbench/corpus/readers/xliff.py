"""XLIFF 1.2 and 2, in which translators' tools keep a text beside its translation."""

from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import Tier, Tiers
from workbench.corpus.readers.elements import begins_with, elements, text_in
from workbench.corpus.readers.tiers import numbered, one_line, tiered_reader
from workbench.corpus.readers.tmx import CODES, tier_of
from workbench.corpus.readers.translations import translations

_STATED = {"source": ("source-language", "srcLang"), "target": ("target-language", "trgLang")}
_HEADS = ("xliff", "file")


def _parse(stream: TextStream) -> Tiers:
    tiers, languages = dict[str, Tier](), {side: side for side in _STATED}
    for number, unit in numbered(
        stream, elements(stream, "xliff", ("trans-unit", "segment"), _HEADS)
    ):
        for side, (old, new) in _STATED.items():
            if unit.tag in _HEADS:
                languages[side] = unit.get(old) or unit.get(new) or languages[side]
            elif (part := unit.find(side)) is not None and (text := one_line(text_in(part, CODES))):
                tier = tier_of(stream, tiers, part.get("lang") or languages[side])
                tier.lines.setdefault(number, text)
    return translations(list(tiers.values()))


READER = tiered_reader("XLIFF", (".xlf", ".xliff", ".sdlxliff"), _parse, begins_with("xliff"))
