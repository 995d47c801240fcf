"""A vocabulary's classes of entries, and its scripts."""
