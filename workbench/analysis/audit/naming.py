"""Naming sets of characters in a sentence."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

import regex

from workbench.core.unicode.display import display_text
from workbench.core.unicode.scripts import NEUTRAL, OTHER, classify
from workbench.core.wording import counted, listed

_NAMED = 4
_PUNCTUATION = regex.compile(r"^\p{P}")


def by_script(counts: Mapping[str, int]) -> list[tuple[str, dict[str, int]]]:
    """Characters under a noun such as `Hangul syllable`, the weightiest group first."""
    scripts, groups = classify(counts), defaultdict[str, dict[str, int]](dict)
    for character, count in counts.items():
        groups[_noun(character, scripts[character])][character] = count
    return sorted(groups.items(), key=lambda group: -sum(group[1].values()))


def _noun(character: str, script: str) -> str:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if script in NEUTRAL or script == OTHER:
        kinds = {"N": "digit", "P": "punctuation mark", "S": "symbol", "M": "mark", "L": "letter"}
        return "joiner" if "JOINER" in name else kinds.get(category[0], "invisible character")
    kind = "syllable" if "SYLLABLE" in name else "letter" if "LETTER" in name else "character"
    return f"{script} {'mark' if category[0] == 'M' else kind}"


def some(counts: Mapping[str, int], noun: str) -> str:
    """`ZWNJ`, or `57 Hangul syllables (탰 튿 …)`."""
    if len(counts) == 1:
        return shown(counts)
    named = " ".join(map(_name, islice(counts, _NAMED)))
    if len(counts) > _NAMED:
        named += " …"
    return f"{counted(len(counts), noun)} ({named})"


def shown(characters: Iterable[str]) -> str:
    names = map(_name, islice(characters, _NAMED))
    # Bare, a comma or a dash would pass for part of the sentence.
    return listed([f"[{name}]" if _PUNCTUATION.search(name) else name for name in names])


def _name(character: str) -> str:
    text = display_text(character)
    return text[1:-1] if len(text) > 2 and text[0] + text[-1] == "[]" else text
