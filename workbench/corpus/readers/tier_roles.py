"""Telling from a tier's name, in ELAN or Praat, whether it is a transcription."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from workbench.corpus.readers.base import Tier
from workbench.corpus.readers.paragraphs import tag_names

_OTHER = tag_names(
    "cf com comment comments fn free ft fte ftn fts ge gesture gestures gl gloss glosses gls gn "
    "hn id ipa lemma lit msa note notes nt ph phon phone phoneme phonemes phones phonetic pos ps "
    "ref segnum syllable syllables title tl tone tones traducción traducao traduccion traduction "
    "tradução transl translation translations type übersetzung перевод глоссы ترجمه 번역"
)
_MORPHEMES = tag_names("mb morph morpheme morphemes morphs mph")
_WORDS = tag_names("mot mots palabra palabras tok token tokens wd word words")
_TEXT = tag_names(
    "ort orth ortho orthographic orthography phrase phrases sentence sentences speech text texte "
    "texto transcripcion transcripción transcript transcription transkription trs tx txt utt "
    "utterance utterances текст транскрипция"
)
_SPEAKER = re.compile(r"@.+|^[A-Z]\d?_|^.+ - |\d+$|[-_ ][A-Z]$")


class Role(IntEnum):
    """The best to read first."""

    TEXT = 0
    WORDS = 1
    UNKNOWN = 2
    MORPHEMES = 3
    OTHER = 4


class Candidate(NamedTuple):
    tier: Tier
    role: Role
    speaker: str = ""


def role_of(name: str) -> Role:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition("@")[0])
    words = set(re.findall(r"[^\W\d_]+", spaced.lower()))
    roles = {Role.OTHER: _OTHER, Role.MORPHEMES: _MORPHEMES, Role.WORDS: _WORDS, Role.TEXT: _TEXT}
    return next((role for role, known in roles.items() if words & known), Role.UNKNOWN)


def transcriptions(candidates: Sequence[Candidate]) -> list[Tier]:
    """Each speaker's first tier of the best kind that the file has."""
    filled = [each for each in candidates if each.tier.lines and each.role <= Role.UNKNOWN]
    best, chosen = min((each.role for each in filled), default=None), dict[str, Tier]()
    for tier, role, speaker in filled:
        if role == best:
            chosen.setdefault(speaker or "".join(_SPEAKER.findall(tier.name[:200])), tier)
    return list(chosen.values())
