"""The project: its corpora, tokenizers and gold sets, and what can be done with them."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
