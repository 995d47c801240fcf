"""A cut text as the figures need it: each token's label, colour, tip and place."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from workbench.core.unicode.direction import levels, starts_right_to_left
from workbench.core.unicode.display import display_texts, surface_tip
from workbench.render.themes import theme
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan

MAX_TOKENS = 300  # more would take long to lay out, and nobody reads them


@dataclass(frozen=True)
class Shown:
    id: int
    label: str
    tip: str
    fill: str


@dataclass(frozen=True)
class Group:
    """One token, or several that divide a character between them."""

    tokens: list[Shown]
    start: int
    end: int


@dataclass(frozen=True)
class CutText:
    text: str
    groups: list[Group]
    levels: list[int]  # of each character

    @property
    def right_to_left(self) -> bool:
        return starts_right_to_left(self.text)

    def level_of(self, group: Group) -> int:
        """That of its last character, since a leading space may belong to the other direction."""
        last = min(max(group.end - 1, group.start), len(self.levels) - 1)
        return self.levels[last] if self.levels else 0


def cut_text(
    tokenizer: Tokenizer, text: str, tokens: Sequence[TokenSpan], first_fill: int = 0
) -> CutText:
    if len(tokens) > MAX_TOKENS:
        tokens = tokens[:MAX_TOKENS]
        text = text[: tokens[-1].end]
    colours, surfaces = theme(), [tokenizer.surface(token.id) for token in tokens]
    # A cut beside a joiner breaks no character, although Unicode counts it into the cluster.
    clusters = regex.finditer(r"\X", text.replace("\u200c", "\0").replace("\r", "\0"))
    whole = {0, *(cluster.end() for cluster in clusters)}
    spans: list[list[int]] = []
    for index, token in enumerate(tokens):
        if spans and (token.start < spans[-1][3] or token.start not in whole):
            spans[-1][1], spans[-1][3] = index + 1, max(token.end, spans[-1][3])
        else:
            spans.append([index, index + 1, token.start, token.end])
    labels, groups = display_texts(surfaces), []
    for number, (first, last, start, end) in enumerate(spans, first_fill):
        members = [token.id for token in tokens[first:last]]
        broken = len(members) > 1 or tokenizer.vocabulary.unknown_id in members
        fill = colours.broken if broken else colours.fills[number % len(colours.fills)]
        shown = [
            Shown(token_id, label, surface_tip(surface, token_id), fill)
            for token_id, label, surface in zip(
                members, labels[first:last], surfaces[first:last], strict=True
            )
        ]
        groups.append(Group(shown, start, end))
    return CutText(text, groups, levels(text))
