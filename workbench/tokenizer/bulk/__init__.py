"""The pipeline on kernels, for whole corpora. Tests hold it equal to the plain one."""
