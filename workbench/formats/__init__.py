"""Tokenizer files, one module for each format."""
