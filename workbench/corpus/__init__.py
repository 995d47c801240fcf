"""Bodies of text and gold morphology: reading them, and looking into them."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
