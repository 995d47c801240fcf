"""SentencePiece's .model, a protobuf. The library gives only its schema and its character maps."""

from workbench.formats.sentencepiece_model.reader import read
from workbench.formats.sentencepiece_model.writer import write

__all__ = ["read", "write"]
