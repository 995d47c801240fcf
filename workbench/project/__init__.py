"""The project: its corpora, tokenizers and gold sets, and what can be done with them."""
