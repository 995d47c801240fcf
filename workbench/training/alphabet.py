"""The entries that a run starts from, and the training words spelled in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ids, Ints, bounds_of, sum_by, with_room
from workbench.core.errors import WorkbenchError
from workbench.core.packed.interner import Interner
from workbench.core.packed.string_kernels import character_counts, code_points
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import CODE_POINTS
from workbench.core.wording import counted
from workbench.tokenizer.batch.symbols import MISSING, Symbolizer
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import (
    BYTE_SYMBOLS,
    BYTE_TOKENS,
    CONTINUATION,
    END_OF_WORD,
    SPACE_MARK,
)
from workbench.training.guide import positions
from workbench.training.settings import Settings
from workbench.training.trainers import TRAINERS
from workbench.training.transliteration import TO_LATIN
from workbench.training.words import TrainingWords


@dataclass(frozen=True, eq=False)
class Alphabet:
    """Ids go to added tokens, then fallback bytes, then symbols in code point order."""

    vocabulary: Vocabulary
    reserved: int  # the added tokens and bytes, which training never spells
    fallback_tokens: int  # what the characters left out cost in the training text
    notes: tuple[str, ...]

    def check_fits(self, settings: Settings) -> None:
        smallest = len(self.vocabulary)
        if settings.size is None or settings.size >= smallest:
            return
        fallback = len(BYTE_TOKENS) * settings.byte_fallback
        parts = [counted(self.reserved - fallback, "special token")]
        parts += [counted(fallback, "fallback byte")] if fallback else []
        symbols = "byte symbol" if settings.base == "bytes" else "character"
        if smallest > self.reserved:
            parts.append(counted(smallest - self.reserved, symbols))
        listed = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
        coverable = settings.base == "chars" and TRAINERS[settings.algorithm].model.subword
        fewer = ", or leave out rare characters (--coverage)" if coverable else ""
        raise WorkbenchError(
            f"A size of {settings.size} is too small. The smallest possible size is {smallest}: "
            f"{listed}. Raise the size{fewer}."
        )


@dataclass(frozen=True, eq=False)
class SpelledWords:
    """Word i is `symbols[bounds[i]:bounds[i + 1]]`.

    A character that is left out splits its word, and so does a gold boundary.
    """

    symbols: Ids
    bounds: Ints
    counts: Ints


def join_words(parts: Sequence[SpelledWords]) -> SpelledWords:
    lengths = np.concatenate([np.diff(part.bounds) for part in parts])
    symbols = np.concatenate([part.symbols for part in parts])
    return SpelledWords(symbols, bounds_of(lengths), np.concatenate([p.counts for p in parts]))


def choose_alphabet(settings: Settings, pipeline: Pipeline, words: TrainingWords) -> Alphabet:
    added = [token.text for token in pipeline.added]
    if not TRAINERS[settings.algorithm].model.subword:
        return Alphabet(
            Vocabulary(added, settings.unknown, False, settings.boundary), len(added), 0, ()
        )
    if settings.base == "bytes":
        certain, seen, tally = set(BYTE_SYMBOLS.values()), set[str](), np.zeros(1, np.int64)
    else:
        certain = set(settings.alphabet) | (
            {SPACE_MARK} if settings.boundary == "prefix" else set()
        )
        tally = np.zeros(CODE_POINTS, np.int64)
        for part in words.in_parts(character_counts):
            tally += part
        seen = _covering(tally, settings.coverage)
    symbols = certain | seen
    left_out = [code for code in np.flatnonzero(tally).tolist() if chr(code) not in symbols]
    if settings.boundary == "suffix-separate":
        symbols.add(END_OF_WORD)
    elif settings.boundary in ("suffix", "continuation"):
        marked = certain | (seen and seen & _seen_with_mark(words, settings.boundary))
        suffix = settings.boundary == "suffix"
        symbols |= {c + END_OF_WORD if suffix else CONTINUATION + c for c in marked}
    if settings.transliterate:
        symbols |= {symbol.translate(TO_LATIN) for symbol in symbols}
    reserved = added + ([*BYTE_TOKENS] if settings.byte_fallback else [])
    tokens = list(dict.fromkeys([*reserved, *sorted(symbols)]))
    costs = [len(chr(code).encode()) if settings.byte_fallback else 1 for code in left_out]
    fate = "written as bytes" if settings.byte_fallback else "unknown"
    note = f"Coverage left out {counted(len(left_out), 'rare character')}, which will be {fate}."
    return Alphabet(
        Vocabulary(tokens, settings.unknown, settings.byte_fallback, settings.boundary),
        len(reserved),
        int(tally[left_out] @ np.array(costs, np.int64)),
        (note,) if left_out else (),
    )


def spell_words(alphabet: Alphabet, words: TrainingWords) -> SpelledWords:
    symbols, bounds = _symbols(alphabet.vocabulary, words)
    spelled = SpelledWords(symbols, bounds, words.counts)
    missing = np.flatnonzero(symbols == MISSING)
    if not len(missing) and words.cuts is None:
        return spelled
    gold = missing[:0] if words.cuts is None else positions(words.cuts, bounds)
    parts = parted(spelled, missing, gold)
    return _distinct(parts) if len(gold) else parts


def parted(words: SpelledWords, dropped: Ints, seams: Ints) -> SpelledWords:
    """Split at some places among the symbols, and at others whose symbol is dropped."""
    cuts = np.union1d(words.bounds, np.append(dropped, seams))
    lengths = np.diff(cuts) - np.isin(cuts[:-1], dropped)
    owners = np.searchsorted(words.bounds, cuts[:-1], "right")[lengths > 0] - 1
    known = np.delete(words.symbols, dropped)
    return SpelledWords(known, bounds_of(lengths[lengths > 0]), words.counts[owners])


def _symbols(vocabulary: Vocabulary, words: TrainingWords) -> tuple[Ids, Ints]:
    symbolize = Symbolizer(vocabulary, fallback=False)
    symbols = np.empty(int(words.unspelled.lengths.sum()) + len(words.counts), np.int32)
    bounds, done = np.zeros(len(words.counts) + 1, np.int64), 0
    for found, own_bounds in words.in_parts(lambda strings, _: symbolize(strings)):
        first = bounds[done]
        symbols = with_room(symbols, first + len(found))  # a transliteration may be longer
        symbols[first : first + len(found)] = found
        bounds[done : done + len(own_bounds)] = first + own_bounds
        done += len(own_bounds) - 1
    return symbols[: bounds[-1]], bounds


def _distinct(words: SpelledWords) -> SpelledWords:
    """Many words share a morpheme. It is kept once, where it first stood, with all its count."""
    interner, width = Interner(), words.symbols.itemsize
    numbers = interner.add(Strings.between(words.symbols.view(np.uint8), words.bounds * width))
    kept = interner.strings
    counts = sum_by(numbers, words.counts, len(kept))
    return SpelledWords(kept.data.view(np.int32), bounds_of(kept.lengths // width), counts)


def _covering(tally: Ints, coverage: float) -> set[str]:
    """The fewest characters that make up that share of the text."""
    present = np.flatnonzero(tally)
    commonest = present[np.argsort(-tally[present], kind="stable")]
    if coverage < 1:
        needed = np.searchsorted(np.cumsum(tally[commonest]), coverage * tally.sum())
        commonest = commonest[: needed + 1]
    return set(map(chr, commonest.tolist()))


def _seen_with_mark(words: TrainingWords, boundary: str) -> set[str]:
    def marked(strings: Strings, _: Ints) -> list[int]:
        codes, bounds = code_points(strings)
        codes = codes[bounds[1:] - 1] if boundary == "suffix" else np.delete(codes, bounds[:-1])
        return list(np.flatnonzero(np.bincount(codes)).tolist())

    return {chr(code) for codes in words.in_parts(marked) for code in codes}
