"""From a cut as it is typed to the pieces that the model must give."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from workbench.core.errors import WorkbenchError
from workbench.corpus.gold.boundaries import cut_at, with_bars
from workbench.editing.adding import MAX_ENTRY
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import joined, read_text

_UNSEEN = regex.compile(r"[\s\p{Cf}]*")


class Target(NamedTuple):
    """A word as the model sees it, and how it is to be cut."""

    typed: str
    word: str
    symbols: tuple[str, ...]
    ends: tuple[int, ...]  # of the pieces, in symbols
    pieces: tuple[str, ...]

    def is_met(self, tokenizer: Tokenizer) -> bool:
        found = tokenizer.spell(piece.id for piece in tokenizer.model.tokenize(self.word))
        return tuple(found) == self.pieces


class Impossible(WorkbenchError):
    def __init__(self, target: Target) -> None:
        super().__init__(
            f"No edit was found that gives “{target.typed}”. A tokenizer cuts the same letters in "
            "the same way, so it cannot both join them and keep them apart. Try another cut."
        )


class Holders:
    """The entries that hold some text: a measure of how much a change to that text disturbs."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._vocabulary, self._found = tokenizer.vocabulary, dict[str, list[str]]()

    def of(self, token: str) -> list[str]:
        if token not in self._found:
            mark, tokens = self._vocabulary.continuation, self._vocabulary.findable_tokens
            if mark and not token.startswith(mark):
                self._found[token] = [each for each in tokens if each.startswith(token)]
            else:
                text = token.removeprefix(mark)
                self._found[token] = [each for each in tokens if text in each]
        return self._found[token]


def targets_of(tokenizer: Tokenizer, typed: str) -> list[Target]:
    """For the word after a space and at the start of a line, which many tokenizers tell apart."""
    morphemes = [read_text(part) for part in typed.strip().split("|")]
    if not all(part.strip() for part in morphemes):
        raise WorkbenchError(
            f"“{typed}” has an empty piece. Put | only between the pieces, as in kitap|lar|dan."
        )
    text, cuts = "".join(morphemes), list(accumulate(map(len, morphemes)))[:-1]
    if len(text.encode()) > MAX_ENTRY:
        raise WorkbenchError(f"A word to cut is limited to {MAX_ENTRY} bytes.")
    found = [*_targets(tokenizer, typed, " " + text, [at + 1 for at in cuts])]
    return list(dict.fromkeys([*found, *_targets(tokenizer, typed, text, cuts)]))


def _targets(tokenizer: Tokenizer, typed: str, text: str, cuts: list[int]) -> Iterator[Target]:
    vocabulary, parts = tokenizer.vocabulary, list(_parts(tokenizer, text))
    if not parts:
        raise WorkbenchError(
            f"The normalizer deletes all of “{typed}”, so there is nothing to cut."
        )
    _check_splits(typed, text, cuts, [part for part, _ in parts])
    for part, added in parts:
        size, inside = len(part.text), set[int]()
        for cut in (cut for cut in cuts if part.starts[0] < cut < part.ends[-1]):
            places = (k for k in range(1, size) if part.ends[k - 1] <= cut <= part.starts[k])
            if added or (place := next(places, None)) is None:
                raise WorkbenchError(
                    f"“{typed}” cannot be cut after “{text[:cut].strip()}”: that is inside a "
                    "special token, or inside what the normalizer makes one character."
                )
            inside.add(place)
        if not added:
            symbols = [vocabulary.spell(part.text, at, at + 1) for at in range(size)]
            symbols += [vocabulary.suffix] if vocabulary.separate_suffix else []
            ends = (*sorted(inside), len(symbols))
            pieces = (joined(vocabulary, *symbols[a:b]) for a, b in pairwise((0, *ends)))
            yield Target(typed, part.text, tuple(symbols), ends, tuple(pieces))


def _parts(tokenizer: Tokenizer, text: str) -> Iterator[tuple[Aligned, bool]]:
    """The stretches that no token spans, but for those that are only a space."""
    for word, added in tokenizer.words(text, initial=not text.startswith(" ")):
        lengths = map(len, [word.text] if added else tokenizer.model.parts(word.text))
        for start, end in pairwise(accumulate(lengths, initial=0)):
            part = word.slice(start, end)
            if text[part.starts[0] : part.ends[-1]].strip():
                yield part, added


def _check_splits(typed: str, text: str, cuts: list[int], parts: list[Aligned]) -> None:
    """A split beside a space, or only a joiner away from a cut, looks like the cut asked for."""

    def is_asked(at: int) -> bool:
        between = (text[min(at, cut) : max(at, cut)] for cut in (0, *cuts, len(text)))
        return " " in text[at - 1 : at + 1] or any(map(_UNSEEN.fullmatch, between))

    seams = [(before.ends[-1], after.starts[0]) for before, after in pairwise(parts)]
    if extra := [start for end, start in seams if not (is_asked(end) or is_asked(start))]:
        first, *rest = cut_at(text, [*cuts, *extra]).morphemes
        nearest = with_bars([first.lstrip(), *rest])
        raise WorkbenchError(
            f"This tokenizer splits “{typed}” before it looks for entries, and no entry spans a "
            f"split. The nearest cut that an edit can give is “{nearest}”."
        )
