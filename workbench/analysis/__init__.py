"""Measuring and explaining tokenizers. Each takes corpora and tokenizers, never a project."""
