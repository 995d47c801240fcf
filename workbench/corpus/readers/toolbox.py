"""Toolbox's standard format, and glossed text with the same backslash markers."""

import re
from collections import defaultdict
from dataclasses import dataclass

from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import Opening, Tier, Tiers
from workbench.corpus.readers.interlinear import analysed_line, unmatched_note
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

_FIELD = re.compile(r"\\([\w@.-]+)(?:[ \t]|$)")
_TEXTS = ("tx", "t", "txt", "text", "trs", "or", "xv", "lx")  # the last two are a dictionary's
_MORPHEMES = ("mb", "m", "mph", "morph", "mr")


@dataclass
class _Field:
    marker: str
    lines: list[str]

    @property
    def value(self) -> str:
        return " ".join(self.lines).rstrip()


def _parse(stream: TextStream) -> Tiers:
    fields = _fields(stream)
    # Toolbox wraps a long record into several bundles of lines, which `\ref` holds together.
    wrapped = any(field.marker == "ref" for field in fields)
    units, record = defaultdict[str, dict[int, list[str]]](dict), 0
    for _, field in numbered(stream, fields):
        record += field.marker == "ref" or not wrapped
        if not field.marker.startswith("_") and (text := one_line(field.value)):
            units[field.marker].setdefault(record, []).append(text)
            check_tier_count(stream, len(units))
    tiers = {
        marker: Tier(marker, None, {number: " ".join(parts) for number, parts in own.items()})
        for marker, own in units.items()
    }
    usual = [tiers[marker] for marker in _TEXTS if marker in tiers][:1]
    if usual:
        _analyse(stream, fields, usual[0])
    return Tiers(list(tiers.values()), usual)


def _fields(stream: TextStream) -> list[_Field]:
    fields: list[_Field] = []
    for _, line in numbered(stream, stream.lines()):
        if found := _FIELD.match(line.lstrip()):
            fields.append(_Field(found[1], [line.lstrip()[found.end() :]]))
        elif fields and line.strip():
            fields[-1].lines.append(line)
    return fields


def _analyse(stream: TextStream, fields: list[_Field], tier: Tier) -> None:
    text, unmatched = "", 0
    for _, field in numbered(stream, fields):
        if field.marker == tier.name:
            text = field.value
        elif field.marker in _MORPHEMES and text and field.value:
            found, text = analysed_line(text, field.value), ""
            tier.analyses += found or []
            unmatched += found is None
    if unmatched:
        stream.notes.append(unmatched_note(stream.name, unmatched))


def _sniff(opening: Opening) -> bool:
    markers = [found[1] for line in opening.lines if (found := _FIELD.match(line.lstrip()))]
    mostly = len(set(markers)) > 1 and 2 * len(markers) > len(opening.lines)
    return mostly or markers[:1] == ["_sh"]


READER = tiered_reader(
    "Toolbox or glossed text", (".sfm", ".tbt"), _parse, _sniff, interlinear=True
)
