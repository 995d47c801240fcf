"""From a preset and the settings a user gave to a sound whole.

What was only inherited from the preset adapts to what was given. Only a conflict between given
settings is refused.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import regex

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.limits import MAX_VOCABULARY
from workbench.tokenizer.pre_tokenizers import REGEX_PREFIX
from workbench.tokenizer.spelling import BYTE_SYMBOLS, BYTE_TOKEN, END_OF_WORD, SPACE_MARK
from workbench.training.choices import BALANCES, Choice
from workbench.training.options import COMMON, Option
from workbench.training.settings import (
    MARKED_BOUNDARIES,
    PRESETS,
    TEMPERATURE_PREFIX,
    UNICODE_FORMS,
    Settings,
)
from workbench.training.trainers import TRAINERS
from workbench.training.trainers.base import Rule

_RULES = [
    Rule(
        lambda s: s.base == "bytes" and s.byte_fallback,
        {"byte_fallback": False, "base": "chars"},
        "Byte fallback has nothing to do when the base is already bytes.",
    ),
    Rule(
        lambda s: s.base == "bytes" and s.coverage < 1,
        {"base": "chars"},
        "Coverage leaves out characters, but a base of bytes always holds all 256 bytes.",
    ),
    Rule(
        lambda s: s.base == "bytes" and bool(s.alphabet),
        {"base": "chars"},
        "An alphabet adds characters, but a base of bytes holds just the 256 bytes.",
    ),
    Rule(
        lambda s: s.byte_fallback and not TRAINERS[s.algorithm].model.can_fall_back,
        {"byte_fallback": False, "algorithm": Settings.algorithm},
        "Only BPE and Unigram can fall back to bytes; the others have an unknown token.",
    ),
    Rule(
        lambda s: s.base == "bytes" and not TRAINERS[s.algorithm].model.subword,
        {"base": "chars"},
        "The word and n-gram baselines are made of characters, not of bytes.",
    ),
    Rule(
        lambda s: s.base == "bytes" and s.transliterate,
        {"base": "chars"},
        "Transliteration maps letter to letter, so it needs a base of characters.",
    ),
    Rule(
        lambda s: s.transliterate and any(form in s.normalize for form in ("nfd", "nfkd")),
        {},
        "Transliteration needs composed letters, so it cannot follow NFD or NFKD.",
    ),
    Rule(
        lambda s: s.min_gain is not None and s.score != "likelihood",
        {"score": "likelihood"},
        "A minimum gain is a gain in likelihood, so it needs that score.",
    ),
    Rule(
        lambda s: s.balance == "parity" and not TRAINERS[s.algorithm].model.subword,
        {},
        "A baseline saves tokens by leaving words unknown, so it cannot be steered by parity.",
    ),
]
# After the trainer has had its say on the boundary.
_LAST_RULES = [
    Rule(
        lambda s: s.byte_fallback and s.boundary in MARKED_BOUNDARIES,
        {"byte_fallback": False, "boundary": "prefix"},
        "Bytes cannot carry ## or </w>, so byte fallback needs the boundary prefix or none.",
    ),
]


@cache
def all_options() -> dict[str, Option]:
    """The common ones and every trainer's own, by name."""
    own = [option for trainer in TRAINERS.values() for option in trainer.options]
    options = {option.name: option for option in (*COMMON, *own)}
    methods = {name: Choice(trainer.label, trainer.meaning) for name, trainer in TRAINERS.items()}
    return options | {"algorithm": replace(options["algorithm"], choices=methods)}


def with_own_defaults(settings: Settings) -> Settings:
    own = {o.name: o.default for trainer in TRAINERS.values() for o in trainer.options}
    return settings.with_values(own | dict(settings.own))


def resolve(given: Mapping[str, Any]) -> Settings:
    """`given` maps the names of options to values."""
    _check_choices(given)
    settings = with_own_defaults(PRESETS[given.get("preset", "default")]).with_values(given)
    settings = _fit_algorithm(settings, given)
    if settings.boundary == "prefix" and "boundary" not in given:
        if settings.base == "bytes":
            settings = replace(settings, boundary="none")  # a space is a byte like any other
        else:
            settings = replace(settings, boundary=TRAINERS[settings.algorithm].usual_boundary)
    fixed = set(given)
    while rule := _broken_rule(settings):
        name = next((name for name in rule.remedies if name not in fixed), None)
        if name is None:
            raise WorkbenchError(rule.reason)
        settings = settings.with_values({name: rule.remedies[name]})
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
    preset, settings = with_own_defaults(PRESETS[settings.preset]), with_own_defaults(settings)
    given = {
        name: value
        for name, value in settings.to_json().items()
        if applies(name, settings.algorithm) or value != preset[name]
    }
    for name in reversed(list(given)[1:]):
        fewer = {other: value for other, value in given.items() if other != name}
        with suppress(WorkbenchError):
            given = fewer if resolve(fewer) == settings else given
    return given


@cache
def applies(name: str, algorithm: str) -> bool:
    """Whether a trainer takes an option."""
    trainer = TRAINERS[algorithm]
    if any(option.name == name for option in COMMON if not option.only_for) or name == "unknown":
        return True
    return name in trainer.takes or any(option.name == name for option in trainer.options)


def without_inapplicable(given: Mapping[str, Any], algorithm: str) -> dict[str, Any]:
    return {name: value for name, value in given.items() if applies(name, algorithm)}


def check_target(settings: Settings) -> None:
    if (settings.size is None) == (settings.merges is None):
        raise WorkbenchError("Give either a size (--size) or a number of merges (--merges).")


def _broken_rule(settings: Settings) -> Rule | None:
    rules = (*_RULES, *TRAINERS[settings.algorithm].rules, *_LAST_RULES)
    return next((rule for rule in rules if rule.conflict(settings)), None)


def _fit_algorithm(settings: Settings, given: Mapping[str, Any]) -> Settings:
    # To switch something off asks nothing of the algorithm.
    asked = [
        name for name, value in given.items() if value not in (None, "") and value is not False
    ]
    takers = {name: [each for each in TRAINERS if applies(name, each)] for name in asked}
    for algorithms in takers.values():
        if settings.algorithm not in algorithms and "algorithm" not in given:
            settings = replace(settings, algorithm=algorithms[0])
    for name, algorithms in takers.items():
        if settings.algorithm not in algorithms:
            option = all_options()[name]
            raise WorkbenchError(
                f"{option.only_for or 'Not every algorithm has this setting'}, so {option.spelled} "
                f"is for {' and '.join(algorithms)}, not for {settings.algorithm}."
            )
    return settings


def _with_needed_specials(settings: Settings) -> Settings:
    model = TRAINERS[settings.algorithm].model
    never_unknown = settings.base == "bytes" and not model.fails_whole_words
    unknown = settings.unknown or (None if never_unknown else "<unk>")
    needed = (unknown, settings.start_token, settings.end_token)
    missing = [token for token in needed if token and token not in settings.specials]
    specials = tuple(dict.fromkeys([*missing, *settings.specials]))
    protected = tuple(dict.fromkeys(settings.protected))
    return replace(settings, unknown=unknown, specials=specials, protected=protected)


def _check_choices(given: Mapping[str, Any]) -> None:
    options = all_options()
    for name in given.keys() - {*options, "unknown"}:
        raise unknown_name("setting", name, options)
    for name, choices in ((name, o.choices) for name, o in options.items() if o.choices):
        values = given.get(name, ())
        for value in [values] if isinstance(values, str) else values:
            if name == "split" and value.startswith(REGEX_PREFIX):
                _check_pattern(value.removeprefix(REGEX_PREFIX))
            elif name == "balance":
                check_balance(value)
            elif value not in choices:
                raise unknown_name(f"choice of --{name.replace('_', '-')}", value, choices)
    for first, second in pairwise(given.get("normalize", ())):
        if first in UNICODE_FORMS and second in UNICODE_FORMS:
            raise WorkbenchError(f"Text has one Unicode form at a time: {first} or {second}.")


def check_balance(balance: str) -> None:
    if balance in BALANCES:
        return
    if not balance.startswith("temperature"):
        raise unknown_name("choice of --balance", balance, BALANCES)
    if not regex.fullmatch(rf"{TEMPERATURE_PREFIX}(0?\.[0-9]+|0|1(\.0+)?)", balance):
        raise WorkbenchError(
            "A temperature is from 0 (equal) to 1 (as they come), as in temperature:0.3."
        )


def _check_pattern(pattern: str) -> None:
    if not pattern:
        raise WorkbenchError("The regular expression is empty. Try \\p{L}+ for runs of letters.")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise WorkbenchError(f"The regular expression {pattern} is not valid: {error}.") from None


def _check_numbers(settings: Settings) -> None:
    for name, option in all_options().items():
        if option.kind == "whole" and settings[name] is not None and settings[name] < option.least:
            raise WorkbenchError(
                f"The {option.label.lower()} must be at least {option.least}, not {settings[name]}."
            )
    if max(settings.size or 0, settings.merges or 0) > MAX_VOCABULARY:
        raise WorkbenchError(f"The size of a vocabulary is limited to {MAX_VOCABULARY:,} entries.")
    if settings.min_gain is not None and not math.isfinite(settings.min_gain):
        raise WorkbenchError("The minimum gain must be a number.")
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
