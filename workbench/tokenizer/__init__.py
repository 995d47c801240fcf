"""Settings, the pipeline and its models. Plain Python; `bulk/` does the same on kernels."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
