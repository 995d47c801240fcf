"""The Languages view."""
