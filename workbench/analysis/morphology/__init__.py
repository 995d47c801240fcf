"""Cuts against gold morphology."""
