"""Reading direction: enough of the Unicode bidirectional algorithm to lay out whole words."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

_STRONG = {"L": "L", "R": "R", "AL": "R"}


def starts_right_to_left(text: str) -> bool:
    classes = map(unicodedata.bidirectional, text)
    return next((_STRONG[kind] for kind in classes if kind in _STRONG), "L") == "R"


def levels(text: str) -> list[int]:
    """Each character's embedding level: odd ones run right to left."""
    base = "R" if starts_right_to_left(text) else "L"
    classes = _with_whole_numbers([unicodedata.bidirectional(character) for character in text])
    kinds: list[str] = []  # L, R, N for a number in right-to-left text, or nothing for a neutral
    strong = base
    for kind in classes:
        strong = _STRONG.get(kind, strong)
        if kind in ("EN", "AN"):
            kinds.append("N" if strong == "R" or kind == "AN" else "L")
        elif kind in ("NSM", "BN") and kinds:
            kinds.append(kinds[-1])
        else:
            kinds.append(_STRONG.get(kind, ""))
    runs = [(kind, len(list(run))) for kind, run in groupby(kinds)]
    sides = [base, *(kind.replace("N", "R") for kind, _ in runs), base]
    result: list[int] = []
    for at, (kind, size) in enumerate(runs):
        settled = kind or (sides[at] if sides[at] == sides[at + 2] else base)
        result += [1 if settled == "R" else 0 if settled == base else 2] * size
    return result


def _with_whole_numbers(classes: list[str]) -> list[str]:
    """Separators and signs join their number; after Arabic letters, only separators like , do."""
    strong = ""
    for at, kind in enumerate(classes):
        strong = kind if kind in _STRONG else strong
        if kind == "EN" and strong == "AL":
            classes[at] = "AN"
    for at in range(1, len(classes) - 1):
        before, kind, after = classes[at - 1 : at + 2]
        if before == after and (before, kind) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            classes[at] = before
    for _ in range(2):  # signs after a number, then signs before one
        for at in range(1, len(classes)):
            if classes[at] == "ET" and classes[at - 1] == "EN":
                classes[at] = "EN"
        classes.reverse()
    return classes


def visual_order(item_levels: Sequence[int]) -> list[int]:
    """The items of one line, from left to right."""
    order = list(range(len(item_levels)))
    for level in range(max(item_levels, default=0), 0, -1):
        runs = groupby(order, [own >= level for own in item_levels].__getitem__)
        order = [item for flip, run in runs for item in list(run)[:: -1 if flip else 1]]
    return order
