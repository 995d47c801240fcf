"""The pipeline and the decoder that a run's settings call for."""

from dataclasses import replace
from typing import NamedTuple

from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.casing import USUAL_CASING, Casing
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.normalizers import (
    BertClean,
    Normalizer,
    Prepend,
    Replace,
    StripMarks,
    TidySpaces,
    UnicodeForm,
)
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import (
    SINGLE_DIGITS,
    PatternSplit,
    named_pre_tokenizers,
)
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.training.settings import MARKED_BOUNDARIES, UNICODE_FORMS, Settings

_NORMALIZERS: dict[str, list[Normalizer]] = {
    "nfc": [UnicodeForm("NFC")],
    "nfd": [UnicodeForm("NFD")],
    "nfkc": [UnicodeForm("NFKC")],
    "nfkd": [UnicodeForm("NFKD")],
    # Composing again keeps Hangul in syllables.
    "strip-accents": [UnicodeForm("NFD"), StripMarks(), UnicodeForm("NFC")],
    "persian": [Replace("\u064a", "\u06cc"), Replace("\u0643", "\u06a9")],
    "whitespace": [TidySpaces()],
    "bert": [BertClean()],
}
OWN_TABLE = "replacements"
_DROPS_WHITE_SPACE = ("whitespace", "bert")
_BY_RUNS = ("words", "spaces", *_DROPS_WHITE_SPACE)


class Stages(NamedTuple):
    """All of a tokenizer but its model."""

    pipeline: Pipeline
    decoder: Decoder


def named_normalizers(
    settings: Settings, casing: Casing = USUAL_CASING
) -> list[tuple[str, list[Normalizer]]]:
    """The steps behind each normalizer that the user chose."""
    steps: list[tuple[str, list[Normalizer]]] = []
    decomposed = False
    for name in settings.normalize:
        decomposed = name in ("nfd", "nfkd") if name in UNICODE_FORMS else decomposed
        if name == "strip-accents" and decomposed:
            steps.append((name, [StripMarks()]))
        elif name == "lowercase":
            steps.append((name, casing.lowercasing))
        else:
            steps.append((name, _NORMALIZERS[name]))
    if "lowercase" in settings.normalize:  # first, since another step may take the dot from İ
        steps[0] = (steps[0][0], [*casing.capital_i, *steps[0][1]])
    if settings.replacements:
        steps.append((OWN_TABLE, [Replace(*row) for row in settings.replacements]))
    return steps


def assemble(settings: Settings, casing: Casing = USUAL_CASING) -> Stages:
    normalizers = [step for _, steps in named_normalizers(settings, casing) for step in steps]
    byte_level, prefix = settings.base == "bytes", settings.boundary == "prefix"
    marked = prefix and not byte_level
    # Patterns written for real spaces get to see them; the marks then come after the split.
    marked_first = marked and settings.split in (*_BY_RUNS, "none")
    if prefix and settings.split in _DROPS_WHITE_SPACE and normalizers[-1:] != [TidySpaces()]:
        normalizers.append(TidySpaces())
    escaped = marked and any(isinstance(step, UnicodeForm | TidySpaces) for step in normalizers)
    escaped &= not any(ESCAPED_MARK in new for _, new in settings.replacements)
    if escaped:
        normalizers.append(Replace(SPACE_MARK, ESCAPED_MARK))
    if marked_first:
        normalizers += [Prepend(SPACE_MARK), Replace(" ", SPACE_MARK)]
    elif prefix:
        normalizers.append(Prepend(" "))
    join_words = settings.boundary in MARKED_BOUNDARIES and settings.split in _BY_RUNS
    dropped = join_words or (not prefix and settings.split in _DROPS_WHITE_SPACE)
    lead = SPACE_MARK if marked_first else "" if dropped else " "
    pre_tokenizers = named_pre_tokenizers(settings.split, lead)
    if settings.span_words_from is not None:  # only numbers and runs of punctuation stand apart
        pre_tokenizers = [PatternSplit(rf"{lead}?\p{{N}}+|{lead}?\p{{P}}{{2,}}")]
    if settings.split_digits:
        pre_tokenizers.append(SINGLE_DIGITS)
    pipeline = Pipeline(
        tuple(normalizers),
        tuple(pre_tokenizers),
        respell="bytes" if byte_level else "spaces" if marked and not marked_first else "",
        added=(
            *map(AddedToken, settings.specials),
            *(AddedToken(text, special=False) for text in settings.protected),
        ),
        start=(settings.start_token,) if settings.start_token else (),
        end=(settings.end_token,) if settings.end_token else (),
    )
    return Stages(pipeline, Decoder(byte_level, marked, escaped, prefix, join_words))


def within_words(settings: Settings, stages: Stages) -> Stages:
    """For the first merges of a run that goes on to span words."""
    split = assemble(replace(settings, span_words_from=None)).pipeline.pre_tokenizers
    return stages._replace(pipeline=replace(stages.pipeline, pre_tokenizers=split))


def pipeline_notes(settings: Settings) -> list[str]:
    lost = settings.boundary == "none" and settings.split in _DROPS_WHITE_SPACE
    return ["It keeps no spaces, so decoding runs the words together."] if lost else []
