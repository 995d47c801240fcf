"""From a tokenizer to a .model. SentencePiece marks spaces with ▁, and never splits the text."""

from base64 import b64decode
from typing import Any

from sentencepiece import sentencepiece_model_pb2 as schema

from workbench.core.progress import Progress
from workbench.formats.common import any_split, constraints
from workbench.formats.common.entries import GAP, unfindable
from workbench.formats.common.reading import quoted
from workbench.formats.interface import Unsupported, Written
from workbench.formats.sentencepiece_model import charsmaps
from workbench.formats.sentencepiece_model.reader import TIDYING, TRIMMING, Piece
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.normalizers import Normalizer, Prepend, Replace, TidySpaces
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import (
    AT_MARKS,
    WHITE_SPACE,
    Metaspace,
    PreTokenizer,
    RunSplit,
)
from workbench.tokenizer.spelling import BYTE_TOKENS, ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_MARKING, _PREFIXING = Replace(" ", SPACE_MARK), Prepend(SPACE_MARK)
_APPROXIMATE = (
    "SentencePiece normalizes by a table, which only approximates a Unicode form or a replacement "
    "of several characters. Letters under several marks in an unusual order may differ."
)
_OTHER_READING = (
    "SentencePiece applies the character map in another way than Hugging Face, so decomposed "
    "letters may be cut differently."
)
_PLACEHOLDERS = "A .model needs a piece for every id, so a gap holds an unused one, as in <gap-7>."


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    if not isinstance(model, Bpe | Unigram) or tokenizer.pipeline.respell == "bytes":
        raise Unsupported("It holds only BPE or Unigram over characters.")
    steps, pre_tokenizers = _marking(tokenizer.pipeline)
    if vocabulary.continuation or vocabulary.suffix:
        raise Unsupported("It has no ## or </w>.")
    kinds, proto = _piece_kinds(tokenizer), schema.ModelProto()
    normal = [
        token for token, kind in zip(vocabulary.tokens, kinds, strict=True) if kind == Piece.NORMAL
    ]
    _check_splits(tokenizer, pre_tokenizers, normal)
    scores = _scores(model, kinds, normal, progress)
    for token, score, kind in zip(_names(vocabulary), scores, kinds, strict=True):
        proto.pieces.add(piece=token, score=score, type=kind)
    _describe_model(proto.trainer_spec, tokenizer)
    progress.update("Building the character map")
    notes = _describe_normalizer(proto.normalizer_spec, steps)
    if tokenizer.decoder.escaped_marks:
        undoing = proto.denormalizer_spec
        undoing.precompiled_charsmap = charsmaps.compile_rules({ESCAPED_MARK: SPACE_MARK})
        undoing.add_dummy_prefix = undoing.remove_extra_whitespaces = False
        undoing.escape_whitespaces = False
    if any(t.special and t.in_text for t in tokenizer.pipeline.added):
        notes.append(constraints.NO_SPECIALS)
    if GAP in vocabulary.ids:
        notes.append(_PLACEHOLDERS)
    return Written({"": proto.SerializeToString()}, tuple(notes))


def _marking(pipeline: Pipeline) -> tuple[list[Normalizer], list[PreTokenizer]]:
    """The normalizers before spaces become ▁, and the splits after."""
    steps, pre_tokenizers = list(pipeline.normalizers), list(pipeline.pre_tokenizers)
    if pre_tokenizers[:2] == [WHITE_SPACE, Metaspace()]:  # T5 and XLM-R, as Hugging Face has them
        return [*steps, TIDYING, _PREFIXING], [AT_MARKS, *pre_tokenizers[2:]]
    if steps[-1:] == [TRIMMING]:
        steps.pop()
    if steps[-1:] == [_MARKING]:
        return steps[:-1], pre_tokenizers
    if pipeline.respell == "spaces" or any(isinstance(step, Metaspace) for step in pre_tokenizers):
        raise Unsupported(
            "SentencePiece marks the spaces and splits in another way than this tokenizer."
        )
    raise Unsupported(f"It always marks the space before a word with {SPACE_MARK}.")


def _names(vocabulary: Vocabulary) -> list[str]:
    return [token or f"<gap-{token_id}>" for token_id, token in enumerate(vocabulary.tokens)]


def _piece_kinds(tokenizer: Tokenizer) -> list[int]:
    vocabulary = tokenizer.vocabulary
    if vocabulary.unknown is None or unfindable(_names(vocabulary)):
        raise Unsupported("It needs an unknown token, and a different entry for every id.")
    constraints.none_match(vocabulary.tokens, "\0", "holds NUL")
    kinds = [Piece.NORMAL] * len(vocabulary)
    # SentencePiece's BPE merges into unused pieces, but never into control symbols.
    gap = Piece.CONTROL if isinstance(tokenizer.model, Bpe) else Piece.UNUSED
    for token_id in vocabulary.inert:
        kinds[token_id] = Piece.UNUSED
    if GAP in vocabulary.ids:  # an entry may be empty too, and a piece may not
        kinds = [
            kind if token else gap for token, kind in zip(vocabulary.tokens, kinds, strict=True)
        ]
    for token in tokenizer.pipeline.added:
        if not (token.special or token.verbatim):
            raise Unsupported(f"It cannot keep the protected string {quoted(token.text)} apart.")
        kinds[vocabulary.ids[token.text]] = Piece.CONTROL if token.special else Piece.USER_DEFINED
    for text in BYTE_TOKENS if vocabulary.byte_fallback else ():
        if text not in vocabulary.ids:
            raise Unsupported(f"Its byte fallback needs {text}, which this vocabulary lacks.")
        kinds[vocabulary.ids[text]] = Piece.BYTE
    kinds[vocabulary.unknown_id] = Piece.UNKNOWN
    return kinds


def _check_splits(
    tokenizer: Tokenizer, pre_tokenizers: list[PreTokenizer], tokens: list[str]
) -> None:
    """A cut that depends only on its two neighbours is kept if no entry spans one."""
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    for pre_tokenizer in pre_tokenizers:
        if not isinstance(pre_tokenizer, RunSplit) or pre_tokenizer.dropped:
            raise Unsupported("SentencePiece cannot split text by a pattern.")
        for token in tokens:
            if len(list(pre_tokenizer.spans(token))) > 1:
                raise Unsupported(f"SentencePiece would find {quoted(token)} across a word's edge.")
    if isinstance(model, Bpe) and model.ignore_merges:
        raise Unsupported("It cannot say that a word which is an entry is taken whole.")
    fuses = not isinstance(model, Bpe) or model.fuse_unknown
    if not vocabulary.byte_fallback and not (fuses and pre_tokenizers in ([], [AT_MARKS])):
        raise Unsupported(
            "SentencePiece makes one token of a run of unknown characters, and this tokenizer "
            "does not. With byte fallback, both would agree."
        )


def _scores(
    model: Bpe | Unigram, kinds: list[int], normal: list[str], progress: Progress
) -> list[float]:
    if isinstance(model, Unigram):
        scored = (Piece.NORMAL, Piece.UNUSED)
        return [
            s if kind in scored else 0.0
            for s, kind in zip(model.scores.tolist(), kinds, strict=True)
        ]
    priorities = any_split.priorities_of(model, normal, "SentencePiece", progress)
    return [-1 - priorities.get(token, -1) for token in model.vocabulary.tokens]


def _describe_model(spec: Any, tokenizer: Tokenizer) -> None:
    pipeline, vocabulary = tokenizer.pipeline, tokenizer.vocabulary
    spec.model_type = spec.BPE if isinstance(tokenizer.model, Bpe) else spec.UNIGRAM
    spec.vocab_size, spec.byte_fallback = len(vocabulary), vocabulary.byte_fallback
    roles = {
        "unk": vocabulary.unknown or "",
        "bos": (*pipeline.start, spec.bos_piece)[0],
        "eos": (spec.eos_piece, *pipeline.end)[-1],
        "pad": spec.pad_piece,
    }
    for role, token in roles.items():
        known = role == "unk" or token in tokenizer.added
        setattr(spec, f"{role}_piece", token)
        setattr(spec, f"{role}_id", vocabulary.ids[token] if known else -1)


def _describe_normalizer(spec: Any, steps: list[Normalizer]) -> list[str]:
    """Returns what the user should know."""
    spec.add_dummy_prefix = steps[-1:] == [_PREFIXING]
    spec.remove_extra_whitespaces = any(isinstance(step, TidySpaces) for step in steps)
    steps = [step for step in steps[: len(steps) - spec.add_dummy_prefix] if step != TIDYING]
    spec.name = "user_defined" if steps else "identity"
    if len(steps) == 1 and isinstance(steps[0], CharsMap):
        spec.precompiled_charsmap = b64decode(steps[0].blob)
        return [_OTHER_READING] if steps[0].reading != "sentencepiece" else []
    spec.precompiled_charsmap = charsmaps.compile_steps(tuple(steps))
    return [] if charsmaps.is_exact(steps) else [_APPROXIMATE]
