"""Two tokenizers on one corpus, and the words that two corpora share."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
