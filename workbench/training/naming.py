"""What sets one run apart from another, in words."""

from dataclasses import replace
from typing import Any

from workbench.training.options import Option
from workbench.training.resolution import all_options, applies, with_own_defaults
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import TEMPERATURE_PREFIX, Settings


def name_stem(settings: Settings) -> str:
    """The beginning of an automatic name, such as `bpe-parity`."""
    parts = [settings.base if settings.merges == 0 else settings.algorithm]
    if settings.whole_characters:
        parts.append("whole")
    if settings.span_words_from is not None:
        parts.append("span")
    if settings.balance != "none":
        parts.append(short_balance(settings))
    return "-".join(parts)


def short_balance(settings: Settings) -> str:
    return settings.balance.replace(TEMPERATURE_PREFIX, "t").replace("none", "unbalanced")


def short_size(size: int) -> str:
    return f"{size // 1000}k" if size % 1000 == 0 else str(size)


def differing_settings(first: SavedTokenizer, second: SavedTokenizer) -> list[tuple[str, str, str]]:
    """Each setting's label and its two values. Nothing is known of an import's training."""
    if not (first.origin.counted and second.origin.counted):
        return []
    ours, theirs = _described(first), _described(second)
    shared = (label for label in ours if label in theirs)
    return [(label, ours[label], theirs[label]) for label in shared if ours[label] != theirs[label]]


def _described(run: SavedTokenizer) -> dict[str, str]:
    settings = replace(with_own_defaults(run.settings), size=run.entries, merges=None)
    described = {
        option.label: _in_words(option, settings[name])
        for name, option in all_options().items()
        if applies(name, settings.algorithm)
    }
    uses = (use.name if use.weight == 1 else f"{use.name} ×{use.weight:g}" for use in run.corpora)
    return described | {
        "Corpora": " + ".join(uses),
        "Guide": run.guide.name if run.guide else "none",
        "Edits": str(len(run.origin.edits)),
    }


def _in_words(option: Option, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, tuple):
        return (
            " ".join(each if isinstance(each, str) else "→".join(each) for each in value) or "none"
        )
    if value in option.choices and not value.startswith(TEMPERATURE_PREFIX):
        return " ".join(option.choices[value].label.split())
    return "none" if value in (None, "") else str(value)
