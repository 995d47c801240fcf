"""How a tokenizer.json spells spaces, word boundaries and bytes."""

import re

SPACE_MARK = "▁"
CONTINUATION = "##"
END_OF_WORD = "</w>"
# Stands in for a literal ▁. No Unicode normal form holds it, so it cannot be confused with text.
ESCAPED_MARK = "\u2000"

BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))
BYTE_TOKEN = re.compile(r"<0x([0-9A-Fa-f]{2})>")

_PRINTABLE = (*range(33, 127), *range(161, 173), *range(174, 256))
_UNPRINTABLE = [byte for byte in range(256) if byte not in _PRINTABLE]
# GPT-2's symbol for each byte: a space is Ġ.
BYTE_SYMBOLS = {byte: chr(byte) for byte in _PRINTABLE} | {
    byte: chr(256 + rank) for rank, byte in enumerate(_UNPRINTABLE)
}
_SYMBOL_BYTES = {ord(symbol): byte for byte, symbol in BYTE_SYMBOLS.items()}
_ALL_SYMBOLS = frozenset(BYTE_SYMBOLS.values())


def bytes_to_symbols(data: bytes) -> str:
    return data.decode("latin-1").translate(BYTE_SYMBOLS)


def symbols_to_bytes(symbols: str) -> bytes:
    """A published entry that is not made of symbols stands for its own text."""
    if _ALL_SYMBOLS.issuperset(symbols):
        return symbols.translate(_SYMBOL_BYTES).encode("latin-1")
    return symbols.encode()
