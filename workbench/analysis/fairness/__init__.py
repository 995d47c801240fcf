"""What each language pays under a vocabulary that was trained on several."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
