"""Subword Workbench: build and inspect subword vocabularies."""

__version__ = "0.1.0"
