"""SentencePiece's .model, a protobuf. The library gives only its schema and its character maps."""

import re

from workbench.formats.interface import Consumer, FileFormat
from workbench.formats.sentencepiece_model.reader import read
from workbench.formats.sentencepiece_model.writer import write

_FIRST_PIECE = re.compile(rb"(?s)\n.\n.[^\n]{1,60}\x15.{4}[\x18\n]")

FORMAT = FileFormat(
    "sentencepiece",
    "SentencePiece .model",
    "SentencePiece, and the toolkits built on it.",
    read,
    write,
    ".model",
    (".model",),
    lambda head: bool(_FIRST_PIECE.match(head.data)),
    Consumer(
        "sentencepiece",
        "from sentencepiece import SentencePieceProcessor\n"
        # On Windows, the library cannot open a path beyond ASCII itself.
        'tokenizer = SentencePieceProcessor(model_proto=open({path}, "rb").read())',
        lambda tokenizer, line: tokenizer.encode(line),
        specials=False,
    ),
)
