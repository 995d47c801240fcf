"""One guide out of gold sets, corrections and affixes."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.corpus.gold.reading import Analysis

HELD_OUT_ONE_IN = 10
_AFFIXES, _AND_AFFIXES = "typed affixes", " + typed affixes"
LEAST_TO_HOLD_OUT = 50  # words: a smaller guide needs them all, and its score would mean little


def compose(parts: Sequence[Guide], affixes: Sequence[str]) -> Guide:
    """Nothing is held out of it. A correction replaces what the others say of its word."""
    corrected = frozenset(word for part in parts for word in part.corrected)
    overruled = set(map(word_key, corrected))
    analyses = [
        row
        for part in parts
        for row in (*part.analyses, *part.held_out)
        if row.word in part.corrected or not overruled or word_key(row.word) not in overruled
    ]
    typed = tuple(dict.fromkeys(affixes))
    sources = tuple(source for part in parts for source in part.sources)
    names = [part.name.removesuffix(_AND_AFFIXES) for part in parts if part.name != _AFFIXES]
    name = " + ".join([*names, _AFFIXES] if typed else names)
    return Guide(name, analyses, corrected, typed, sources=sources)


def holding_out(guide: Guide) -> Guide:
    """Which words are held out depends on their spelling alone, so a guide may grow."""
    if len({row.word for row in guide.analyses} - guide.corrected) < LEAST_TO_HOLD_OUT:
        return guide
    used, held_out = list[Analysis](), list[Analysis]()
    for row in guide.analyses:
        is_held = fold_of(row.word) == 0 and row.word not in guide.corrected
        (held_out if is_held else used).append(row)
    return replace(guide, analyses=used, held_out=held_out)


def fold_of(word: str) -> int:
    """Which tenth of all words it belongs to."""
    digest = hashlib.blake2s(word_key(word).encode(errors="replace"), digest_size=4).digest()
    return int.from_bytes(digest) % HELD_OUT_ONE_IN


def word_key(word: str) -> str:
    """The same whatever its capitals and composition."""
    return caseless(unicodedata.normalize("NFC", word))
