"""The normalizers, for many texts at once."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ints
from workbench.core.kernel import kernel
from workbench.core.packed.string_kernels import (
    Translation,
    code_points,
    count_members,
    pack,
    replace_rows,
)
from workbench.core.packed.strings import Strings
from workbench.core.progress import cancellable
from workbench.core.unicode.properties import characters, members, normalized
from workbench.tokenizer.charsmap import CLUSTERING, SHORT_CLUSTER, CharsMap, Rules
from workbench.tokenizer.normalizers import (
    CharacterMap,
    FinalSigma,
    Normalizer,
    Prepend,
    Replace,
    ReplacePattern,
    Strip,
    TidySpaces,
    UnicodeForm,
    table_of,
)

_SPACE = 0x20
# A letter without case or decomposition. It keeps a character from the edges of its text, where
# normalizers trim and prepend.
_GUARD = "\ua4d0"
# `regex` hands the GIL on at every match, so two threads that match only slow each other down.
MATCHING = threading.Lock()


def normalize(step: Normalizer, texts: Strings, initial: Flags) -> Strings:
    match step:
        case UnicodeForm(form):
            touched = count_members(texts, members(step.touches)) > 0
            return _rewrite(texts, touched, lambda text: normalized(form, text))
        case Replace(old, new) if len(old) > 1:
            touched = pack(texts).containing(old.encode())
            return _rewrite(texts, touched, lambda text: text.replace(old, new))
        case FinalSigma():
            return _rewrite(texts, count_members(texts, members("Σ")) > 0, step.rewrite)
        case CharsMap():
            return _map_characters(step, texts)
        case ReplacePattern():
            with MATCHING:
                return Strings.of(map(step.rewrite, cancellable(texts)))
        case Strip():
            return _strip(step, texts, initial)
        case Prepend(prefix):
            return pack(texts, prefix, initial & (texts.lengths > 0))
        case TidySpaces():
            blanked = _translation(step)(texts)
            bounds = np.zeros(len(texts) + 1, np.int64)
            _squeeze(blanked.data, blanked.starts, blanked.ends, initial, bounds)
            return Strings.between(blanked.data, bounds)
    return _translation(step)(texts)


def character_images(steps: tuple[Normalizer, ...], characters: Sequence[str]) -> list[str]:
    """What the steps make of each character inside a word."""
    known = _images(steps)
    new = [character for character in characters if character not in known]
    texts = Strings.of(_GUARD + character + _GUARD for character in new)
    for step in steps if new else ():
        texts = normalize(step, texts, np.zeros(len(new), np.bool_))
    for character, text in zip(new, texts, strict=True):
        known[character] = text.removeprefix(_GUARD).removesuffix(_GUARD)
    return [known[character] for character in characters]


@lru_cache(64)
def _images(steps: tuple[Normalizer, ...]) -> dict[str, str]:
    return {}


def _rewrite(texts: Strings, touched: Flags, rewrite: Callable[[str], str]) -> Strings:
    """Python rewrites the few texts that can change at all."""
    rows = np.flatnonzero(touched)
    if not len(rows):
        return texts
    return replace_rows(texts, rows, Strings.of(map(rewrite, texts.take(rows))))


def _map_characters(step: CharsMap, texts: Strings) -> Strings:
    """A table does for all texts but those in which a rule could take several characters."""
    rows, mapped = rows_with_longer_rules(step, texts), _translation(step)(texts)
    if not len(rows):
        return mapped
    return replace_rows(mapped, rows, Strings.of(map(step.rewrite, texts.take(rows))))


def rows_with_longer_rules(step: CharsMap, texts: Strings) -> Ints:
    """All those in which a rule takes several characters, and perhaps a few more."""
    if step.reading == "sentencepiece":
        return np.flatnonzero(count_members(texts, step.rules.followers))
    rows = np.flatnonzero(count_members(texts, members(CLUSTERING)))
    return rows[_with_ruled_cluster(step.rules, texts.take(rows))]


def _with_ruled_cluster(rules: Rules, texts: Strings) -> Ints:
    """The texts with two neighbours that could begin both a short cluster and a rule."""
    codes, bounds = code_points(texts)
    sizes = 1 + (codes > 0x7F).view(np.uint8) + (codes > 0x7FF) + (codes > 0xFFFF)
    joins = members(CLUSTERING)[codes]
    places = np.flatnonzero((joins[:-1] | joins[1:]) & (sizes[:-1] + sizes[1:] < SHORT_CLUSTER))
    places = places[rules.alone[codes[places]] | rules.followers[codes[places + 1]]]
    return np.unique(bounds.searchsorted(places, "right") - 1)


def _strip(step: Strip, texts: Strings, initial: Flags) -> Strings:
    # An outer byte that no stripped character has in that place rules a text out.
    stripped, texts = [c.encode() for c in characters(step.stripped)], pack(texts, " ", after=True)
    texts = Strings(texts.data, texts.starts, texts.ends - 1)
    outer = np.isin(texts.data[texts.starts], [c[0] for c in stripped if step.left])
    outer |= np.isin(texts.data[texts.ends - 1], [c[-1] for c in stripped if step.right])
    rows = np.flatnonzero(outer)
    kept = zip(texts.take(rows), initial[rows].tolist(), strict=True)
    return replace_rows(texts, rows, Strings.of(t[slice(*step.kept(t, i))] for t, i in kept))


@lru_cache(32)
def _translation(step: Normalizer) -> Translation:
    if isinstance(step, CharacterMap):
        return Translation(table_of(step))
    if isinstance(step, Replace):
        return Translation({ord(step.old): step.new})
    if isinstance(step, TidySpaces):
        return Translation(dict.fromkeys(map(ord, characters(step.white)), " "))
    if isinstance(step, CharsMap):
        return Translation(step.rules.single)
    raise TypeError(step)


@kernel
def _squeeze(data: Bytes, starts: Ints, ends: Ints, initial: Flags, bounds: Ints) -> None:
    """Drop repeated and outer spaces, in place."""
    size = 0
    for row in range(len(starts)):
        spaced = False
        for at in range(starts[row], ends[row]):
            byte = data[at]
            if byte != _SPACE:
                if spaced and (size > bounds[row] or not initial[row]):
                    data[size] = _SPACE
                    size += 1
                data[size] = byte
                size += 1
            spaced = byte == _SPACE
        bounds[row + 1] = size
