"""The tokenizer in a GGUF file of llama.cpp. The weights after it are never read."""

from workbench.formats.gguf.metadata import MAGIC
from workbench.formats.gguf.reader import read
from workbench.formats.interface import FileFormat

FORMAT = FileFormat(
    "gguf",
    "GGUF",
    "llama.cpp, Ollama and LM Studio.",
    read,
    suffix=".gguf",
    endings=(".gguf",),
    sniff=lambda head: head.data.startswith(MAGIC) and b"\0" in head.data[:8],
)
