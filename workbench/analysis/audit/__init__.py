"""Scoring tokenizers on corpora, with the causes behind each figure."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
