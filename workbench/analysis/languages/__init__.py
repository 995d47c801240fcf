"""How tokenizers treat the languages of the world, and translations line by line."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
