"""Scoring tokenizers on corpora, with the causes behind each figure."""
