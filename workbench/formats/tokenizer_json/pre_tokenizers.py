"""The `pre_tokenizer` of a tokenizer.json, with what version 2.0 has moved out of it."""

from typing import Literal, cast, get_args

from workbench.formats.common.reading import JsonNode, quoted
from workbench.formats.common.splits import drops, splitter_of
from workbench.formats.interface import Json, Unsupported
from workbench.formats.tokenizer_json.parts import (
    byte_level,
    flattened,
    for_oniguruma,
    read_pattern,
)
from workbench.tokenizer import pre_tokenizers as steps
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.patterns import literal
from workbench.tokenizer.pre_tokenizers import (
    Behavior,
    Metaspace,
    PatternSplit,
    Prepending,
    PreTokenizer,
)
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

Respelling = Literal["", "bytes", "spaces"]
_BY_NAME: dict[str, PreTokenizer] = {
    "WhitespaceSplit": steps.WHITE_SPACE,
    "BertPreTokenizer": steps.BERT_WORDS,
    "Whitespace": steps.RunSplit((r"\w",), dropped=r"\s"),
}
_NAMES = {pre_tokenizer: name for name, pre_tokenizer in _BY_NAME.items()}
_GPT2, _ONLY_MARKS = steps.GptSplit("gpt2"), Metaspace("never", splits=False)


def read_pre_tokenizers(
    document: JsonNode,
) -> tuple[list[PreTokenizer], Respelling, tuple[PatternSplit, ...]]:
    """The last are the splits that follow ByteLevel."""
    found, in_bytes, inner = list[PreTokenizer](), False, list[PatternSplit]()
    for kind, node in flattened(document["pre_tokenizer"], "pretokenizers"):
        if in_bytes:
            inner.append(_read_inner(kind, node))
        else:
            found += _read(kind, node)
            in_bytes = kind == "ByteLevel"
    found = _around(found, document["piece_normalizer"])
    if in_bytes or document["model"]["byte_level"].of(bool, False):
        return found, "bytes", tuple(inner)
    return (found[:-1], "spaces", ()) if found[-1:] == [_ONLY_MARKS] else (found, "", ())


def _read_inner(kind: str, node: JsonNode) -> PatternSplit:
    if kind == "Digits":
        digits = r"\p{N}" if node["individual_digits"].of(bool) else r"\p{N}+"
        return PatternSplit(digits, syntax="oniguruma")
    if kind in ("Split", "Punctuation") and node["behavior"].value != "Removed":
        (split,) = _read(kind, node)
        if isinstance(split, PatternSplit):
            return split
        return PatternSplit(cast(steps.RegexPreTokenizer, split).pattern, syntax="oniguruma")
    raise node.unsupported(f"the pre-tokenizer {quoted(kind)} after ByteLevel")


def _read(kind: str, node: JsonNode) -> list[PreTokenizer]:
    if kind in _BY_NAME:
        return [_BY_NAME[kind]]
    behavior = node["behavior"].one_of(*get_args(Behavior), default="Isolated")
    match kind:
        case "ByteLevel":
            spaced, cuts = node["add_prefix_space"].of(bool), node["use_regex"].of(bool, True)
            return [*([steps.PrefixSpace()] if spaced else []), *([_GPT2] if cuts else [])]
        case "Metaspace":
            return [Metaspace(read_prepending(node), node["split"].of(bool, True))]
        case "Digits":
            return [steps.SINGLE_DIGITS if node["individual_digits"].of(bool) else steps.DIGIT_RUNS]
        case "Punctuation":
            return [PatternSplit(f"[{steps.BERT_PUNCTUATION}]", behavior, syntax="oniguruma")]
        case "CharDelimiterSplit":
            return [PatternSplit(literal(node["delimiter"].of(str)), "Removed", syntax="oniguruma")]
        case "Split":
            expression, syntax = read_pattern(node["pattern"])
            return [splitter_of(expression, behavior, node["invert"].of(bool, False), syntax)]
    raise node.unsupported(f"the pre-tokenizer {quoted(kind)}")


def read_prepending(metaspace: JsonNode) -> Prepending:
    metaspace["replacement"].one_of(SPACE_MARK)
    scheme = metaspace["prepend_scheme"] or metaspace["prepend"]
    usual = "always" if metaspace["add_prefix_space"].of(bool, True) else "never"
    return cast(Prepending, scheme.one_of(*get_args(Prepending), default=usual))


def _around(pre_tokenizers: list[PreTokenizer], node: JsonNode) -> list[PreTokenizer]:
    """Version 2.0 marks the spaces of a text before it splits it."""
    if not node:
        return pre_tokenizers
    if node["type"].one_of("Metaspace", "PrefixSpace") == "PrefixSpace":
        return [steps.PrefixSpace(), *pre_tokenizers]
    at_marks = pre_tokenizers[:1] == [
        PatternSplit(SPACE_MARK, "MergedWithNext", syntax="oniguruma")
    ]
    white = node["whitespace_match"].one_of("only_space", "any_unicode", default="only_space")
    marking = Metaspace(read_prepending(node), at_marks)
    if white == "only_space":
        return [marking, *pre_tokenizers[at_marks:]]
    if marking != Metaspace():
        raise node.unsupported("this Metaspace for any white space")
    return [steps.WHITE_SPACE, marking, *pre_tokenizers[at_marks:]]


def write_pre_tokenizers(tokenizer: Tokenizer) -> list[Json]:
    pipeline, model = tokenizer.pipeline, tokenizer.model
    pre_tokenizers = [
        *pipeline.pre_tokenizers,
        *([_ONLY_MARKS] if pipeline.respell == "spaces" else []),
    ]
    if pipeline.respell != "bytes":
        return list(map(_write, pre_tokenizers))
    # ByteLevel itself can add the space and apply GPT-2's pattern.
    cuts = pre_tokenizers[-1:] == [_GPT2] and (
        len(pre_tokenizers) == 1 or steps.PrefixSpace() in pre_tokenizers
    )
    pre_tokenizers = pre_tokenizers[: len(pre_tokenizers) - cuts]
    spaced = pre_tokenizers[-1:] == [steps.PrefixSpace()]
    before = map(_write, pre_tokenizers[: len(pre_tokenizers) - spaced])
    after = map(_write, model.inner_splits if isinstance(model, Bpe) else ())
    return [*before, byte_level(cuts, spaced), *after]


def _write(pre_tokenizer: PreTokenizer) -> Json:
    def split(expression: str, behavior: str, invert: bool) -> Json:
        pattern = {"Regex": expression}
        return {"type": "Split", "pattern": pattern, "behavior": behavior, "invert": invert}

    match pre_tokenizer:
        case _ if pre_tokenizer in _NAMES:
            return {"type": _NAMES[pre_tokenizer]}
        case Metaspace(prepend, splits):
            options = {"replacement": SPACE_MARK, "prepend_scheme": prepend, "split": splits}
            return {"type": "Metaspace", **options}
        case PatternSplit(expression, behavior, invert, syntax):
            return split(for_oniguruma(expression, syntax), behavior, invert)
        case steps.RegexPreTokenizer():
            removes = drops(pre_tokenizer)
            return split(pre_tokenizer.pattern, "Removed" if removes else "Isolated", removes)
    raise Unsupported("A tokenizer.json 1.0 can add a leading space only as its last step.")
