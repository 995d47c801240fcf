"""The guide that a user asks for: gold sets and files, affixes, and how they are to be used."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.corpus.gold.boundaries import Guide
from workbench.project.gold_sets import GoldSets, gold_from
from workbench.training.guiding.affixes import parse_affixes
from workbench.training.guiding.composition import compose, holding_out

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GuideRequest:
    """What is None is as in the run that is repeated, and otherwise true."""

    sources: tuple[str, ...] = ()  # files, or failing that the names of gold sets
    affixes: tuple[str, ...] = ()  # as in `-lar` and `un-`
    hold_out: bool | None = None
    generalise: bool | None = None


GuideLike = GuideRequest | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def as_request(guide: GuideLike | None) -> GuideRequest:
    """A source, or a list of them, may stand for a request."""
    if isinstance(guide, GuideRequest):
        return guide
    sources = [guide] if isinstance(guide, str | os.PathLike) else guide or ()
    return GuideRequest(tuple(os.fspath(source) for source in sources))


def guide_from(request: GuideRequest, sets: GoldSets, like: Guide | None = None) -> Guide | None:
    """`like` is the guide of an earlier run. Any sources replace it; the rest changes it."""
    parts = list(_loaded(request.sources, sets))
    if parts or like is None:
        return guide_of(parts, request)
    if request == GuideRequest():
        return like
    repeated = GuideRequest(
        affixes=(*like.affixes, *request.affixes),
        hold_out=bool(like.held_out) if request.hold_out is None else request.hold_out,
        generalise=like.generalises if request.generalise is None else request.generalise,
    )
    return guide_of([like], repeated)


def guide_of(parts: Sequence[Guide], request: GuideRequest) -> Guide | None:
    """`parts` stand for the request's sources. None if there is nothing to guide by."""
    affixes = parse_affixes(request.affixes)
    if not parts and not affixes:
        return None
    guide = replace(compose(parts, affixes), generalises=request.generalise is not False)
    return guide if request.hold_out is False else holding_out(guide)


def analysed_so_far(sets: GoldSets, sources: Sequence[str] = ()) -> Guide:
    """What suggestions learn from: those sources and the corrections, or without any, all sets."""
    parts = _loaded(sources, sets) if sources else (sets.load(each.name) for each in sets)
    return with_corrections(list(parts), sets)


def with_corrections(parts: Sequence[Guide], sets: GoldSets) -> Guide:
    missing = () if any(part.corrected for part in parts) else (s for s in sets if s.corrections)
    return compose([*parts, *(sets.load(each.name) for each in missing)], ())


def guide_flags(guide: Guide) -> Iterator[str]:
    """Those that ask for it again."""
    yield from (word for source in guide.sources for word in ("--guide", source))
    yield from (f"--affix={affix}" for affix in guide.affixes)
    if not guide.held_out and holding_out(guide).held_out:
        yield "--whole-guide"
    if not guide.generalises:
        yield "--no-generalise"


def _loaded(sources: Sequence[str], sets: GoldSets) -> Iterator[Guide]:
    for source in dict.fromkeys(sources):
        part, notes = gold_from(source, sets)
        for note in notes:
            _log.warning("%s", note)
        yield part
