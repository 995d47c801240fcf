"""Hugging Face's tokenizer.json. Versions 1.0 and 2.0 are read, and 1.0 is written."""

from workbench.formats.tokenizer_json.document import read, read_added, write, write_added

__all__ = ["read", "read_added", "write", "write_added"]
