"""A pipeline and its decoder as plain JSON data, for the project file.

Projects hold these type names and field names: add to them, but never rename one.
"""

from dataclasses import asdict, fields
from typing import Any, cast

from workbench.core.validation import convert, parse, require
from workbench.tokenizer import charsmap, normalizers, pre_tokenizers
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.pipeline import Pipeline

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
    "metaspace": pre_tokenizers.Metaspace,
    "prefix-space": pre_tokenizers.PrefixSpace,
    "runs": pre_tokenizers.RunSplit,
    "gpt": pre_tokenizers.GptSplit,
    "pattern": pre_tokenizers.PatternSplit,
}
_NAMES = {kind: name for name, kind in _STEPS.items()}

_STAGES = {"normalizers": "normalizers", "pre_tokenizers": "splitters"}  # with their stored keys


def dump_pipeline(pipeline: Pipeline, decoder: Decoder) -> dict[str, Any]:
    saved = asdict(pipeline) | {"decoder": asdict(decoder)}
    for stage, key in _STAGES.items():
        del saved[stage]
        saved[key] = [{"type": _NAMES[type(s)], **asdict(s)} for s in getattr(pipeline, stage)]
    return saved


def load_pipeline(text: str) -> tuple[Pipeline, Decoder]:
    def step(saved: dict[str, Any]) -> Any:
        name = convert(saved.get("type"), str)
        require(name in _STEPS, f"its step {name!a} is unknown")
        return convert(saved, _STEPS[name])

    saved = parse(text, dict[str, Any])
    values = {
        stage: tuple(map(step, convert(saved.get(key), list[dict[str, Any]])))
        for stage, key in _STAGES.items()
    }
    for each in fields(Pipeline):
        if each.name in saved and each.name not in _STAGES:
            values[each.name] = convert(saved[each.name], each.type)
    return Pipeline(**cast(Any, values)), convert(saved.get("decoder"), Decoder)
