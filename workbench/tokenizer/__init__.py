"""Settings, the pipeline and its models. Plain Python; `bulk/` does the same on kernels."""
