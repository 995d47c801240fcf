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
    classes = [unicodedata.bidirectional(character) for character in text]
    kinds: list[str] = []  # L, R, N for a number in right-to-left text, or nothing for a neutral
    strong = base
    for at, kind in enumerate(classes):
        strong = _STRONG.get(kind, strong)
        after_number = bool(at) and classes[at - 1] in ("EN", "AN")
        before_number = classes[at + 1 : at + 2] in (["EN"], ["AN"])
        if kind in ("EN", "AN"):
            kinds.append("N" if strong == "R" or kind == "AN" else "L")
        elif (kind in ("NSM", "BN") and kinds) or (kind == "CS" and after_number and before_number):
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


def visual_order(item_levels: Sequence[int]) -> list[int]:
    """The items of one line, from left to right."""
    order = list(range(len(item_levels)))
    for level in range(max(item_levels, default=0), 0, -1):
        runs = groupby(order, [own >= level for own in item_levels].__getitem__)
        order = [item for flip, run in runs for item in list(run)[:: -1 if flip else 1]]
    return order
