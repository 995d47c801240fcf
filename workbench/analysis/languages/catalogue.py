"""The languages that the package gflanguages knows: names, speakers, alphabets and samples."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import regex

from workbench.core.errors import WorkbenchError
from workbench.corpus.languages import same_language, tag_named, tag_or_none

CONTINENTS = ("Africa", "Americas", "Asia", "Europe", "Oceania")
_SPECIMENS = ("specimen_36", "specimen_32", "specimen_21", "specimen_16")
# Large languages for which the package has none.
_OWN_NAMES = {"ko_Kore": "한국어", "pa_Arab": "پنجابی", "arz_Arab": "مصرى", "ckb_Arab": "کوردی"}
_USUAL_CODES = {"zlm": "ms"}
_SHORTEST_SAMPLE = 50  # characters
_RANGE = regex.compile(r"(.)-(.)")
_OWN_MARK = regex.compile(r"[\p{M}--\p{Script=Inherited}]", regex.V1)
_IGNORED_IN_SEARCH = regex.compile(r"[\p{Script=Inherited}'`‘’ʼʻꞌ]")


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # such as ha_Latn
    tag: str  # in BCP 47, such as ha-Latn
    name: str
    other_name: str
    own_name: str
    script: str
    regions: tuple[str, ...]  # continents and countries
    speakers: int | None
    letters: tuple[str, ...]  # some have several characters
    sample: tuple[str, ...]  # a few lines, which do not translate those of other languages

    @cached_property
    def _names(self) -> list[str]:
        names = (self.name, self.other_name, self.own_name, self.code, self.tag)
        return [_folded(name) for name in names if name]


@dataclass(frozen=True)
class LanguageFilter:
    query: str = ""  # part of a name or an own name, or a code
    script: str = ""
    region: str = ""
    speakers: int = 0  # at least

    def rows(self) -> list[int]:
        """Places in `all_languages()`: the best matches first, and among those the largest."""
        query, script, region = map(_folded, (self.query, self.script, self.region))
        coded = language_of(tag_or_none(query) or tag_named(query))
        ranked = []
        for row, language in enumerate(all_languages()):
            if script and script != _folded(language.script):
                continue
            if region and region not in map(_folded, language.regions):
                continue
            rank = _rank(language, query, coded)
            if rank is not None and (language.speakers or 0) >= self.speakers:
                ranked.append((rank, row))
        return [row for _, row in sorted(ranked)]


def _rank(language: Language, query: str, coded: Language | None) -> int | None:
    names = language._names
    if not query or query in names:
        return 0
    if language is coded or any(name.startswith(f"{query} (") for name in names):
        return 1
    if any(name.startswith(query) for name in names):
        return 2
    return 3 if any(query in name for name in names) else None


@cache
def _folded(text: str) -> str:
    """So that `kiche` finds Kʼicheʼ."""
    return _IGNORED_IN_SEARCH.sub("", unicodedata.normalize("NFD", text.casefold())).strip()


@cache
def all_languages() -> tuple[Language, ...]:
    """Those with the most speakers first."""
    import gflanguages

    scripts, regions = gflanguages.LoadScripts(), gflanguages.LoadRegions()
    found = []
    for entry in gflanguages.LoadLanguages().values():
        countries = [regions[code] for code in entry.region if code in regions]
        places = [name for each in countries for name in (*each.region_group, each.name)]
        code = entry.language.partition("_")[0]
        found.append(
            Language(
                entry.id,
                f"{_USUAL_CODES.get(code, code)}-{entry.script}",
                entry.name,
                entry.preferred_name,
                entry.autonym or _OWN_NAMES.get(entry.id, ""),
                scripts[entry.script].name,
                tuple(dict.fromkeys(places)),
                entry.population or None,
                _letters(entry.exemplar_chars),
                _sample(entry.sample_text),
            )
        )
    return tuple(sorted(found, key=lambda language: (-(language.speakers or 0), language.code)))


def known_scripts() -> list[str]:
    return sorted({language.script for language in all_languages()})


def known_regions() -> list[str]:
    """The continents, and then the countries."""
    names = {name for language in all_languages() for name in language.regions}
    return [*CONTINENTS, *sorted(names.difference(CONTINENTS))]


def _letters(exemplars: Any) -> tuple[str, ...]:
    """With the marks of the script itself, such as vowel signs. Accents come on their letters."""
    letters: list[str] = []
    for item in exemplars.base.split():
        if len(item) == 1:
            letters.append(item)
        elif item[0] == "{" and item[-1] == "}":
            letters.append(item[1:-1])
        elif ends := _RANGE.fullmatch(item):
            letters += map(chr, range(ord(ends[1]), ord(ends[2]) + 1))
        else:
            letters += regex.findall(r"\X", item)
    if letters:
        letters += _OWN_MARK.findall(exemplars.marks)
    return tuple(dict.fromkeys(filter(None, (letter.replace("◌", "") for letter in letters))))


def _sample(texts: Any) -> tuple[str, ...]:
    lines = (line.strip() for name in _SPECIMENS for line in getattr(texts, name).splitlines())
    distinct = tuple(dict.fromkeys(filter(None, lines)))
    return distinct if sum(map(len, distinct)) >= _SHORTEST_SAMPLE else ()


@cache
def languages_of(tag: str | None) -> tuple[Language, ...]:
    """The entries for a corpus's tag. One of the same code comes before its macrolanguage."""
    if not (standard := tag_or_none(tag or "")):
        return ()
    found = [each for each in all_languages() if same_language(each.tag, standard)]
    code = standard.partition("-")[0]
    return tuple(sorted(found, key=lambda each: not each.tag.startswith(f"{code}-")))


def language_of(tag: str | None) -> Language | None:
    return next(iter(languages_of(tag)), None)


def find_language(query: str) -> Language:
    """The one that matches best."""
    if not query.strip() or not (rows := LanguageFilter(query).rows()):
        raise WorkbenchError(
            f"No language matches “{query}”. Try its English name, its own name or a code."
        )
    return all_languages()[rows[0]]
