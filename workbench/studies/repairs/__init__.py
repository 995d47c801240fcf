"""Edits of a vocabulary: by hand or suggested, and what they would do to text."""
