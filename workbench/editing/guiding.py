"""The gold words that an edit goes by. Some of them are held out to judge it."""

from dataclasses import replace

from workbench.core.names import find_named
from workbench.core.wording import printable
from workbench.corpus.gold.boundaries import Guide
from workbench.editing.materials import Materials
from workbench.editing.request import EditRequest
from workbench.training.guiding.affixes import parse_affixes
from workbench.training.guiding.composition import compose, holding_out
from workbench.training.saved import SavedTokenizer


def guide_for(run: SavedTokenizer, request: EditRequest, materials: Materials) -> Guide | None:
    """Gold sets take the place of the parent's own guide, and affixes add to it."""
    affixes = parse_affixes(request.affixes)
    parts = [_gold(source, materials) for source in request.gold_sources]
    asked = holding_out(compose(parts, affixes)) if parts or affixes else None
    if parts or not (request.learn_from and request.own_guide):
        return asked
    return both_guides(run.guide, asked)


def _gold(source: str, materials: Materials) -> Guide:
    read = (each for each in materials.gold_sets if printable(source) in each.sources)
    return next(read, None) or find_named("gold set", source, materials.gold_sets)


def both_guides(first: Guide | None, second: Guide | None) -> Guide | None:
    """A word stays held out only if neither has learned from it."""
    if first is None or second is None or first is second:
        return first or second
    used = dict.fromkeys([*first.analyses, *second.analyses])
    held_out = dict.fromkeys(row for row in (*first.held_out, *second.held_out) if row not in used)
    return replace(
        second,
        name=" + ".join(dict.fromkeys(f"{first.name} + {second.name}".split(" + "))),
        analyses=list(used),
        held_out=list(held_out),
        corrected=first.corrected | second.corrected,
        affixes=tuple(dict.fromkeys([*first.affixes, *second.affixes])),
        sources=tuple(dict.fromkeys([*first.sources, *second.sources])),
    )
