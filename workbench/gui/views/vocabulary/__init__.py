"""The Vocabulary view."""
