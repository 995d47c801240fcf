"""From a .model to a tokenizer that gives SentencePiece's ids."""

import math
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from sentencepiece import sentencepiece_model_pb2 as schema

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.formats.common import any_split
from workbench.formats.common.entries import merge_rows
from workbench.formats.common.reading import check_size, quoted, read_bytes
from workbench.formats.interface import ReadRequest, ReadTokenizer
from workbench.formats.model_folder.reader import ModelFolder
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.normalizers import Normalizer, Prepend, Replace, Strip, TidySpaces
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import AT_MARKS, PreTokenizer
from workbench.tokenizer.spelling import BYTE_TOKENS, ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

Piece = schema.ModelProto.SentencePiece
TIDYING = TidySpaces(" ")
TRIMMING = Strip(False, True, SPACE_MARK)  # it tidies after marking, so a literal ▁ goes too


def read(request: ReadRequest) -> ReadTokenizer:
    path = request.path
    proto = _parse(path)
    check_size(path, len(proto.pieces))
    try:
        tokenizer = _tokenizer(proto, request)
    except WorkbenchError as error:
        raise WorkbenchError(f"{path}: {error}") from None
    bare = not proto.HasField("normalizer_spec")
    note = "The file ends without its normalizer, so it may have been cut short."
    # Beside a tokenizer.json, a .model is chosen for SentencePiece's own cuts.
    folder = ModelFolder(path)
    imported = ReadTokenizer(tokenizer, notes=(note,) if bare else ())
    return folder.applied_if_fitting(imported, in_text=not folder.sibling)


def _parse(path: Path) -> Any:
    data, proto = read_bytes(path), schema.ModelProto()
    try:
        proto.ParseFromString(data)
    except DecodeError:
        at, cause = _first_damage(data)
        raise WorkbenchError(f"{path}, byte {at:,}: {cause}") from None
    return proto


def _first_damage(data: bytes) -> tuple[int, str]:
    """Each part of the file is a tag, a length in groups of seven bits, and that many bytes."""
    at = 0
    while at < len(data) and data[at] & 0x87 == 2:
        size, end = 0, at + 1
        for shift, byte in enumerate(data[end : end + 5]):
            size, end = size | (byte & 0x7F) << 7 * shift, end + 1
            if byte < 0x80:
                break
        if end + max(size, 1) > len(data):
            return at, "the file ends inside the part that begins here, so it was cut short."
        try:
            schema.ModelProto().ParseFromString(data[at : end + size])
        except DecodeError:
            break
        at = end + size
    return at, "this is not a SentencePiece model, or it is damaged here."


def _unsupported(component: str) -> WorkbenchError:
    return WorkbenchError(f"the workbench cannot reproduce {component} exactly.")


def _tokenizer(proto: Any, request: ReadRequest) -> Tokenizer:
    spec = proto.trainer_spec
    pieces = [(piece.piece, piece.score, piece.type) for piece in proto.pieces]
    vocabulary = _vocabulary(pieces, spec.byte_fallback)
    normalizers = _normalizers(proto)
    own = [text for text, _, kind in pieces if kind == Piece.USER_DEFINED]
    for step in _charsmap(proto.normalizer_spec):
        if changed := next((text for text in own if step.rewrite(text) != text), None):
            raise _unsupported(f"a symbol, {quoted(changed)}, that escapes its normalizer")
    added = [
        AddedToken(text, in_text=False)
        for text, _, kind in pieces
        if kind in (Piece.CONTROL, Piece.UNKNOWN)
    ]
    start, end = (
        (t,) if AddedToken(t, in_text=False) in added else ()
        for t in (spec.bos_piece, spec.eos_piece)
    )
    model: Bpe | Unigram
    if spec.model_type == spec.UNIGRAM:
        model = Unigram(vocabulary, np.array([_score(*piece) for piece in pieces]), sums_lines=True)
    elif spec.model_type == spec.BPE:
        model = _bpe(pieces, vocabulary, request)
        added += [AddedToken(text, special=False, normalized=True, verbatim=True) for text in own]
    else:
        raise _unsupported(f"the model type {spec.ModelType.Name(spec.model_type).lower()}")
    pipeline = Pipeline(tuple(normalizers), mark_splits(vocabulary), "", tuple(added), start, end)
    strips = proto.normalizer_spec.add_dummy_prefix
    decoder = Decoder(False, True, _escapes_marks(proto), strips, strip_later=False)
    return Tokenizer(pipeline, model, decoder)


def mark_splits(vocabulary: Vocabulary) -> tuple[PreTokenizer, ...]:
    """It never splits. But where no piece can span a ▁, splitting there changes only the speed."""
    findable = vocabulary.findable
    apart = SPACE_MARK in findable and not any(token.rfind(SPACE_MARK) > 0 for token in findable)
    return (AT_MARKS,) if apart else ()


def _vocabulary(pieces: list[tuple[str, float, int]], byte_fallback: bool) -> Vocabulary:
    seen = set[str]()
    for number, (text, score, _) in enumerate(pieces):
        if not (isinstance(text, str) and text and math.isfinite(score)):
            raise WorkbenchError(f"piece {number:,} is empty or damaged.")
        if text in seen:
            raise WorkbenchError(f"piece {number:,}, {quoted(text)}, repeats an earlier one.")
        seen.add(text)
    unknown = [text for text, _, kind in pieces if kind == Piece.UNKNOWN]
    if len(unknown) != 1:
        raise WorkbenchError(f"a model has one unknown piece, and this has {len(unknown)}.")
    in_bytes = {text for text, _, kind in pieces if kind == Piece.BYTE}
    if in_bytes != set(BYTE_TOKENS * byte_fallback):
        raise WorkbenchError(
            f"it has {len(in_bytes)} byte pieces, and byte fallback is "
            f"{'on' if byte_fallback else 'off'}. It is damaged, or was cut short."
        )
    found = (Piece.NORMAL, Piece.USER_DEFINED)
    inert = [number for number, (_, _, kind) in enumerate(pieces) if kind not in found]
    return Vocabulary([text for text, _, _ in pieces], unknown[0], byte_fallback, inert=inert)


def _normalizers(proto: Any) -> list[Normalizer]:
    spec = proto.normalizer_spec
    if proto.trainer_spec.treat_whitespace_as_suffix:
        raise _unsupported("treat_whitespace_as_suffix")
    if not spec.escape_whitespaces:
        raise _unsupported("a model without escape_whitespaces")
    tidies = spec.remove_extra_whitespaces
    return [
        *_charsmap(spec),
        *([TIDYING] if tidies else []),
        *([Prepend(SPACE_MARK)] if spec.add_dummy_prefix else []),
        Replace(" ", SPACE_MARK),
        *([TRIMMING] if tidies else []),
    ]


def _charsmap(spec: Any) -> list[CharsMap]:
    step = CharsMap(b64encode(spec.precompiled_charsmap).decode(), "sentencepiece")
    return [step] if step.blob and step.rules else []


def _escapes_marks(proto: Any) -> bool:
    steps = _charsmap(proto.denormalizer_spec)
    for step in steps:
        if step.rules.single != {ord(ESCAPED_MARK): SPACE_MARK} or step.rules.followers.any():
            raise _unsupported("its denormalizer")
    return bool(steps)


def _score(text: str, score: float, kind: int) -> float:
    """A user-defined symbol outscores every other way to spell it."""
    return (
        float(np.float32(0.1 * (len(text.encode()) - 1))) if kind == Piece.USER_DEFINED else score
    )


def _bpe(pieces: list[tuple[str, float, int]], vocabulary: Vocabulary, request: ReadRequest) -> Bpe:
    if any(kind == Piece.UNUSED for _, _, kind in pieces):
        raise _unsupported("unused pieces in a BPE model")
    scores = {text: score for text, score, kind in pieces if kind == Piece.NORMAL}
    return scored_bpe(scores, vocabulary, request.progress)


def scored_bpe(scores: dict[str, float], vocabulary: Vocabulary, progress: Progress) -> Bpe:
    tiers = {score: tier for tier, score in enumerate(sorted({*scores.values()}, reverse=True))}
    priorities, ids = {text: tiers[score] for text, score in scores.items()}, vocabulary.findable
    pairs = list(any_split.pairs_of(priorities, progress))
    for pair in pairs:
        if not all(part in ids for part in pair):
            raise _unsupported(f"a piece, {quoted(''.join(pair))}, whose letters are not pieces")
    merges = merge_rows((ids[left], ids[right], ids[left + right]) for left, right in pairs)
    turns = np.array([priorities[left + right] for left, right in pairs], np.int32)
    tied = len(np.unique(turns)) < len(turns)
    return Bpe(vocabulary, merges, fuse_unknown=True, tiers=turns if tied else None)
