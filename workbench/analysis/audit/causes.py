"""Why a cut inside a word is there. Of the causes that apply, the first in `CAUSES` is it."""

CAUSES = ("bytes", "normalizer", "pre-tokenizer", "unknown", "missing")
BYTES, NORMALIZER, PRE_TOKENIZER, UNKNOWN, MISSING = range(len(CAUSES))
