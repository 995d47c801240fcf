"""Counting what a tokenizer makes of a corpus's units."""
