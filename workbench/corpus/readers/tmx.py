"""Translation memories."""

from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers.base import Tier, Tiers
from workbench.corpus.readers.elements import begins_with, elements, text_in
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader
from workbench.corpus.readers.translations import translations

CODES = ("bpt", "ept", "it", "ph", "ut", "note")  # they hold the source document's markup


def tier_of(stream: TextStream, tiers: dict[str, Tier], language: str) -> Tier:
    """Tags are the same in any capitals."""
    if (key := language.lower()) not in tiers:
        tiers[key] = Tier(language or "unnamed", tag_or_none(language))
        check_tier_count(stream, len(tiers))
    return tiers[key]


def _parse(stream: TextStream) -> Tiers:
    tiers: dict[str, Tier] = {}
    for number, unit in numbered(stream, elements(stream, "tmx", ["tu"])):
        for variant in unit.findall("tuv"):
            if text := one_line(" ".join(text_in(seg, CODES) for seg in variant.findall("seg"))):
                tier_of(stream, tiers, variant.get("lang", "")).lines.setdefault(number, text)
    return translations(list(tiers.values()))


READER = tiered_reader("Translation memory (TMX)", (".tmx",), _parse, begins_with("tmx"))
