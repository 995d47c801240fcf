"""The Mend view."""
