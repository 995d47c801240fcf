"""Added tokens, as a tokenizer.json and a model's configuration list them."""

from workbench.formats.common.reading import JsonNode
from workbench.formats.interface import Json
from workbench.tokenizer.added import AddedToken

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def read_added(node: JsonNode) -> AddedToken:
    if node["control"].of(bool, False):
        raise node.unsupported("an added token marked “control”")
    flags = {flag: node[flag].of(bool, False) for flag in _FLAGS}
    flags["normalized"] = node["normalized"].of(bool, not flags["special"])
    return AddedToken(node["content"].of(str), **flags)


def write_added(token: AddedToken) -> Json:
    flags = {flag: getattr(token, flag) for flag in _FLAGS}
    return {"content": token.text, **flags, "normalized": token.normalized and not token.verbatim}
