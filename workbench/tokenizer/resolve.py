"""From a preset and the settings a user gave to a sound whole.

What was only inherited from the preset adapts to what was given. Only a conflict between given
settings is refused.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from workbench.base.errors import WorkbenchError, unknown_name
from workbench.tokenizer.settings import (
    CHOICES,
    MAX_VOCABULARY,
    MERGING,
    PRESETS,
    REGEX_PREFIX,
    SUBWORD,
    Settings,
)
from workbench.tokenizer.spelling import BYTE_SYMBOLS, BYTE_TOKEN, END_OF_WORD, SPACE_MARK

UNICODE_FORMS = ("nfc", "nfd", "nfkc", "nfkd")
MARKED_BOUNDARIES = ("suffix", "suffix-separate", "continuation")


class _Rule(NamedTuple):
    conflict: Callable[[Settings], bool]
    # The first of these whose setting was not given resolves the conflict.
    remedies: dict[str, Any]
    reason: str


_RULES = [
    _Rule(
        lambda s: s.base == "bytes" and s.byte_fallback,
        {"byte_fallback": False, "base": "chars"},
        "Byte fallback has nothing to do when the base is already bytes.",
    ),
    _Rule(
        lambda s: s.base == "bytes" and s.coverage < 1,
        {"base": "chars"},
        "Coverage leaves out characters, but a base of bytes always holds all 256 bytes.",
    ),
    _Rule(
        lambda s: s.base == "bytes" and bool(s.alphabet),
        {"base": "chars"},
        "An alphabet adds characters, but a base of bytes holds just the 256 bytes.",
    ),
    _Rule(
        lambda s: s.byte_fallback and s.algorithm not in ("bpe", "unigram"),
        {"byte_fallback": False, "algorithm": "bpe"},
        "Only BPE and Unigram can fall back to bytes; the others have an unknown token.",
    ),
    _Rule(
        lambda s: s.base == "bytes" and s.algorithm not in SUBWORD,
        {"base": "chars"},
        "The word and n-gram baselines are made of characters, not of bytes.",
    ),
    _Rule(
        lambda s: s.base == "bytes" and s.transliterate,
        {"base": "chars"},
        "Transliteration maps letter to letter, so it needs a base of characters.",
    ),
    _Rule(
        lambda s: s.transliterate and any(form in s.normalize for form in ("nfd", "nfkd")),
        {},
        "Transliteration needs composed letters, so it cannot follow NFD or NFKD.",
    ),
    _Rule(
        lambda s: s.min_gain is not None and s.score != "likelihood",
        {"score": "likelihood"},
        "A minimum gain is a gain in likelihood, so it needs that score.",
    ),
    _Rule(
        lambda s: s.algorithm == "word" and s.boundary in MARKED_BOUNDARIES,
        {"boundary": "prefix"},
        "Whole words have no inside to mark, so their boundary must be prefix or none.",
    ),
    _Rule(
        lambda s: s.algorithm == "ngram" and s.boundary == "suffix-separate",
        {"boundary": "suffix"},
        "Nothing would join a separate </w> to an n-gram. Choose the boundary suffix.",
    ),
    _Rule(
        lambda s: s.algorithm == "unigram" and s.boundary in MARKED_BOUNDARIES,
        {"boundary": "prefix", "algorithm": "bpe"},
        "Unigram cuts plain text, so its boundary must be prefix or none.",
    ),
    _Rule(
        lambda s: s.byte_fallback and s.boundary in MARKED_BOUNDARIES,
        {"byte_fallback": False, "boundary": "prefix"},
        "Bytes cannot carry ## or </w>, so byte fallback needs the boundary prefix or none.",
    ),
]

# Settings that only some algorithms have, and the reason.
ONLY_FOR: dict[str, tuple[tuple[str, ...], str]] = {
    "ties": (MERGING, "A tie rule chooses between merges"),
    "score": (MERGING, "A score chooses between merges"),
    "min_gain": (MERGING, "A minimum gain ends the merges"),
    "merges": (MERGING, "Not every algorithm makes merges"),
    "transliterate": (MERGING, "Transliteration repeats merges in a second script"),
    "max_length": (SUBWORD, "The baselines have lengths of their own"),
    "coverage": (SUBWORD, "The baselines have no alphabet"),
    "alphabet": (SUBWORD, "The baselines have no alphabet"),
    "ngram": (("ngram",), "Only n-grams have a fixed length"),
    "shortlist": (("ngram",), "A shortlist keeps words from being cut into n-grams"),
}


def resolve(given: Mapping[str, Any]) -> Settings:
    """`given` maps names of `Settings` fields to values."""
    _check_choices(given)
    settings = replace(PRESETS[given.get("preset", "default")], **given)
    settings = _fit_algorithm(settings, given)
    if settings.boundary == "prefix" and "boundary" not in given:
        if settings.base == "bytes":
            settings = replace(settings, boundary="none")  # a space is a byte like any other
        elif settings.algorithm == "wordpiece":
            settings = replace(settings, boundary="continuation")
    fixed = set(given)
    while rule := next((rule for rule in _RULES if rule.conflict(settings)), None):
        name = next((name for name in rule.remedies if name not in fixed), None)
        if name is None:
            raise WorkbenchError(rule.reason)
        settings = replace(settings, **{name: rule.remedies[name]})
        fixed.add(name)
    settings = _with_needed_specials(settings)
    _check_numbers(settings)
    _check_texts(settings)
    return settings


def resolve_like(model: Settings, given: Mapping[str, Any]) -> Settings:
    """Like `resolve`, but starting from those of another run's settings that fit the given."""
    inherited = given_in(model)
    if "size" in given or "merges" in given:
        inherited = {k: v for k, v in inherited.items() if k not in ("size", "merges")}
    fitting = dict(given)
    for name, value in inherited.items():
        with suppress(WorkbenchError):
            resolve({name: value, **fitting})
            fitting.setdefault(name, value)
    return resolve(fitting)


def given_in(settings: Settings) -> dict[str, Any]:
    """The fewest settings that resolve to these."""
    preset = PRESETS[settings.preset]
    given = {field.name: getattr(settings, field.name) for field in fields(settings)}
    for name, (algorithms, _) in ONLY_FOR.items():
        if settings.algorithm not in algorithms and given[name] == getattr(preset, name):
            del given[name]
    for name in reversed(list(given)[1:]):
        fewer = {other: value for other, value in given.items() if other != name}
        with suppress(WorkbenchError):
            given = fewer if resolve(fewer) == settings else given
    return given


def applies(name: str, algorithm: str) -> bool:
    return name not in ONLY_FOR or algorithm in ONLY_FOR[name][0]


def without_inapplicable(given: Mapping[str, Any], algorithm: str) -> dict[str, Any]:
    return {name: value for name, value in given.items() if applies(name, algorithm)}


def check_target(settings: Settings) -> None:
    if (settings.size is None) == (settings.merges is None):
        raise WorkbenchError("Give either a size (--size) or a number of merges (--merges).")


def _fit_algorithm(settings: Settings, given: Mapping[str, Any]) -> Settings:
    # To switch something off asks nothing of the algorithm.
    asked = {
        name for name, value in given.items() if value not in (None, "") and value is not False
    }
    needs = {name: rule for name, rule in ONLY_FOR.items() if name in asked}
    for algorithms, _ in needs.values():
        if settings.algorithm not in algorithms and "algorithm" not in given:
            settings = replace(settings, algorithm=algorithms[0])
    for name, (algorithms, reason) in needs.items():
        if settings.algorithm not in algorithms:
            raise WorkbenchError(
                f"{reason}, so --{name.replace('_', '-')} is for {' and '.join(algorithms)}, "
                f"not for {settings.algorithm}."
            )
    return settings


def _with_needed_specials(settings: Settings) -> Settings:
    never_unknown = settings.base == "bytes" and settings.algorithm != "wordpiece"
    unknown = settings.unknown or (None if never_unknown else "<unk>")
    needed = (unknown, settings.start_token, settings.end_token)
    missing = [token for token in needed if token and token not in settings.specials]
    specials = tuple(dict.fromkeys([*missing, *settings.specials]))
    protected = tuple(dict.fromkeys(settings.protected))
    return replace(settings, unknown=unknown, specials=specials, protected=protected)


def _check_choices(given: Mapping[str, Any]) -> None:
    for name, choices in CHOICES.items():
        values = given.get(name, ())
        for value in [values] if isinstance(values, str) else values:
            if name == "split" and value.startswith(REGEX_PREFIX):
                _check_pattern(value.removeprefix(REGEX_PREFIX))
            elif value not in choices:
                raise unknown_name(f"choice of --{name.replace('_', '-')}", value, choices)
    for first, second in pairwise(given.get("normalize", ())):
        if first in UNICODE_FORMS and second in UNICODE_FORMS:
            raise WorkbenchError(f"Text has one Unicode form at a time: {first} or {second}.")


def _check_pattern(pattern: str) -> None:
    if not pattern:
        raise WorkbenchError("The regular expression is empty. Try \\p{L}+ for runs of letters.")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise WorkbenchError(f"The regular expression {pattern} is not valid: {error}.") from None


def _check_numbers(settings: Settings) -> None:
    for label, value, least in (
        ("The size", settings.size, 1),
        ("The number of merges", settings.merges, 0),
        ("The minimum count", settings.min_count, 1),
        ("The maximum length", settings.max_length, 1),
        ("The length of an n-gram", settings.ngram, 1),
        ("The shortlist", settings.shortlist, 0),
    ):
        if value is not None and value < least:
            raise WorkbenchError(f"{label} must be at least {least}, not {value}.")
    if max(settings.size or 0, settings.merges or 0) > MAX_VOCABULARY:
        raise WorkbenchError(f"The size of a vocabulary is limited to {MAX_VOCABULARY:,} entries.")
    if settings.min_gain is not None and not math.isfinite(settings.min_gain):
        raise WorkbenchError("The minimum gain must be a number.")
    if settings.ngram > 1000:
        raise WorkbenchError("The length of an n-gram is limited to 1,000.")
    if settings.size and settings.shortlist >= settings.size:
        raise WorkbenchError(
            "The shortlist is a part of the vocabulary: make it less than the size."
        )
    if not 0 < settings.coverage <= 1:
        raise WorkbenchError("Coverage is a share above 0 and at most 1, such as 0.9995.")


def _check_texts(settings: Settings) -> None:
    added = (*settings.specials, *settings.protected)
    table = [text for row in settings.replacements for text in row]
    if regex.search(r"\p{Cs}", "".join([settings.alphabet, settings.split, *added, *table])):
        raise WorkbenchError("A setting holds a stray byte that is not valid Unicode.")
    taken = {SPACE_MARK, END_OF_WORD}
    if settings.base == "bytes":
        taken |= {symbol for symbol in BYTE_SYMBOLS.values() if not symbol.isascii()}
    if not all(old for old, _ in settings.replacements):
        raise WorkbenchError("A replacement needs the text that it replaces.")
    for token in settings.protected:
        if token != token.strip() or SPACE_MARK in token or token in settings.specials:
            raise WorkbenchError(
                f"“{token}” cannot be protected: a protected string has no space at its ends, "
                f"holds no {SPACE_MARK} and is no special token."
            )
    for token in added:
        if not token.strip():
            raise WorkbenchError("A special token cannot be empty or only white space.")
        if token in taken or BYTE_TOKEN.fullmatch(token):
            raise WorkbenchError(
                f"“{token}” already spells a mark or a byte. Choose another token."
            )
