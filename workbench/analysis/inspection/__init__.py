"""Looking into one tokenizer: its entries, its stages, and why it cuts as it does."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
