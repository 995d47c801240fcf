"""ELAN annotation documents."""

from collections import defaultdict
from dataclasses import dataclass, field

from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers.base import Analysed, Tier, Tiers
from workbench.corpus.readers.elements import begins_with, elements
from workbench.corpus.readers.interlinear import analysed, analysed_line
from workbench.corpus.readers.tier_roles import Candidate, Role, role_of, transcriptions
from workbench.corpus.readers.tiers import check_tier_count, numbered, one_line, tiered_reader

_ROOT, _ANNOTATIONS = "ANNOTATION_DOCUMENT", ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")


@dataclass
class _Layer:
    name: str
    attributes: dict[str, str]
    # Under the id of the annotation that they subdivide, or else each alone.
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def parent(self) -> str | None:
        return self.attributes.get("PARENT_REF")

    @property
    def role(self) -> Role:
        role, of_type = role_of(self.name), role_of(self.attributes.get("LINGUISTIC_TYPE_REF", ""))
        if role != Role.UNKNOWN:
            return role
        if not self.parent or of_type == Role.MORPHEMES:
            return of_type
        # Many files give one type to all tiers, so it cannot make a dependent tier the text.
        return Role.OTHER

    def as_tier(self) -> Tier:
        # FLEx names its tiers like `A_phrase-txt-apy`.
        stated = self.attributes.get("LANG_REF") or self.name.partition("-txt-")[2]
        lines = dict(enumerate(map(" ".join, self.values.values())))
        return Tier(self.name, tag_or_none(stated), lines)


def _parse(stream: TextStream) -> Tiers:
    layers, values = list[_Layer](), dict[str, str]()
    for number, element in numbered(stream, elements(stream, _ROOT, _ANNOTATIONS, ["TIER"])):
        if element.tag == "TIER":
            layers.append(_Layer(element.get("TIER_ID", ""), element.attrib))
            check_tier_count(stream, len(layers))
        elif layers and (value := one_line(element.findtext("ANNOTATION_VALUE", ""))):
            values[element.get("ANNOTATION_ID", "")] = value
            layers[-1].values[element.get("ANNOTATION_REF", f"#{number}")].append(value)
    found = [
        Candidate(each.as_tier(), each.role, each.attributes.get("PARTICIPANT", ""))
        for each in layers
    ]
    usual = transcriptions(found)
    for layer in (each for each in layers if each.role == Role.MORPHEMES and usual):
        _owner(layer, layers, usual).analyses += _analyses(layer, values)
    return Tiers([each.tier for each in found], usual)


def _owner(layer: _Layer, layers: list[_Layer], usual: list[Tier]) -> Tier:
    """The transcription that a tier descends from, or else the first."""
    parents, name = {each.name: each.parent for each in layers}, layer.parent
    texts = {tier.name: tier for tier in usual}
    while name and name not in texts:
        name = parents.pop(name, None)
    return texts[name] if name else usual[0]


def _analyses(layer: _Layer, values: dict[str, str]) -> list[Analysed]:
    found = []
    for parent, morphs in layer.values.items():
        text = values.get(parent, "")
        if " " in text:
            found += analysed_line(text, " ".join(morphs)) or []
        elif word := analysed(text, " ".join(morphs).split()):
            found.append(word)
    return found


READER = tiered_reader("ELAN", (".eaf",), _parse, begins_with(_ROOT), interlinear=True)
