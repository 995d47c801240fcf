"""The languages of corpora, as BCP 47 tags. langcodes is imported late, since that is slow."""

import re
from functools import cache

from workbench.core.errors import WorkbenchError

# Where the first name in IANA's registry is not the usual one.
_USUAL_NAMES = {
    "el": "Greek",
    "fa-AF": "Dari",
    "ky": "Kyrgyz",
    "or": "Odia",
    "pa": "Punjabi",
    "ps": "Pashto",
    "ug": "Uyghur",
    "Hans": "Simplified",
    "Hant": "Traditional",
    "TW": "Taiwan",
}
# Data sets name the standard variety, or a part of the writing system, for the whole.
_WHOLES = {"nb": "no", "pbt": "ps", "Hang": "Kore"}
_REMARK = re.compile(r" \((macrolanguage|individual language|post \d+)\)")


def language_tag(typed: str) -> str:
    """In its standard form: `tur` and `Turkish` are `tr`."""
    if tag := tag_or_none(typed) or tag_named(typed):
        return tag
    raise WorkbenchError(f"“{typed}” is not a language tag. Try one such as tr, quc or sr-Latn.")


def tag_or_none(text: str) -> str | None:
    import langcodes

    text = text.strip()
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,8}", text):
        return None
    try:
        tag = langcodes.standardize_tag(text) if langcodes.tag_is_valid(text) else "und"
    except ValueError:
        return None
    return None if re.match(r"(und|mul|zxx)\b", tag) else tag


@cache
def language_name(tag: str) -> str:
    """In English: `Persian`, `Serbian (Latin script)`, `Portuguese (Brazil)`."""
    if not (standard := tag_or_none(tag)):
        return tag
    if standard in _USUAL_NAMES:
        return _USUAL_NAMES[standard]
    language, script, region = _subtags(standard)
    details = []
    usual = _script(language) or "Latn"
    if script and _WHOLES.get(script, script) != usual:
        details.append(f"{_name(script)} script")
    if region:
        details.append(_name(region))
    return _name(language) + (f" ({', '.join(details)})" if details else "")


def same_language(first: str | None, second: str | None) -> bool:
    """`fa`, `fas` and `pes-Arab` are; `sr-Cyrl` and `sr-Latn` are not. No tag matches nothing."""
    if not (first and second):
        return False
    (language, script), (other, other_script) = _identity(first), _identity(second)
    return language == other and (script == other_script or not script or not other_script)


def same_script(first: str | None, second: str | None) -> bool:
    return bool(first and second and _identity(first)[1] == _identity(second)[1])


@cache
def known_languages() -> dict[str, str]:
    """The name of every language by its tag, those with a code of two letters first."""
    codes = set(filter(str.islower, _registry())) - {"mis", "mul", "und", "zxx"}
    return {code: name for _, name, code in sorted((len(c), _name(c), c) for c in codes)}


def tag_named(name: str) -> str | None:
    """`fa` for `Persian`, in any capitals."""
    return _tags_by_name().get(name.strip().casefold())


@cache
def _tags_by_name() -> dict[str, str]:
    names = {name.casefold(): tag for tag, name in reversed(known_languages().items())}
    return names | {"farsi": "fa"}


@cache
def _identity(tag: str) -> tuple[str, str]:
    """The language, and its script where that is said or usual."""
    import langcodes

    if not tag_or_none(tag):
        return tag, ""
    language, script, region = _subtags(langcodes.standardize_tag(tag, macro=True))
    language = _WHOLES.get(language, language)
    return language, _WHOLES.get(script, script) or _script(language, region)


def _subtags(tag: str) -> tuple[str, str, str]:
    import langcodes

    parsed = langcodes.Language.get(tag)
    return parsed.language or "", parsed.script or "", parsed.territory or ""


def _script(language: str, region: str = "") -> str:
    import langcodes
    from langcodes.data_dicts import LIKELY_SUBTAGS, MACROLANGUAGES

    for known in (f"{language}-{region}", language, MACROLANGUAGES.get(language, "")):
        if known in LIKELY_SUBTAGS:
            return langcodes.Language.get(LIKELY_SUBTAGS[known]).script or ""
    return ""


def _name(subtag: str) -> str:
    name = _USUAL_NAMES.get(subtag) or _registry().get(subtag, subtag)
    return _REMARK.sub("", name)


@cache
def _registry() -> dict[str, str]:
    """Names by subtag. Capitals tell languages, scripts and regions apart."""
    from langcodes.registry_parser import parse_registry

    return {
        entry["Subtag"]: entry["Description"][0]
        for entry in parse_registry()  # type: ignore[no-untyped-call]
        if entry["Type"] in ("language", "script", "region")
        and "Deprecated" not in entry
        and ".." not in entry["Subtag"]
    }
