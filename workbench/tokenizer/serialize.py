"""A pipeline and its decoder as plain JSON data, for the project file.

Projects hold these type names and field names: add to them, but never rename one.
"""

from dataclasses import asdict
from typing import Any

from workbench.tokenizer import charsmap, normalizers, splitters
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.pipeline import AddedToken, Pipeline
from workbench.tokenizer.settings import Settings

_STEPS: dict[str, type] = {
    "unicode-form": normalizers.UnicodeForm,
    "lowercase": normalizers.Lowercase,
    "strip-marks": normalizers.StripMarks,
    "bert-clean": normalizers.BertClean,
    "replace": normalizers.Replace,
    "tidy-spaces": normalizers.TidySpaces,
    "prepend": normalizers.Prepend,
    "nmt-clean": normalizers.NmtClean,
    "replace-pattern": normalizers.ReplacePattern,
    "strip": normalizers.Strip,
    "chars-map": charsmap.CharsMap,
    "metaspace": splitters.Metaspace,
    "prefix-space": splitters.PrefixSpace,
    "runs": splitters.RunSplit,
    "gpt": splitters.GptSplit,
    "pattern": splitters.PatternSplit,
}
_NAMES = {kind: name for name, kind in _STEPS.items()}


def dump_pipeline(pipeline: Pipeline, decoder: Decoder) -> dict[str, Any]:
    def steps(items: tuple[Any, ...]) -> list[dict[str, Any]]:
        return [{"type": _NAMES[type(step)], **asdict(step)} for step in items]

    return asdict(pipeline) | {
        "normalizers": steps(pipeline.normalizers),
        "splitters": steps(pipeline.splitters),
        "decoder": asdict(decoder),
    }


def load_pipeline(data: dict[str, Any]) -> tuple[Pipeline, Decoder]:
    def step(saved: dict[str, Any]) -> Any:
        values = _frozen(saved)
        return _STEPS[values.pop("type")](**values)

    values = _frozen(data)
    values["normalizers"] = tuple(map(step, data["normalizers"]))
    values["splitters"] = tuple(map(step, data["splitters"]))
    values["added"] = tuple(AddedToken(**token) for token in data["added"])
    decoder = Decoder(**values.pop("decoder"))
    return Pipeline(**values), decoder


def load_settings(data: dict[str, Any]) -> Settings:
    return Settings(**_frozen(data))


def _frozen(data: dict[str, Any]) -> dict[str, Any]:
    def freeze(value: Any) -> Any:
        return tuple(map(freeze, value)) if isinstance(value, list) else value

    return {name: freeze(value) for name, value in data.items()}
