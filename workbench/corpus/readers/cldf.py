"""The table of examples of a CLDF data set."""

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers.base import Opening, Tier, Tiers
from workbench.corpus.readers.column import headed_rows
from workbench.corpus.readers.grids import TOP_ROWS, heading_of
from workbench.corpus.readers.interlinear import analysed_line, unmatched_note
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

_TEXT, _WORDS = "Primary_Text", "Analyzed_Word"
_COLUMNS = (_TEXT, _WORDS, "Gloss", "Translated_Text")


def _parse(stream: TextStream) -> Tiers:
    table = headed_rows(stream, lambda cells: _TEXT.lower() in map(heading_of, cells))
    if table is None:
        raise WorkbenchError(f"{stream.name} has no column “{_TEXT}”, so it is not CLDF examples.")
    heading, rows = table
    tiers, unmatched = dict[tuple[str, str], Tier](), 0
    for number, row in numbered(stream, rows):
        cells = dict(zip(map(heading_of, heading), row.cells, strict=False))
        language = cells.get("language_id", "").strip()
        # Words are parted by tabs, which some data sets spell out.
        texts = {
            name: one_line(cells.get(name.lower(), "").replace("\\t", " ")) for name in _COLUMNS
        }
        for name in filter(texts.get, texts):
            tiers.setdefault((name, language), Tier(name)).lines[number] = texts[name]
        check_tier_count(stream, len(tiers))
        if texts[_TEXT] and texts[_WORDS]:
            found = analysed_line(texts[_TEXT], texts[_WORDS])
            tiers[_TEXT, language].analyses += found or []
            unmatched += found is None
    several = len({language for _, language in tiers}) > 1
    for (name, language), tier in tiers.items():
        tier.name = f"{name}@{language}" if several else name
        tier.language = tag_or_none(language) if name == _TEXT else None
    if unmatched:
        stream.notes.append(unmatched_note(stream.name, unmatched))
    usual = [tier for (name, _), tier in tiers.items() if name == _TEXT]
    # Languages without a tag could not be kept apart, so the user is asked for one.
    apart = len({tier.language for tier in usual} - {None}) == len(usual)
    return Tiers(list(tiers.values()), usual if apart or not several else [])


def _sniff(opening: Opening) -> bool:
    top = map(str.lower, opening.lines[:TOP_ROWS])
    return any("primary_text" in line and "language_id" in line for line in top)


READER = tiered_reader("CLDF examples", (), _parse, _sniff, interlinear=True)
