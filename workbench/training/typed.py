"""A vocabulary typed by hand: pieces between white space, or one merge on each line."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_FILE_BYTES, MAX_VOCABULARY
from workbench.core.unicode import properties
from workbench.core.wording import counted
from workbench.corpus.decoding import TextStream, open_file
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import (
    BYTE_SYMBOLS,
    BYTE_TOKENS,
    CONTINUATION,
    END_OF_WORD,
    SPACE_MARK,
)
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.assemble import assemble, pipeline_notes
from workbench.training.history import TrainingHistory, listed_steps
from workbench.training.origin import Typed
from workbench.training.resolution import resolve
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import Settings
from workbench.training.trainers import TRAINERS


class ListKind(NamedTuple):
    label: str
    example: str
    algorithm: str  # whose model cuts by such a list
    read: Callable[[str, Settings, Pipeline], "TypedList"]


@dataclass(frozen=True)
class TypedList:
    vocabulary: Vocabulary
    start_size: int
    merges: list[tuple[int, int, int]]  # the ids of left, right and result
    notes: tuple[str, ...] = ()


def boundary_of(text: str) -> str:
    """The convention that the marks in a list show."""
    parts = text.split()
    if END_OF_WORD in parts:
        return "suffix-separate"
    if any(part.endswith(END_OF_WORD) for part in parts):
        return "suffix"
    if any(part.startswith(CONTINUATION) and part != CONTINUATION for part in parts):
        return "continuation"
    return "prefix" if SPACE_MARK in text else "none"


def read_pieces(text: str, settings: Settings, pipeline: Pipeline) -> TypedList:
    pieces = text.split()
    if not pieces:
        raise WorkbenchError(
            "The list is empty. Write the pieces with spaces or lines between them."
        )
    vocabulary = _vocabulary(settings, pipeline, pieces, settings.alphabet)
    repeats = len(pieces) - len(set(pieces))
    notes = (
        (f"The list had {counted(repeats, 'repeat')}; each piece is kept once.",) if repeats else ()
    )
    return TypedList(vocabulary, len(vocabulary), [], notes)


def read_merges(text: str, settings: Settings, pipeline: Pipeline) -> TypedList:
    """The alphabet is the characters of the merges, and those that the settings add."""
    lines = [(n, _parts(line, settings)) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(n, parts) for n, parts in lines if parts and (n, parts[0]) != (1, "#version:")]
    if not lines:
        raise WorkbenchError("The list is empty. Write one merge on each line, such as: e s")
    marks = Vocabulary([], boundary=settings.boundary)
    bodies = [
        part.removeprefix(marks.continuation).removesuffix(marks.suffix)
        for _, parts in lines
        for part in parts
    ]
    start = _vocabulary(settings, pipeline, [], "".join(bodies) + settings.alphabet)
    ids, merges = dict(start.ids), dict[tuple[int, int], int]()
    reserved = set(_reserved(settings, pipeline))
    for number, parts in lines:
        if cause := _fault(parts, ids, start, reserved):
            raise WorkbenchError(f"Line {number:,} ({' '.join(parts)[:60]}): {cause}")
        left, right = parts
        if (ids[left], ids[right]) in merges:
            raise WorkbenchError(f"Line {number:,} ({left} {right}) repeats an earlier merge.")
        result = left + right[len(start.continuation) :]
        merges[ids[left], ids[right]] = ids.setdefault(result, len(ids))
    rows = [(*pair, result) for pair, result in merges.items()]
    return TypedList(_limited(replace(start, tokens=list(ids))), len(start), rows)


def _parts(line: str, settings: Settings) -> list[str]:
    """Where only spaces split words, as in subword-nmt, a part may hold other white space."""
    parts = line.strip(" ").split(" ")
    return parts if settings.split == "spaces" and len(parts) == 2 else line.split()


def _reserved(settings: Settings, pipeline: Pipeline) -> list[str]:
    return [token.text for token in pipeline.added] + (
        [*BYTE_TOKENS] if settings.byte_fallback else []
    )


def _fault(parts: list[str], ids: dict[str, int], marks: Vocabulary, reserved: set[str]) -> str:
    if len(parts) != 2:
        return "a merge is two parts with a space between them."
    if missing := [part for part in parts if part not in ids]:
        return f"no earlier merge makes “{missing[0]}”."
    if not parts[1].startswith(marks.continuation):
        return f"the right part continues a word, so it begins with {marks.continuation}."
    if marks.suffix and parts[0].endswith(marks.suffix):
        return f"nothing can follow {marks.suffix}, which ends a word."
    if (result := parts[0] + parts[1][len(marks.continuation) :]) in reserved:
        return f"“{result}” is reserved for a special token, a protected string or a byte."
    return ""


def _vocabulary(
    settings: Settings, pipeline: Pipeline, pieces: list[str], letters: str
) -> Vocabulary:
    """The pieces as typed, then the letters with their marks, then what the pipeline needs."""
    marks = Vocabulary([], settings.unknown, settings.byte_fallback, settings.boundary)
    reserved = _reserved(settings, pipeline)
    if settings.base == "bytes":
        typed = letters + "".join(piece for piece in pieces if piece not in reserved)
        if strays := set(typed) - set(BYTE_SYMBOLS.values()):
            raise WorkbenchError(
                f"“{min(strays)}” stands for no byte. Write bytes as GPT-2's symbols, such as Ġ "
                "for a space, or choose a base of characters."
            )
        letters += "".join(BYTE_SYMBOLS.values())
    symbols = {*letters, *(marks.continuation + letter for letter in letters)}
    if marks.separate_suffix:
        symbols.add(marks.suffix)
    elif marks.suffix:
        symbols |= {letter + marks.suffix for letter in letters}
    elif settings.boundary == "prefix" and settings.base != "bytes":
        symbols.add(SPACE_MARK)
    return _limited(
        replace(marks, tokens=list(dict.fromkeys([*reserved, *pieces, *sorted(symbols)])))
    )


def _limited(vocabulary: Vocabulary) -> Vocabulary:
    if len(vocabulary) > MAX_VOCABULARY:
        raise WorkbenchError(f"The size of a vocabulary is limited to {MAX_VOCABULARY:,} entries.")
    return vocabulary


LIST_KINDS = {
    "pieces": ListKind(
        "Pieces, cut by longest match",
        "Pieces with spaces or lines between them:\n▁un believ able",
        "wordpiece",
        read_pieces,
    ),
    "merges": ListKind(
        "Merges, applied in order", "One merge on each line:\ne s\nes t", "bpe", read_merges
    ),
}


def typed_tokenizer(text: str, kind: str, given: Mapping[str, Any]) -> SavedTokenizer:
    """Unless given, the preset is `plain` and the boundary is what the list's marks show."""
    shown = {} if "preset" in given else {"boundary": boundary_of(text)}
    algorithm = LIST_KINDS[kind].algorithm
    settings = resolve({"preset": "plain", **shown, **given, "algorithm": algorithm})
    pipeline, decoder = assemble(settings)
    read = LIST_KINDS[kind].read(text, settings, pipeline)
    steps = listed_steps(np.array(read.merges, np.int32))
    model = TRAINERS[algorithm].make_model(settings, read.vocabulary, steps)
    return SavedTokenizer(
        settings,
        Tokenizer(pipeline, model, decoder),
        TrainingHistory(0, read.start_size, 0, steps),
        counts=None,
        notes=(*read.notes, *pipeline_notes(settings)),
        unicode_version=properties.VERSION,
        origin=Typed(),
    )


def read_list(path: Path) -> str:
    blocks, size = [], 0
    with open_file(path) as file:
        for block in TextStream(file, str(path)):
            blocks.append(block)
            if (size := size + len(block)) > MAX_FILE_BYTES:
                raise WorkbenchError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    return b"".join(blocks).decode()
