"""Our normalizers as a SentencePiece character map, which replaces the longest match."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, permutations, product

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec

from workbench.core.unicode.properties import characters
from workbench.formats.interface import Unsupported
from workbench.tokenizer.normalizers import (
    CharacterMap,
    FinalSigma,
    Normalizer,
    Replace,
    TidySpaces,
    UnicodeForm,
    table_of,
)

_DECOMPOSABLE = r"\p{NFKD_QC=N}"
_BLOCK = 128


def is_exact(steps: Sequence[Normalizer]) -> bool:
    """Whether each character is rewritten on its own."""
    return all(
        isinstance(step, CharacterMap | FinalSigma | TidySpaces)
        or (isinstance(step, Replace) and len(step.old) == 1)
        for step in steps
    )


@lru_cache(4)
def compile_steps(steps: tuple[Normalizer, ...]) -> bytes:
    def rewritten(text: str) -> str:
        for step in steps:
            text = _rewrite(step, text)
        return text

    texts = {text for step in steps for text in _changed_by(step) if "\0" not in text}
    if FinalSigma() in steps:
        texts |= set(_after_sigma(texts))
    single = {ord(text): rewritten(text) for text in texts if len(text) == 1}
    rules = {chr(code): new for code, new in single.items() if new != chr(code)}
    rules |= {t: new for t in texts if (new := rewritten(t)) != t.translate(single)}
    return compile_rules(rules) if rules else b""


def compile_rules(rules: dict[str, str]) -> bytes:
    sentencepiece.set_min_log_level(2)
    try:
        normalizer = sentencepiece.SentencePieceNormalizer(norm_map=sorted(rules.items()))
    except (RuntimeError, ValueError) as error:
        raise Unsupported(
            f"SentencePiece cannot make a character map of the normalizers: {error}"
        ) from None
    spec = NormalizerSpec.FromString(normalizer.serialized_normalizer_spec())
    return bytes(spec.precompiled_charsmap)


def _rewrite(step: Normalizer, text: str) -> str:
    match step:
        case UnicodeForm(form):
            return unicodedata.normalize(form, text)
        case CharacterMap():
            return text.translate(table_of(step))
        case FinalSigma():
            return step.rewrite(text)
        case Replace(old, new):
            return text.replace(old, new)
        case TidySpaces():  # the library then squeezes the spaces
            return text.translate(_blanks(step))
    raise TypeError(step)


@lru_cache(2)
def _blanks(step: TidySpaces) -> dict[int, str]:
    return dict.fromkeys(map(ord, characters(step.white)), " ")


def _changed_by(step: Normalizer) -> Iterator[str]:
    match step:
        case UnicodeForm():
            yield from _composing()
            yield from _stacked()
        case CharacterMap():
            yield from map(chr, table_of(step))
        case FinalSigma():
            yield "Σ"
        case Replace(old):
            yield old
        case TidySpaces():
            yield from map(chr, _blanks(step))
        case _:
            raise Unsupported("Its character map cannot do what this tokenizer's normalizers do.")


def _after_sigma(ruled: set[str]) -> Iterator[str]:
    """Alone, Σ is final. So each thing that can follow it in a word needs a rule with it."""
    followers = set(characters(FinalSigma.followers))
    for rest in followers | {text for text in ruled if text[0] in followers}:
        yield from ("Σ" + rest, "ΣΣ" + rest)


def _composing() -> Iterator[str]:
    """Each letter in all its spellings, and the pairs of marks that one script may misorder."""
    for letter in characters(_DECOMPOSABLE):
        yield letter
        base, *marks = list(unicodedata.normalize("NFD", letter))
        for order in permutations(marks) if marks and unicodedata.combining(marks[0]) else [marks]:
            spelled = base + "".join(order)
            for composed in range(1, len(spelled)):
                yield unicodedata.normalize("NFC", spelled[:composed]) + spelled[composed:]
    for _, block in groupby(characters(r"\P{ccc=0}"), lambda mark: ord(mark) // _BLOCK):
        for first, second in permutations(block, 2):
            if unicodedata.combining(first) > unicodedata.combining(second):
                yield first + second


def _stacked() -> Iterator[str]:
    """A tone typed before the mark that belongs under it, as Yoruba's é and a dot for ẹ́."""
    spellings = [unicodedata.normalize("NFD", letter) for letter in characters(_DECOMPOSABLE)]
    pairs = [(s[0], s[1]) for s in spellings if len(s) == 2 and unicodedata.combining(s[1])]
    marks = {mark for _, mark in pairs}
    for (base, inner), outer in product(pairs, marks):
        alike = ord(inner) // _BLOCK == ord(outer) // _BLOCK
        if alike and unicodedata.combining(outer) > unicodedata.combining(inner):
            yield base + outer + inner
            yield unicodedata.normalize("NFC", base + outer) + inner
