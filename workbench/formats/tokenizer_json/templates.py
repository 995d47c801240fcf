"""The `post_processor` of a tokenizer.json: the template, and how offsets are trimmed."""

from dataclasses import replace

from workbench.formats.common.reading import JsonNode, quoted
from workbench.formats.interface import Json
from workbench.formats.tokenizer_json.parts import byte_level, flattened
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer

Items = list[tuple[str, int]]  # a token or a text, with its type id
_FIRST, _SECOND = "$A", "$B"


def read_template(node: JsonNode, pipeline: Pipeline, tokens: list[str]) -> Pipeline:
    for kind, part in flattened(node, "processors"):
        if kind in ("ByteLevel", "RobertaProcessing") and part["trim_offsets"].of(bool, True):
            spared = part["add_prefix_space"].of(bool, True)
            pipeline = replace(pipeline, trims="later" if spared else "all")
        if kind == "ByteLevel":
            continue
        single, pair = _read(kind, part, tokens)
        names = [name for name, _ in single]
        if names.count(_FIRST) != 1 or _SECOND in names:
            raise part.unsupported("a template that does not hold the text once")
        at = names.index(_FIRST)
        start, end = (*names[:at], *pipeline.start), (*pipeline.end, *names[at + 1 :])
        pipeline = replace(pipeline, start=start, end=end, pair=tuple(pair))
    return pipeline


def _read(kind: str, node: JsonNode, tokens: list[str]) -> tuple[Items, Items]:
    def spelled(token_id: JsonNode) -> str:
        if not 0 <= token_id.of(int) < len(tokens):
            raise token_id.error(f"the vocabulary has no id {token_id.value}.")
        return tokens[token_id.of(int)]

    def items(part: JsonNode) -> Items:
        inner = part["Sequence"] or part["SpecialToken"] or part
        type_id = inner["type_id"].of(int, 0)
        if text := inner["id"] if part["Sequence"] else part["seq"]:
            return [("$" + text.one_of("A", "B"), type_id)]
        listed = node["special_tokens"][inner["id"].of(str)] if part["SpecialToken"] else part
        return [(spelled(token_id), type_id) for token_id in listed["ids"].items()]

    if kind == "TemplateProcessing":
        single, pair = (
            [i for p in node[key].items() for i in items(p)] for key in ("single", "pair")
        )
        return single, pair
    if kind not in ("BertProcessing", "RobertaProcessing"):
        raise node.unsupported(f"the post-processor {quoted(kind)}")
    for key in ("cls", "sep"):
        if len(node[key].items()) != 2:
            raise node[key].error("a token and its id are expected here.")
    start, end = spelled(node["cls"].at(1)), spelled(node["sep"].at(1))
    single = [(start, 0), (_FIRST, 0), (end, 0)]
    if kind == "BertProcessing":
        return single, [*single, (_SECOND, 1), (end, 1)]
    return single, [*single, (end, 0), (_SECOND, 0), (end, 0)]


def pair_template(pipeline: Pipeline) -> Items:
    start, end = pipeline.start, pipeline.end
    first = [(name, 0) for name in (*start, _FIRST, *end)]
    second = [(name, 1) for name in (*(() if end else start), _SECOND, *end)]
    return list(pipeline.pair) or first + second


def write_template(tokenizer: Tokenizer) -> list[Json]:
    pipeline, ids = tokenizer.pipeline, tokenizer.vocabulary.ids
    start, end = pipeline.start, pipeline.end
    parts = [byte_level(True, pipeline.trims == "later", trims=True)] if pipeline.trims else []
    if not (start or end or pipeline.pair):
        return parts
    single = [(name, 0) for name in (*start, _FIRST, *end)]
    pair = pair_template(pipeline)

    def item(name: str, type_id: int) -> Json:
        if name in (_FIRST, _SECOND):
            return {"Sequence": {"id": name[1:], "type_id": type_id}}
        return {"SpecialToken": {"id": name, "type_id": type_id}}

    used = [name for name, _ in (*single, *pair) if name not in (_FIRST, _SECOND)]
    template = {
        "type": "TemplateProcessing",
        "single": [item(*each) for each in single],
        "pair": [item(*each) for each in pair],
        "special_tokens": {t: {"id": t, "ids": [ids[t]], "tokens": [t]} for t in used},
    }
    return [*parts, template]
