"""A pipeline and its decoder as plain JSON data, for the project file.

Projects hold these type names and field names: add to them, but never rename one.
"""

from dataclasses import asdict
from typing import Any

from workbench.base.shapes import shaped
from workbench.tokenizer import charsmap, normalizers, splitters
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.settings import Settings

_STEPS: dict[str, type] = {
    "unicode-form": normalizers.UnicodeForm,
    "lowercase": normalizers.Lowercase,
    "final-sigma": normalizers.FinalSigma,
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
        values = dict(saved)
        return shaped(_STEPS[values.pop("type")], values)

    values = data | {stage: list(map(step, data[stage])) for stage in ("normalizers", "splitters")}
    decoder = shaped(Decoder, values.pop("decoder"))
    return shaped(Pipeline, values), decoder


def load_settings(data: dict[str, Any]) -> Settings:
    settings: Settings = shaped(Settings, data)
    return settings
