"""The settings of a training run, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from workbench.core.validation import convert

UNICODE_FORMS = ("nfc", "nfd", "nfkc", "nfkd")
TEMPERATURE_PREFIX = "temperature:"
MARKED_BOUNDARIES = ("suffix", "suffix-separate", "continuation")


@dataclass(frozen=True)
class Settings:
    """The defaults are preset `default`. Runs store these fields by name: never rename one."""

    preset: str = "default"
    algorithm: str = "bpe"
    size: int | None = None
    merges: int | None = None
    base: str = "chars"
    boundary: str = "prefix"
    split: str = "words"
    split_digits: bool = False
    normalize: tuple[str, ...] = ("nfc",)
    replacements: tuple[tuple[str, str], ...] = ()
    ties: str = "oldest"
    score: str = "frequency"
    min_gain: float | None = None
    min_count: int = 2
    max_length: int | None = None
    coverage: float = 1.0
    alphabet: str = ""
    byte_fallback: bool = True
    unknown: str | None = "<unk>"
    specials: tuple[str, ...] = ("<unk>", "<s>", "</s>")
    protected: tuple[str, ...] = ()
    start_token: str = ""
    end_token: str = ""
    word_counts: str = "raw"
    transliterate: bool = False
    hold_out: bool = False
    balance: str = "none"
    global_merges: int | None = None
    whole_characters: bool = False
    span_words_from: int | None = None
    own: tuple[tuple[str, Any], ...] = ()  # the options that trainers define for themselves

    @property
    def part(self) -> Literal["all", "training"]:
        """The lines of a corpus that it trains on."""
        return "training" if self.hold_out else "all"

    @property
    def temperature(self) -> float:
        """A language of size n is weighted by n to the power of this, less one."""
        if self.balance.startswith(TEMPERATURE_PREFIX):
            return float(self.balance.removeprefix(TEMPERATURE_PREFIX))
        return 1.0 if self.balance == "none" else 0.0

    def __getitem__(self, name: str) -> Any:
        """Any setting, a trainer's own too."""
        return getattr(self, name) if name in _FIELDS else dict(self.own).get(name)

    def with_values(self, values: Mapping[str, Any]) -> "Settings":
        own = dict(self.own) | {name: values[name] for name in values if name not in _FIELDS}
        common = {name: values[name] for name in values if name in _FIELDS}
        return replace(self, **common, own=tuple(sorted(own.items())))

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS} | dict(self.own)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Settings":
        common: Settings = convert({k: v for k, v in values.items() if k in _FIELDS}, cls)
        own = {k: v for k, v in values.items() if k not in _FIELDS}
        return common.with_values(convert(own, dict[str, bool | int | float | str | None]))


_FIELDS = [each.name for each in fields(Settings) if each.name != "own"]


PRESETS = {
    "default": Settings(),
    "plain": Settings(
        "plain",
        boundary="none",
        split="whitespace",
        normalize=(),
        min_count=1,
        byte_fallback=False,
        specials=("<unk>",),
    ),
    "gpt2": Settings(
        "gpt2",
        base="bytes",
        boundary="none",
        split="gpt2",
        normalize=(),
        byte_fallback=False,
        unknown=None,
        specials=("<|endoftext|>",),
    ),
    "bert": Settings(
        "bert",
        algorithm="wordpiece",
        boundary="continuation",
        split="bert",
        normalize=("bert",),
        byte_fallback=False,
        unknown="[UNK]",
        specials=("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
        start_token="[CLS]",
        end_token="[SEP]",
    ),
    "sentencepiece": Settings("sentencepiece", algorithm="unigram", split="spaces", normalize=()),
    "subword-nmt": Settings(
        "subword-nmt",
        boundary="suffix",
        split="spaces",
        normalize=(),
        ties="greatest",
        byte_fallback=False,
        specials=("<unk>",),
    ),
}
