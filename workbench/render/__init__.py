"""Figures drawn with QtGui. They need no window, so reports can use them too."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
