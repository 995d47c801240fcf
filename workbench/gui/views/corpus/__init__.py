"""The Corpus view."""
