"""Text that remembers which part of the original each character came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Edit = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Aligned:
    """Character i came from `starts[i]` to `ends[i]`; an inserted one from an empty span."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Aligned":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def slice(self, start: int, end: int) -> "Aligned":
        return Aligned(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of this text stood in the original."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        at = self.starts[start] if start < len(self.text) else self.ends[-1]
        return at, at

    def edited(self, edits: Iterable[Edit]) -> "Aligned":
        """The text with stretches replaced, left to right. Each new character spans its stretch."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            first, last = self.span(start, end)
            parts += (self.text[done:start], new)
            starts += (*self.starts[done:start], *[first] * len(new))
            ends += (*self.ends[done:start], *[last] * len(new))
            done = end
        if not parts:
            return self
        rest = self.slice(done, len(self.text))
        return Aligned("".join(parts) + rest.text, [*starts, *rest.starts], [*ends, *rest.ends])

    def edits(self, original: str) -> list[Edit]:
        """The stretches of the original that were changed or deleted, with what they became."""
        groups: list[Edit] = []
        for character, start, end in zip(self.text, self.starts, self.ends, strict=True):
            done = groups[-1][1] if groups else 0
            if start < done:
                groups[-1] = (groups[-1][0], max(done, end), groups[-1][2] + character)
            else:
                groups += [(done, start, ""), (start, end, character)]
        groups.append((groups[-1][1] if groups else 0, len(original), ""))
        return [(start, end, new) for start, end, new in groups if original[start:end] != new]

    def translated(self, table: dict[int, str]) -> "Aligned":
        if self.text.translate(table) == self.text:
            return self
        codes = enumerate(map(ord, self.text))
        return self.edited((at, at + 1, table[code]) for at, code in codes if code in table)
