"""Small pieces of a tokenizer.json that several stages use."""

from collections.abc import Iterator

from workbench.core.errors import WorkbenchError
from workbench.formats.common.reading import JsonNode, quoted
from workbench.formats.interface import Json, Unsupported
from workbench.tokenizer.patterns import (
    Syntax,
    check_portable,
    literal,
    means_the_same,
    python_as_oniguruma,
    unportable,
)

_SYNTAXES: dict[str, Syntax] = {"oniguruma": "oniguruma", "fancy_regex": "fancy"}


def sequence(key: str, parts: list[Json]) -> Json | None:
    return {"type": "Sequence", key: parts} if len(parts) > 1 else parts[0] if parts else None


def flattened(node: JsonNode, key: str) -> Iterator[tuple[str, JsonNode]]:
    """Each part of a stage, with its type."""
    if node and node["type"].of(str) == "Sequence":
        for part in node[key].items():
            yield from flattened(part, key)
    elif node:
        yield node["type"].of(str), node


def replacing(old: str, new: str, kind: str = "String") -> Json:
    return {"type": "Replace", "pattern": {kind: old}, "content": new}


def byte_level(use_regex: bool, add_prefix_space: bool = False, trims: bool = False) -> Json:
    options = {"add_prefix_space": add_prefix_space, "trim_offsets": trims, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}


def read_pattern(node: JsonNode) -> tuple[str, Syntax]:
    if node["String"]:
        return literal(node["String"].of(str)), "oniguruma"
    found, syntax = node["Regex"], "oniguruma"
    if isinstance(found.value, dict):
        found, syntax = found["pattern"], found["syntax"].one_of(*_SYNTAXES)
    expression = found.of(str)
    try:
        check_portable(expression, _SYNTAXES[syntax])
    except WorkbenchError as error:
        raise found.error(str(error)) from None
    return expression, _SYNTAXES[syntax]


def for_oniguruma(expression: str, syntax: Syntax) -> str:
    if not means_the_same(expression, syntax, "oniguruma"):
        differing = quoted(unportable(expression) or expression)
        raise Unsupported(f"In a pattern of a tokenizer.json, {differing} means something else.")
    return python_as_oniguruma(expression) if syntax == "python" else expression
