"""The gold words that an edit goes by. Some of each gold set are held out to judge it."""

import zlib

from workbench.core.names import find_named
from workbench.corpus.gold.boundaries import Guide
from workbench.editing.materials import Materials
from workbench.editing.request import EditRequest
from workbench.training.saved import SavedTokenizer


def guide_for(run: SavedTokenizer, request: EditRequest, materials: Materials) -> Guide | None:
    names = dict.fromkeys([*request.knock_out_against, *request.guides])
    sets = [find_named("gold set", name, materials.gold_sets) for name in names]
    if not sets:
        return run.guide if request.learn_from and request.own_guide else None
    rows = [row for each in sets for row in each.analyses if zlib.crc32(row.word.encode()) % 5]
    return Guide(", ".join(names), rows)


def both_guides(first: Guide | None, second: Guide | None) -> Guide | None:
    if not (first and second) or first is second:
        return first or second
    rows = list(dict.fromkeys([*first.analyses, *second.analyses]))
    return Guide(", ".join(dict.fromkeys([first.name, second.name])), rows)
