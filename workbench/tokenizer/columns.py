"""The columns of a table that show entries and cuts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from workbench.core.arrays import Ints
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.table import Column, Words
from workbench.core.unicode.display import (
    Surface,
    display_text,
    plain_text,
    surface_tip,
)
from workbench.tokenizer.tokenizer import Tokenizer

_SHOWN = 48  # characters of an entry in a table


_LONGEST_CUT = 60  # tokens; a line that one tokenizer cannot read may be a single word


def token_column(
    title: str,
    about: str,
    tokenizer: Tokenizer,
    texts: Strings | Callable[[], Strings],
    ids: NDArray[Any] | None = None,
) -> Words:
    def shown(token_id: int) -> str:
        surface = tokenizer.surface(token_id)
        if len(surface.text) <= _SHOWN:
            return display_text(surface)
        # Qt takes long to shorten a long cell, each time that it paints it.
        return display_text(surface.before + surface.text[:_SHOWN] + "…")

    return Words(title, about, texts, ids, shown, lambda token_id: token_tip(tokenizer, token_id))


@dataclass(eq=False)
class Cuts(Words):
    """Sorts by the number of tokens."""

    ids: Rows = field(kw_only=True)
    tokenizer: Tokenizer = field(kw_only=True)

    @classmethod
    def of(cls, title: str, about: str, words: Strings, ids: Rows, tokenizer: Tokenizer) -> Column:
        def shown(row: int) -> str:
            return "  ".join(map(display_text, cut_surfaces(tokenizer, ids[row])))

        return cls(title, about, words, None, shown, shown, ids=ids, tokenizer=tokenizer)

    def value(self, row: int) -> str:
        return spelled_cut(self.tokenizer, self.ids[row])

    def plain(self, row: int) -> str:
        return " ".join(map(plain_text, cut_surfaces(self.tokenizer, self.ids[row])))

    def sort_keys(self) -> Ints:
        return self.ids.lengths


def cut_surfaces(tokenizer: Tokenizer, ids: Sequence[int]) -> list[Surface]:
    more = [Surface("…".encode())] if len(ids) > _LONGEST_CUT else []
    return [*map(tokenizer.surface, ids[:_LONGEST_CUT]), *more]


def token_tip(tokenizer: Tokenizer, token_id: int) -> str:
    return surface_tip(tokenizer.surface(token_id), token_id)


def spelled_cut(tokenizer: Tokenizer, ids: Iterable[int]) -> str:
    return " ".join(plain_text(tokenizer.surface(token_id)) for token_id in ids)
