"""Measuring how well a tokenizer serves a text, and why."""
